@import dev.merlon.advisories.matching.AdvisoryReport
@import dev.merlon.console.Display
@import dev.merlon.console.Link
@import dev.merlon.console.Option
@import dev.merlon.console.PageContext
@import dev.merlon.console.packages.AdvisoryView
@import dev.merlon.identity.Permission
@param PageContext page
@param AdvisoryView view
@param String nextToken
@param boolean isMatching
!{AdvisoryReport report = view.report();}
@template.console.layout.shell(page = page, title = report.id(), parent = new Option("/app/advisories", "Advisories"), summary = @`
  <p>${view.details().title()}</p>
  <p class="row wrap">
    @template.console.component.severity(severity = report.severity())
    @if(view.isExploited())<span class="badge danger">Known to be exploited</span>@endif
    @if(report.withdrawnAt() != null)<span class="badge">Withdrawn ${Display.date(report.withdrawnAt())}</span>@endif
  </p>
`, actions = @`
  @if(page.may(Permission.TRIAGE) && !page.isLimited())
    @template.console.component.drawerButton(url = Link.to("/app/investigations/new").with("cveIds", report.id()).url(), label = "Investigate")
  @endif
  @if(page.may(Permission.TRIAGE) && view.openFindings() > 0)
    @template.console.component.drawerButton(url = view.decideUrl(), label = "Decide once for all", style = "primary")
  @endif
`, content = @`
  @template.console.component.live(page = page, id = "places", isRunning = isMatching, content = @`
    @if(isMatching)<p class="alert"><span class="spinner"></span> New advisories are being matched, so more places may follow.</p>@endif
    @template.console.packages.places(page = page, view = view, nextToken = nextToken)
  `)
  @template.console.packages.advisoryDetails(view = view)
`)
