@import dev.merlon.advisories.osv.OsvStatus
@import dev.merlon.console.settings.AdvisoryDataView
@param dev.merlon.console.PageContext page
@param AdvisoryDataView data
!{OsvStatus osv = data.osv();}
@template.console.settings.part.frame(page = page, title = "Advisory data",
    summary = "Merlon checks your packages against advisories, and ranks findings by how likely an exploit is. No package name leaves the server.",
    actions = @`@if(data.mayUpload())@template.console.settings.part.addButton(page = page, url = "/app/settings/advisories/upload", label = "Upload a file", style = "")@endif`, content = @`
  @template.console.component.live(page = page, id = "advisory-data", isRunning = data.isBusy(), content = @`
    @template.console.settings.advisories.downloads(page = page, data = data)
    @template.console.settings.part.section(title = "What is loaded", content = @`
      <table class="table">
        <thead><tr><th>Source</th><th class="number">Entries</th><th>Published</th><th class="wide-only">Loaded</th></tr></thead>
        <tbody>
          @template.console.settings.advisories.source(page = page, name = "Advisories (OSV)", purpose = "Which versions of a package are vulnerable",
              entries = osv.entries(), publishedAt = osv.publishedAt(), loadedAt = osv.loadedAt(), error = data.describe(osv.downloadError()))
          @template.console.settings.advisories.source(page = page, name = "Exploit scores (EPSS)", purpose = "How likely each CVE is to be exploited",
              entries = data.epss().entries(), publishedAt = data.epss().publishedAt(), loadedAt = data.epss().loadedAt(), error = data.describe(data.epss().downloadError()))
          @template.console.settings.advisories.source(page = page, name = "Known exploits (KEV)", purpose = "The CVEs that attackers already use",
              entries = data.kev().entries(), publishedAt = data.kev().publishedAt(), loadedAt = data.kev().loadedAt(), error = data.describe(data.kev().downloadError()))
        </tbody>
      </table>
    `)
    @template.console.settings.part.section(title = "Ecosystems", summary = "Only packages of these can be checked.", content = @`
      @if(osv.ecosystems().isEmpty())
        @template.console.component.empty(page = page, icon = "package", title = "No advisories are loaded", content = @`
          Until some are, only your scanners report vulnerable packages. ${data.downloads().isOn() ? "They come with the next download."
              : data.downloads().maySwitch() && !data.downloads().isLocked() ? "An admin can turn downloads on above." : "Ask the operator of this server to load them."}
        `)
      @else
        <table class="table">
          <thead><tr><th>Ecosystem</th><th>Newest advisory</th></tr></thead>
          <tbody>
            @for(OsvStatus.Ecosystem ecosystem : osv.ecosystems())
              <tr><td>${ecosystem.name()}</td><td class="muted">@template.console.component.time(page = page, time = ecosystem.publishedAt())</td></tr>
            @endfor
          </tbody>
        </table>
      @endif
    `)
  `)
`)
