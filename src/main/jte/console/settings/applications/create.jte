@import dev.merlon.console.settings.ApplicationFields
@import dev.merlon.console.settings.TeamChoices
@param ApplicationFields details
@param TeamChoices teams
@template.console.component.drawer(title = "Create an application", content = @`
  @template.console.component.form(action = "/app/settings/applications", submit = "Create application",
      content = @`@template.console.settings.applications.fields(details = details, teams = teams)`)
`)
