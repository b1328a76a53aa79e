@import dev.merlon.console.Option
@import dev.merlon.console.PageContext
@import dev.merlon.console.repositories.RepositoryLinks
@import dev.merlon.identity.Permission
@import gg.jte.Content
@import java.util.List
@param PageContext page
@param int tab
@param Content content
@template.console.layout.shell(page = page, title = "Repositories", actions = @`
  @if(page.may(Permission.ADMIN))
    @template.console.component.drawerButton(url = "/app/repositories/new", label = "Register a repository")
  @endif
`, content = @`
  @template.console.component.tabs(label = "Repositories", current = tab, tabs = List.of(new Option(RepositoryLinks.LIST, "Repositories"),
      new Option(RepositoryLinks.SCANS, "Scans"), new Option(RepositoryLinks.IMPORTS, "Imports")))
  ${content}
`)
