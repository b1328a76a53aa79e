@import dev.merlon.console.Display
@import dev.merlon.console.PageContext
@import dev.merlon.console.program.CampaignView
@import dev.merlon.identity.Permission
@import dev.merlon.infra.paging.Page
@param PageContext page
@param Page<CampaignView> campaigns
@template.console.layout.shell(page = page, title = "Campaigns", summary = @`Sets of findings to resolve by a date.`, actions = @`
  @if(page.may(Permission.TRIAGE) && !page.isLimited())
    @template.console.component.drawerButton(url = "/app/campaigns/new", label = "Start a campaign", style = "primary")
  @endif
`, content = @`
  <section class="card flush" aria-label="Campaigns">
    @if(campaigns.items().isEmpty())
      @template.console.component.empty(page = page, icon = "flag", title = "No campaigns to show", content = @`
        <p>${page.isLimited() ? "A campaign appears here when it has one of your teams' findings."
            : "The security team starts one for a goal, such as no critical dependencies by the end of the quarter. Matching findings join by themselves."}</p>
      `)
    @else
      <table class="table">
        <thead><tr><th>Campaign</th><th>Resolved</th><th class="number">Open</th><th class="wide-only">Ends</th></tr></thead>
        <tbody id="rows">
          @for(CampaignView view : campaigns.items())
            <tr>
              <td>
                <a href="${view.url()}">${view.campaign().title()}</a> <span class="badge ${view.tone()}">${view.status()}</span>
                <span class="detail">${view.campaign().owner()}</span>
              </td>
              <td>
                <div class="row">
                  <progress class="wide-only" aria-label="Resolved" max="100" value="${view.campaign().progress()}"></progress>
                  <span class="number">${view.campaign().progress()}%</span>
                </div>
              </td>
              <td class="number"><a href="${view.findings().url()}">${Display.number(view.open())}</a></td>
              <td class="wide-only muted">@template.console.component.time(page = page, time = view.campaign().endDate(), none = "No end")</td>
            </tr>
          @endfor
        </tbody>
      </table>
      @template.console.component.more(page = page, nextToken = campaigns.nextToken(), list = "rows")
    @endif
  </section>
`)
