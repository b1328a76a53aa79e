@import dev.merlon.cloud.CloudInventoryService
@import dev.merlon.console.Display
@import dev.merlon.console.cloud.CloudWords
@param CloudInventoryService.RefreshResult result
<%-- Replaces the upload's form. An audit does not keep these warnings. --%>
<div class="stack" role="status" tabindex="-1" autofocus>
  <p><strong>The inventory was read, with ${Display.count(result.warnings().size(), "warning")}.</strong></p>
  @for(String warning : result.warnings())<p class="alert warning">${warning}</p>@endfor
  <p><a class="button primary" href="${CloudWords.urlOf(result.scan())}">Open the audit</a></p>
</div>
