@import dev.merlon.console.Display
@import dev.merlon.pullrequests.PullRequestVerdict
@param PullRequestVerdict.State state
<span class="badge ${state == PullRequestVerdict.State.BLOCKED ? "danger" : state == PullRequestVerdict.State.PASSED ? "success" : "warning"}">${Display.label(state)}</span>
