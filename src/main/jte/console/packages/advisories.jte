@import dev.merlon.advisories.matching.WidespreadAdvisory
@import dev.merlon.console.Display
@import dev.merlon.console.Link
@import dev.merlon.console.PageContext
@import dev.merlon.console.packages.AdvisoryView
@import dev.merlon.identity.Permission
@import java.util.List
@param PageContext page
@param List<WidespreadAdvisory> advisories
!{String text = page.link().value("q").strip();}
@template.console.layout.shell(page = page, title = "Advisories", actions = @`@template.console.packages.actions(page = page)`, content = @`
  @template.console.component.filterBar(page = page, label = "CVE, alias or package")
  <section class="card flush" aria-label="Advisories">
    @if(!text.isEmpty())
      @template.console.component.empty(page = page, icon = "search", title = "Nothing is known about " + text, content = @`
        <p>No loaded advisory has that whole id, and no dependency or image that you may see reports it. That does not show that nothing is affected.</p>
        <a href="${Link.FINDINGS.with("cve", text).url()}">Look among findings of other kinds</a>
        @if(page.may(Permission.TRIAGE) && !page.isLimited())
          @template.console.component.drawerButton(url = Link.to("/app/investigations/new").with("cveIds", text).url(), label = "Open an investigation")
        @endif
      `)
    @elseif(advisories.isEmpty())
      @template.console.component.empty(page = page, icon = "alert", title = "No open finding has an advisory", content = @`
        <p>Advisories come from dependency and image scans, and from SBOMs once advisory data is loaded.</p>
        @if(page.may(Permission.IMPORT))<a class="button primary" href="/app/start">Add findings</a>@endif
      `)
    @else
      <header class="card-header"><h2>Most widespread</h2></header>
      <table class="table">
        <thead><tr><th>Advisory</th><th class="wide-only">Package</th><th>Severity</th><th class="number">Findings</th></tr></thead>
        <tbody>
          @for(WidespreadAdvisory advisory : advisories)
            <tr>
              <td>
                <a href="${AdvisoryView.urlOf(advisory.id())}">${advisory.id()}</a>
                @if(advisory.isExploited())<span class="badge danger">Exploited</span>@endif
                <span class="detail">${org.apache.commons.lang3.StringUtils.abbreviate(advisory.title(), 110)}</span>
              </td>
              <td class="wide-only muted">${advisory.packageName()}</td>
              <td>@template.console.component.severity(severity = advisory.severity())</td>
              <td class="number"><a href="${AdvisoryView.findingsOf(List.of(advisory.id())).url()}">${Display.number(advisory.findings())}</a></td>
            </tr>
          @endfor
        </tbody>
      </table>
    @endif
  </section>
`)
