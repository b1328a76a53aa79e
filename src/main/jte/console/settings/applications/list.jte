@import dev.merlon.applications.Application
@import dev.merlon.applications.TeamIndex
@import dev.merlon.console.Display
@import dev.merlon.console.settings.TeamChoices
@import dev.merlon.infra.paging.Page
@param dev.merlon.console.PageContext page
@param Page<Application> applications
@param TeamIndex index
@param TeamChoices teams
@template.console.settings.part.frame(page = page, title = "Applications",
    summary = "An application joins repositories, images, hosts and cloud resources, and gives their findings an owner.",
    actions = @`
      @template.console.component.postButton(action = "/app/settings/applications/rebuild", label = "Rebuild", style = "")
      @template.console.settings.part.addButton(page = page, url = "/app/settings/applications/new", label = "Create an application")
    `, content = @`
  @template.console.component.filterBar(page = page, label = "Search applications")
  <div class="card flush">
    @if(applications.items().isEmpty() && page.link().value("q").isEmpty())
      @template.console.component.empty(page = page, icon = "layers", title = "No applications yet", content = @`
        Rebuild the catalog to derive them from your repositories, catalog files and cloud tags, or create one yourself.
      `)
    @elseif(applications.items().isEmpty())
      @template.console.component.empty(page = page, icon = "search", title = "No application matches", content = @`<a href="/app/settings/applications">Show all applications</a>`)
    @else
      <table class="table">
        <thead><tr><th>Application</th><th>Teams</th><th class="wide-only">Source</th><th class="number">Components</th></tr></thead>
        <tbody id="applications">
          @for(Application application : applications.items())
            <tr>
              <td><a href="/app/settings/applications/${application.id().toString()}">${application.name()}</a></td>
              <td class="muted">${teams.namesOf(application.teamIds(index))}</td>
              <td class="muted one-line wide-only">${Display.label(application.derived().source())}</td>
              <td class="number">${Display.number(application.components().size())}</td>
            </tr>
          @endfor
        </tbody>
      </table>
      @template.console.component.more(page = page, nextToken = applications.nextToken(), list = "applications")
    @endif
  </div>
`)
