@import dev.merlon.cloud.CloudScan
@import dev.merlon.cloud.StoredCloudAccount
@import dev.merlon.console.Display
@import dev.merlon.console.Link
@import dev.merlon.console.Option
@import dev.merlon.console.PageContext
@import dev.merlon.console.cloud.CloudWords
@import dev.merlon.identity.Permission
@import dev.merlon.infra.paging.Page
@param PageContext page
@param StoredCloudAccount account
@param Page<CloudScan> audits
@template.console.layout.shell(page = page, title = CloudWords.nameOf(account.account()), parent = new Option("/app/cloud", "Cloud"), summary = @`
  ${Display.joined(CloudWords.nameOf(account.cloudProvider()), account.accountName().isEmpty() ? "" : account.accountId(),
      account.lastRefreshedAt() == null ? "No inventory uploaded" : Display.count(account.resourceCount(), "resource"))}
`, actions = @`
  @if(page.may(Permission.ADMIN) && !account.isSample())
    <form class="post-button" method="post" action="/app/cloud/account/delete" hx-post="/app/cloud/account/delete"
          hx-confirm="Delete this account's inventory, and archive its findings?">
      <input type="hidden" name="accountId" value="${account.accountId()}">
      <button class="button danger">Delete</button>
    </form>
  @endif
  @if(page.may(Permission.IMPORT) && !account.isSample())
    @template.console.component.drawerButton(label = "Upload an inventory", style = "primary",
        url = Link.to("/app/cloud/inventory").with("accountId", account.accountId()).with("provider", account.cloudProvider()).url())
  @endif
`, content = @`@template.console.cloud.auditCard(page = page, audits = audits, namesAccount = false)`)
