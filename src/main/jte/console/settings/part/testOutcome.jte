@import dev.merlon.console.settings.TestOutcome
@param TestOutcome outcome
<div class="toast ${outcome.isSuccess() ? "" : "danger"}">
  <div class="toast-text">${outcome.message()}</div>
  <button type="button" class="icon-button" data-dismiss aria-label="Dismiss">×</button>
</div>
