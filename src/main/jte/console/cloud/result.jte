@import dev.merlon.cloud.CloudScan
@import dev.merlon.console.Display
@import dev.merlon.console.PageContext
@import dev.merlon.console.cloud.CloudWords
@param PageContext page
@param CloudScan audit
<a href="${CloudWords.urlOf(audit)}">
  @if(audit.status() == CloudScan.Status.COMPLETED)
    ${CloudWords.resultOf(audit)}
  @else
    <span class="badge ${CloudWords.isRunning(audit) ? "accent" : "danger"}">${Display.label(audit.status())}</span>
  @endif
</a>
<span class="detail">${audit.tool()} · @template.console.component.time(page = page, time = audit.createdAt())</span>
