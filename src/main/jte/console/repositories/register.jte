@import dev.merlon.catalog.Platform
@import dev.merlon.console.Option
@import dev.merlon.console.repositories.RepositoryForm
@import dev.merlon.console.repositories.RepositoryLinks
@import java.util.List
@param List<Option> teams
@template.console.component.drawer(title = "Register a repository", content = @`
  <p class="muted">The first import registers a repository by itself. Do it here to set its owners and its risk beforehand.</p>
  @template.console.component.form(action = RepositoryLinks.LIST, submit = "Register", content = @`
    @template.console.repositories.fields(form = RepositoryForm.empty(Platform.GITHUB), teams = teams, isNew = true)
  `)
`)
