@import dev.merlon.console.Option
@import dev.merlon.console.PageContext
@import dev.merlon.findings.streams.LastScan
@import dev.merlon.findings.streams.LastScanService
@import dev.merlon.identity.AccessScope
@import dev.merlon.identity.Permission
@import dev.merlon.infra.paging.Page
@param PageContext page
@param Page<LastScan> scans
@param AccessScope withImports
@param boolean namesRepository
!{String selection = page.link().value("scans");}
<section class="card flush" aria-labelledby="scans-heading">
  <header class="card-header">
    <div>
      <h2 id="scans-heading">Last scans</h2>
      <p class="muted small-text">Oldest first. A default branch's scan is stale after ${LastScanService.STALE_DAYS} days without a report.</p>
    </div>
    <form class="filter-bar no-print" action="${page.link().path()}">
      @template.console.component.select(name = "scans", label = "Which scans", none = "Default branch", value = selection,
          options = Option.of(LastScanService.Selection.STALE, LastScanService.Selection.OTHER_BRANCHES))
    </form>
  </header>
  @if(!scans.items().isEmpty())
    @template.console.repositories.scanTable(page = page, scans = scans, withImports = withImports, namesRepository = namesRepository)
  @elseif(selection.equalsIgnoreCase("stale"))
    @template.console.component.empty(page = page, icon = "check-circle", title = "No scan is stale", content = @`
      <p>Every tool has reported within ${LastScanService.STALE_DAYS} days.</p>
    `)
  @else
    @template.console.component.empty(page = page, icon = "clock", title = "No scans", content = @`
      <p>Each tool appears here once CI sends its report.</p>
      @if(page.may(Permission.IMPORT))<a class="button" href="/app/start">Add findings</a>@endif
    `)
  @endif
</section>
