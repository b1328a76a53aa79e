@import dev.merlon.console.settings.ApplicationFields
@import dev.merlon.console.settings.SettingsText
@import dev.merlon.console.settings.TeamChoices
@param ApplicationFields details
@param TeamChoices teams
@template.console.component.field(name = "name", label = "Name", value = details.name(), isRequired = true)
@template.console.component.textArea(name = "description", label = "Description (optional)", value = details.description(), rows = 2)
@template.console.component.textArea(name = "tags", label = "Tags (optional)", value = SettingsText.lines(details.tags()), rows = 2, hint = "One on each line.")
@template.console.settings.part.teamChoices(teams = teams, stored = details.teamIds(), label = "Owning teams")
