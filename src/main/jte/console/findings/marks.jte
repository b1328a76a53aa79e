@import dev.merlon.findings.FindingStatus
@param dev.merlon.console.PageContext page
@param dev.merlon.console.findings.FindingRow row
!{var finding = row.finding();}
@if(!row.isOpen())
  <span class="badge${finding.status() == FindingStatus.FIXED ? " success" : ""}">${dev.merlon.console.Display.label(finding.status())}</span>
@else
  @if(finding.isExploited())<span class="badge danger" title="Known to be exploited">Exploited</span>@endif
  @if(finding.report().isVerified())<span class="badge danger" title="A scanner tried it, and it worked">Verified</span>@endif
  @if(row.isOverdue(page.now()))<span class="badge warning">Overdue</span>@endif
  @if(finding.hasFix())<span class="badge roomy-only">Fix available</span>@endif
@endif
