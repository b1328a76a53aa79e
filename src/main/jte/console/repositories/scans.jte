@import dev.merlon.console.PageContext
@import dev.merlon.findings.streams.LastScan
@import dev.merlon.identity.AccessScope
@import dev.merlon.infra.paging.Page
@param PageContext page
@param Page<LastScan> scans
@param AccessScope withImports
@template.console.repositories.listFrame(page = page, tab = 1, content = @`
  @template.console.repositories.scanCard(page = page, scans = scans, withImports = withImports, namesRepository = true)
`)
