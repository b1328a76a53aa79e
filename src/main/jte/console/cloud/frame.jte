@import dev.merlon.console.Option
@import dev.merlon.console.PageContext
@import dev.merlon.identity.Permission
@import gg.jte.Content
@import java.util.List
@param PageContext page
@param int tab
@param Content content
@template.console.layout.shell(page = page, title = "Cloud", actions = @`
  @if(page.may(Permission.IMPORT))@template.console.component.drawerButton(url = "/app/cloud/inventory", label = "Add an account", style = "primary")@endif
`, content = @`
  @template.console.component.tabs(label = "Cloud", current = tab, tabs = List.of(new Option("/app/cloud", "Accounts"), new Option("/app/cloud/audits", "Audits")))
  ${content}
`)
