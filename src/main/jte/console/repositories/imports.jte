@import dev.merlon.catalog.Repository
@import dev.merlon.console.PageContext
@import dev.merlon.imports.history.ImportReceipt
@import dev.merlon.infra.paging.Page
@param PageContext page
@param Repository repository
@param Page<ImportReceipt> imports
@param boolean isShared
@template.console.repositories.frame(page = page, repository = repository, tab = 2, content = @`
  @template.console.repositories.importCard(page = page, imports = imports, namesRepository = false, isShared = isShared)
`)
