@import dev.merlon.console.settings.SettingsText
@import dev.merlon.console.settings.TeamChoices
@param TeamChoices teams
@template.console.component.drawer(title = "Invite a user", content = @`
  @template.console.component.form(action = "/app/settings/users", submit = "Create invitation", content = @`
    @template.console.component.field(name = "email", label = "Email", type = "email", isRequired = true)
    @template.console.component.field(name = "name", label = "Name (optional)")
    @template.console.component.select(name = "role", label = "Role", options = SettingsText.roles())
    @template.console.settings.part.teamChoices(teams = teams, hint = "A developer sees only what these teams own.")
    <p class="muted">You get a link to pass on, which works for seven days. Merlon does not mail it.</p>
  `)
`)
