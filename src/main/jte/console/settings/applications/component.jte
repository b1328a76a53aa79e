@import dev.merlon.applications.AppComponent
@import dev.merlon.console.Option
@import dev.merlon.console.settings.RepositoryChoices
@param String url
@param RepositoryChoices repositories
@template.console.component.drawer(title = "Add a component", content = @`
  @template.console.component.form(action = url, submit = "Add component", content = @`
    @template.console.component.select(name = "kind", label = "Kind", options = Option.of(AppComponent.Kind.values()))
    @template.console.settings.part.repositoryField(repositories = repositories, hint = "The repository itself, or the one that builds this component.")
    @template.console.component.field(name = "path", label = "Folder (optional)", hint = "If it is only a part of that repository.")
    @template.console.component.field(name = "name", label = "Name", hint = "An image, a host such as shop.example, an account's id or a tag's value. A repository needs none.")
    @template.console.component.field(name = "type", label = "Type (optional)", hint = "Any word, such as service or library.")
  `)
`)
