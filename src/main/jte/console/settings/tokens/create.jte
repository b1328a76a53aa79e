@import dev.merlon.console.Option
@import dev.merlon.console.settings.SettingsText
@import dev.merlon.console.settings.TeamChoices
@import dev.merlon.identity.Permission
@import dev.merlon.identity.ServiceAccount
@import java.util.List
@param TeamChoices teams
@template.console.component.drawer(title = "Create a token", content = @`
  @template.console.component.form(action = "/app/settings/tokens", submit = "Create token", content = @`
    @template.console.component.field(name = "name", label = "Name", isRequired = true, hint = "Say what uses it, such as Shop pipeline.")
    <div class="choice-columns">
      @template.console.component.choices(name = "scopes", label = "Permissions", options = SettingsText.permissions(), values = List.of(Permission.IMPORT))
    </div>
    <div class="field-row">
      @template.console.component.field(name = "expiresAt", label = "Expiry date (optional)", type = "date")
      @template.console.component.select(name = "platform", label = "Used by", none = "Any program",
          options = ServiceAccount.AccountSettings.PLATFORMS.stream().skip(1).map(name -> new Option(name, name)).toList())
    </div>
    @template.console.component.textArea(name = "repositoryIds", label = "Repositories (optional)", rows = 2,
        hint = "Limits the token to these. One on each line, such as acme/shop.")
    @template.console.settings.part.teamChoices(teams = teams, label = "Teams (optional)", hint = "Limits the token to what these teams own.")
  `)
`)
