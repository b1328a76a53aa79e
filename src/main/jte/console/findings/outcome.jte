@param dev.merlon.console.findings.ActionOutcome outcome
!{var job = outcome.runningJob();}
<%-- forms.js closes the form when this arrives, and shows the page afresh once the action has ended. --%>
<div class="toast" data-outcome="${job == null ? "ended" : "running"}" hx-swap="outerHTML"
     hx-get="${job == null ? null : "/app/findings/actions/" + job.id()}" hx-trigger="${job == null ? null : "every 1s"}">
  <div class="toast-text">
    ${outcome.text()}
    @if(job != null)<progress value="${job.processed()}" max="${job.total()}" aria-label="Progress"></progress>@endif
    @if(outcome.exceptionId() != null)<a href="/app/exceptions/${outcome.exceptionId().toString()}">See the request</a>@endif
    @if(outcome.undoId() != null)
      !{String undo = "/app/findings/actions/" + outcome.undoId() + "/undo";}
      <form class="post-button" method="post" action="${undo}" hx-post="${undo}" hx-target="closest .toast" hx-swap="outerHTML" hx-sync="this:drop">
        @if(outcome.exceptionId() != null)<input type="hidden" name="exceptionId" value="${outcome.exceptionId().toString()}">@endif
        <button class="button small" data-key="z">Undo <kbd aria-hidden="true">Z</kbd></button>
      </form>
    @endif
  </div>
  <button type="button" class="icon-button" data-dismiss aria-label="Dismiss">×</button>
</div>
