@import dev.merlon.console.PageContext
@import dev.merlon.imports.history.ImportReceipt
@import dev.merlon.infra.paging.Page
@param PageContext page
@param Page<ImportReceipt> imports
@template.console.repositories.listFrame(page = page, tab = 2, content = @`
  @template.console.repositories.importCard(page = page, imports = imports, namesRepository = true, isShared = page.isLimited())
`)
