@import dev.merlon.catalog.Repository
@import dev.merlon.console.FindingLinks
@import dev.merlon.console.Link
@import dev.merlon.console.Option
@import dev.merlon.console.PageContext
@import dev.merlon.console.repositories.RepositoryLinks
@import gg.jte.Content
@param PageContext page
@param Repository repository
@param int tab
@param Content content
@template.console.layout.shell(page = page, title = repository.name(), parent = new Option(RepositoryLinks.LIST, "Repositories"), summary = @`
  ${repository.platform().toString()}
  @if(repository.defaultBranch() != null)· ${repository.defaultBranch()}@endif
  @if(repository.isArchived())<span class="badge warning">Archived</span>@endif
`, actions = @`
  <a class="button" href="${Link.to("/app/packages").with("repositoryIds", repository.id()).url()}">Packages</a>
  <a class="button primary" href="${FindingLinks.ofRepository(repository.id()).url()}">Findings</a>
`, content = @`
  @template.console.component.tabs(label = "Repository", current = tab, tabs = RepositoryLinks.tabsOf(repository.id(), page))
  ${content}
`)
