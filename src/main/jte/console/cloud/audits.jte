@import dev.merlon.cloud.CloudScan
@import dev.merlon.console.PageContext
@import dev.merlon.infra.paging.Page
@param PageContext page
@param Page<CloudScan> audits
@template.console.cloud.frame(page = page, tab = 1, content = @`@template.console.cloud.auditCard(page = page, audits = audits, namesAccount = true)`)
