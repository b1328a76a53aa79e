@import dev.merlon.console.Display
@import dev.merlon.console.findings.*
@param dev.merlon.console.PageContext page
@param FindingPanel panel
!{var state = panel.row().finding().state();}
!{var allowlist = state.allowlist();}
@for(var request : panel.requests())
  <p class="alert warning">
    ${request.requestedBy().name()} has asked for an exception, which waits for approval.
    <a href="/app/exceptions/${request.id().toString()}">See the request</a>
  </p>
@endfor
@if(state.fix() != null)
  <p class="alert success">${state.absenceReason() == null ? "Fixed" : "Closed as " + state.absenceReason()} on ${Display.date(state.fix().time())}.</p>
@elseif(state.isArchived())
  <p class="alert">Archived, because it is no longer scanned.</p>
@elseif(allowlist != null)
  <div class="alert">
    <strong>${HistoryText.label(allowlist.type())}</strong>${allowlist.decidedBy() == null ? "" : ", decided by " + allowlist.decidedBy().name()}
    on ${Display.date(allowlist.decidedAt())}${allowlist.approvedBy() == null ? "" : " and approved by " + allowlist.approvedBy().name()}.
    ${allowlist.expiresAt() == null ? "" : "It reopens on " + Display.date(allowlist.expiresAt()) + "."}
    <p class="plain-text">${allowlist.reason()}</p>
  </div>
@elseif(state.suppression() != null)
  <div class="alert"><strong>Suppressed in the scanner's report.</strong><p class="plain-text">${state.suppression()}</p></div>
@endif
