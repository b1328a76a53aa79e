@import dev.merlon.console.Display
@import dev.merlon.console.Option
@import dev.merlon.console.PageContext
@import dev.merlon.console.program.InvestigationView
@import dev.merlon.identity.Permission
@import dev.merlon.infra.paging.Page
@import dev.merlon.program.investigations.Investigation
@import dev.merlon.program.investigations.InvestigationRecord
@import dev.merlon.program.investigations.ThreatImpact
@import dev.merlon.program.investigations.TimelineEvent
@param PageContext page
@param InvestigationView view
@param Page<TimelineEvent> timeline
!{InvestigationRecord investigation = view.investigation();}
!{ThreatImpact impact = investigation.clientImpact();}
!{Investigation.GeneralInfo info = investigation.generalInfo();}
@template.console.layout.shell(page = page, title = view.title(), parent = new Option("/app/investigations", "Investigations"), summary = @`
  <span id="result" class="badge ${view.tone()}">${Display.label(investigation.status())}</span> ${view.terms()}
`, actions = @`
  @if(page.may(Permission.TRIAGE) && !page.isLimited())
    @template.console.component.postButton(action = view.url() + "/delete", label = "Delete", style = "danger", confirm = "Delete this investigation?")
    @if(impact != null)@template.console.component.postButton(action = view.url() + "/campaign", label = "Start a campaign", style = "primary")@endif
  @endif
`, content = @`
  @if(investigation.reason() != null)<p class="alert warning">${investigation.reason()}</p>@endif
  @if(impact != null)
    <div class="stats">
      @template.console.component.stat(label = "Repositories affected", value = Display.number(impact.affectedRepoCount()))
      @template.console.component.stat(label = "Cannot be ruled out", value = Display.number(impact.inconclusiveRepoCount()))
      @template.console.component.stat(label = "Checked and clear", value = Display.number(impact.unaffectedRepoCount()),
          note = impact.remediatedRepoCount() == 0 ? null : @`${Display.number(impact.remediatedRepoCount())} had it before`)
    </div>
    @template.console.program.exposure(page = page, impact = impact)
  @endif
  @if(!info.description().isEmpty() || !investigation.advice().isEmpty() || !info.articleLinks().isEmpty())
    <section class="card stack" aria-labelledby="notes">
      <h2 id="notes">Notes</h2>
      @if(!info.description().isEmpty())@template.console.component.markdown(text = info.description())@endif
      @if(!investigation.advice().isEmpty())@template.console.component.markdown(text = investigation.advice())@endif
      @for(String url : info.articleLinks())<p>@template.console.component.webLink(url = url)</p>@endfor
    </section>
  @endif
  <section class="card flush" aria-labelledby="timeline">
    <header class="card-header"><h2 id="timeline">Timeline</h2></header>
    <div id="rows">
      @for(TimelineEvent event : timeline.items())
        <p class="card-item">
          <span class="muted">${Display.date(event.createdAt())}</span>
          @if(event.campaignIds().isEmpty())
            ${event.description()}
          @else
            <a href="/app/campaigns/${event.campaignIds().get(0).toString()}">${event.description()}</a>
          @endif
        </p>
      @endfor
    </div>
    @template.console.component.more(page = page, nextToken = timeline.nextToken(), list = "rows")
  </section>
`)
