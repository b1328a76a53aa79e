@import dev.merlon.console.settings.ListEntries
@import dev.merlon.console.settings.SettingsText
@import dev.merlon.console.settings.TeamChoices
@import dev.merlon.signin.OidcSettings
@param dev.merlon.console.PageContext page
@param String key
@param OidcSettings.GroupMapping group
@param TeamChoices teams
!{String url = "/app/settings/sign-in/groups/" + key;}
@template.console.component.drawer(title = key.equals(ListEntries.NEW) ? "Map a group" : group.group(), content = @`
  @template.console.component.form(action = url, submit = "Save", content = @`
    @template.console.component.field(name = "group", label = "Group", value = group.group(), isRequired = true,
        hint = "Exactly as the provider sends it. Some providers send an id, and not the name.")
    @template.console.component.select(name = "role", label = "Role", none = "No role", options = SettingsText.roles(), value = group.role(),
        hint = "Once any group gives a role, everyone's role comes from their groups. So map your admins' group first.")
    @template.console.settings.part.teamChoices(teams = teams, stored = group.teamIds())
  `)
  @if(!key.equals(ListEntries.NEW))
    @template.console.settings.part.action(page = page, url = url + "/delete", label = "Remove group", explanation = "From their next sign-in, its members no longer get this.")
  @endif
`)
