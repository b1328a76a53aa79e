@import dev.merlon.console.Display
@import dev.merlon.console.PageContext
@import dev.merlon.console.program.InvestigationView
@import dev.merlon.identity.Permission
@import dev.merlon.infra.paging.Page
@import dev.merlon.program.investigations.ThreatImpact
@param PageContext page
@param Page<InvestigationView> investigations
@template.console.layout.shell(page = page, title = "Investigations", summary = @`Whether a threat affects you now, did before, or cannot be ruled out.`, actions = @`
  @if(page.may(Permission.TRIAGE) && !page.isLimited())
    @template.console.component.drawerButton(url = "/app/investigations/new", label = "Open an investigation", style = "primary")
  @endif
`, content = @`
  <section class="card flush" aria-label="Investigations">
    @if(investigations.items().isEmpty())
      @template.console.component.empty(page = page, icon = "search", title = "No investigations to show", content = @`
        <p>${page.isLimited() ? "An investigation appears here when it affects one of your teams' repositories."
            : "When a CVE or a malicious package is in the news, the security team opens one. Every later scan updates its result."}</p>
      `)
    @else
      <table class="table">
        <thead><tr><th>Investigation</th><th>Result</th><th class="wide-only">Opened</th></tr></thead>
        <tbody id="rows">
          @for(InvestigationView view : investigations.items())
            !{ThreatImpact impact = view.investigation().clientImpact();}
            <tr>
              <td><a href="${view.url()}">${view.title()}</a><span class="detail">${org.apache.commons.lang3.StringUtils.abbreviate(view.terms(), 120)}</span></td>
              <td>
                <span class="badge ${view.tone()}">${Display.label(view.investigation().status())}</span>
                @if(impact != null && impact.affectedRepoCount() > 0)
                  <span class="detail">${Display.number(impact.affectedRepoCount())} of ${Display.count(impact.totalRepoCount(), "repository")}</span>
                @endif
              </td>
              <td class="wide-only muted">@template.console.component.time(page = page, time = view.investigation().createdAt())</td>
            </tr>
          @endfor
        </tbody>
      </table>
      @template.console.component.more(page = page, nextToken = investigations.nextToken(), list = "rows")
    @endif
  </section>
`)
