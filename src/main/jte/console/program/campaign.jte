@import dev.merlon.catalog.owners.Team
@import dev.merlon.console.Display
@import dev.merlon.console.FindingLinks
@import dev.merlon.console.Option
@import dev.merlon.console.PageContext
@import dev.merlon.console.program.CampaignView
@import dev.merlon.findings.Finding
@import dev.merlon.findings.FindingStatus
@import dev.merlon.findings.query.FacetValue
@import dev.merlon.identity.Permission
@import dev.merlon.program.campaigns.CampaignMetrics
@import dev.merlon.program.campaigns.CampaignRecord
@import java.util.List
@import java.util.Map
@param PageContext page
@param CampaignView view
@param List<Team> teams
@param List<FacetValue> byTeam
@param List<Finding> mostUrgent
!{CampaignRecord campaign = view.campaign();}
!{CampaignMetrics.Counts counts = view.counts();}
@template.console.layout.shell(page = page, title = campaign.title(), parent = new Option("/app/campaigns", "Campaigns"), summary = @`
  <span class="badge ${view.tone()}">${view.status()}</span>
  ${Display.joined(campaign.owner(), campaign.endDate() == null ? "Since " + Display.date(campaign.startDate())
      : Display.date(campaign.startDate()) + " to " + Display.date(campaign.endDate()))}
`, actions = @`
  @if(page.may(Permission.TRIAGE) && !page.isLimited())@template.console.component.drawerButton(url = view.url() + "/edit", label = "Edit")@endif
  <a class="button primary" href="${view.findings().url()}">Open findings</a>
`, content = @`
  <div class="stats">
    @template.console.component.stat(label = "Progress", value = campaign.progress() + "%",
        note = @`<progress aria-label="Resolved" max="100" value="${campaign.progress()}"></progress>`)
    @template.console.component.stat(label = "Open", value = Display.number(view.open()), url = view.findings().url())
    @template.console.component.stat(label = "Resolved", value = Display.number(counts.findingsResolvedCount()),
        url = view.findings().with("status", FindingStatus.RESOLVED).url())
    @template.console.component.stat(label = page.isLimited() ? "All of your teams" : "All", value = Display.number(counts.findingsCount()),
        url = FindingLinks.inAnyStatus(view.findings()).url())
    @if(counts.medianTimeToResolve() != null)
      @template.console.component.stat(label = "Median time to resolve", value = Display.count(Math.round(counts.medianTimeToResolve() / 86400.0), "day"))
    @endif
  </div>
  <div class="columns">
    <section class="card flush" aria-labelledby="urgent">
      <header class="card-header"><h2 id="urgent">What to fix first</h2></header>
      @for(Finding finding : mostUrgent)
        <div class="card-item">
          <a href="${FindingLinks.page(finding.id().value())}">${finding.summary().title()}</a>
          <p class="row wrap muted small-text">
            @template.console.component.severity(severity = finding.priority().severity())
            ${Display.joined(finding.repository() == null ? null : finding.repository().name(), finding.report().location().path())}
          </p>
        </div>
      @else
        <p class="card-item muted">${counts.findingsCount() == 0 ? "No finding matches yet." : "All of its findings are resolved."}</p>
      @endfor
    </section>
    <div class="stack loose">
      @if(!byTeam.isEmpty())
        <section class="card flush" aria-label="Open findings by team">
          <table class="table">
            <thead><tr><th>Team</th><th class="number">Open</th></tr></thead>
            <tbody>
              @for(FacetValue team : byTeam)
                <tr>
                  <td>${team.name()}</td>
                  <td class="number"><a href="${view.findings().with("teamIds", team.value()).url()}">${Display.number(team.count())}</a></td>
                </tr>
              @endfor
            </tbody>
          </table>
        </section>
      @endif
      <section class="card stack" aria-labelledby="about">
        <h2 id="about">About</h2>
        @if(!campaign.summary().isEmpty())<p>${campaign.summary()}</p>@endif
        @if(!campaign.description().isEmpty())@template.console.component.markdown(text = campaign.description())@endif
        <dl class="facts">
          <dt>Covers</dt>
          <dd>
            @if(campaign.selectionCriteria().threatInvestigationId() != null)
              <a href="/app/investigations/${campaign.selectionCriteria().threatInvestigationId().toString()}">An investigation's findings</a>
            @else
              ${view.criteria(teams).isEmpty() && !page.isLimited() ? "Every open finding" : "Open findings that match its criteria"}
            @endif
          </dd>
          @for(Map.Entry<String, String> criterion : view.criteria(teams).entrySet())
            @template.console.component.fact(label = criterion.getKey(), text = criterion.getValue())
          @endfor
        </dl>
      </section>
    </div>
  </div>
`)
