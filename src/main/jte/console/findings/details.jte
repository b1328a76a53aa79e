@import dev.merlon.console.*
@import dev.merlon.console.findings.*
@param PageContext page
@param FindingPanel panel
!{var row = panel.row();}
!{var finding = row.finding();}
!{var ticket = finding.followUp().ticket();}
<section>
  <h2>Priority: ${Display.label(finding.priority().label())} <span class="badge">${finding.priority().score()} of 100</span></h2>
  <ul class="reasons">
    @for(var factor : finding.priority().factors())<li>${factor.sentence()}</li>@endfor
    @if(!finding.isExploited() && finding.priority().override() == null
        && finding.priority().factors().stream().mapToInt(factor -> factor.points()).sum() > finding.priority().score())
      <li>Points above 80 count a fifth, so that exploited flaws stay on top.</li>
    @endif
    @if(finding.priority().override() != null)<li>Someone set the priority to ${Display.label(finding.priority().override())}.</li>@endif
  </ul>
</section>
<section>
  <h2>Details</h2>
  <dl class="facts small-text">
    @if(finding.repository() != null)
      <dt>Repository</dt><dd><a href="/app/repositories/${finding.repository().id().toString()}">${finding.repository().name()}</a></dd>
    @endif
    <dt>Team</dt>
    <dd title="${finding.ownership().reason()}">@for(var team : panel.teams())<span>${team.name()}</span>@else<span class="muted">None</span>@endfor</dd>
    <dt>Assignee</dt><dd class="${row.assignee().isEmpty() ? "muted" : null}">${row.assignee().isEmpty() ? "Nobody" : row.assignee()}</dd>
    @if(finding.dueAt() != null && row.isOpen())
      <dt>Due</dt><dd class="${row.isOverdue(page.now()) ? "danger-text" : null}">${Display.date(finding.dueAt())}</dd>
    @endif
    @if(ticket != null)
      <dt>Ticket</dt>
      <dd>@template.console.component.webLink(url = ticket.reference(), label = ticket.merlon() == null ? "Open the ticket" : "Kept in Merlon")</dd>
    @endif
    @if(!finding.report().ruleId().isEmpty() && !finding.kind().hasPackages())
      <dt>Rule</dt><dd><a href="${Link.FINDINGS.with("ruleId", finding.report().ruleId()).url()}">${finding.report().ruleId()}</a></dd>
    @endif
    @if(!row.summary().cwes().isEmpty())
      <dt>Weakness</dt><dd>${String.join(", ", row.summary().cwes().stream().limit(8).toList())}${row.summary().cwes().size() > 8 ? " and more" : ""}</dd>
    @endif
    <dt>First seen</dt><dd>@template.console.component.time(page = page, time = finding.createdAt())</dd>
    <dt>Last seen</dt><dd>@template.console.component.time(page = page, time = finding.report().seenAt())</dd>
    @if(finding.userNotes() != null)<dt>Notes</dt><dd class="plain-text">${finding.userNotes()}</dd>@endif
  </dl>
</section>
@if(panel.states().size() > 1)
  <section>
    <h2>Branches</h2>
    <ul class="plain-list small-text">
      @for(FindingRow state : panel.states())
        <li class="row apart">
          <a class="truncate" href="${state.link().url()}">${state.ref().isEmpty() ? "Default branch" : state.ref()}</a>
          <span class="muted">${Display.label(state.finding().status())}</span>
        </li>
      @endfor
    </ul>
  </section>
@endif
