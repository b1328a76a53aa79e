@import dev.merlon.findings.followups.AutoFixState
@param dev.merlon.console.PageContext page
@param dev.merlon.console.findings.FindingRow row
@param boolean hasFixer
!{var fix = row.finding().followUp().autofix();}
!{boolean isRunning = fix.state().name().startsWith("IN_PROGRESS") && fix.state() != AutoFixState.IN_PROGRESS_DRAFT;}
!{boolean hasOpenPullRequest = fix.state() == AutoFixState.PENDING_REVIEW || fix.state() == AutoFixState.IN_PROGRESS_DRAFT;}
!{boolean isFirst = fix.state() == AutoFixState.NONE || fix.state() == AutoFixState.CACHED;}
!{String url = row.url("fix");}
<div id="autofix" class="stack tight" hx-get="${isRunning ? url : null}" hx-trigger="${isRunning ? "every 2s" : null}" hx-swap="outerHTML">
  @for(var pullRequest : fix.pullRequests())
    <p>@template.console.component.webLink(url = pullRequest.link(), label = pullRequest.title()) <span class="badge">${dev.merlon.console.Display.label(pullRequest.status())}</span></p>
  @endfor
  @if(isRunning)
    <p class="muted" role="status"><span class="spinner"></span> Preparing the pull request.</p>
  @elseif(fix.verdict() != null || fix.error() != null)
    <p class="alert warning" role="status">No pull request was opened: ${fix.verdict() != null ? fix.verdict().explanation() : fix.error()}</p>
  @endif
  @if(hasFixer && row.isOpen() && !isRunning && !hasOpenPullRequest && page.may(dev.merlon.identity.Permission.TRIAGE))
    @template.console.component.form(action = url, target = "#autofix", content = @`
      @if(!isFirst)<input type="hidden" name="again" value="true">@endif
      <p><button class="button small">${isFirst ? "Open a pull request that fixes it" : "Try again"}</button></p>
    `)
  @endif
</div>
