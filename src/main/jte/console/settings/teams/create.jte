@template.console.component.drawer(title = "Create a team", content = @`
  @template.console.component.form(action = "/app/settings/teams", submit = "Create team", content = @`
    @template.console.component.field(name = "name", label = "Name", isRequired = true)
    @template.console.component.field(name = "slug", label = "Handle (optional)",
        hint = "How CODEOWNERS, catalogs and cloud tags name the team. By default it is made from the name.")
  `)
`)
