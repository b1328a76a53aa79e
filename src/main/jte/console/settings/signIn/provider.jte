@import dev.merlon.console.settings.SettingsText
@import dev.merlon.signin.OidcSettings
@param dev.merlon.console.PageContext page
@param OidcSettings oidc
@param Object version
@param String redirectUri
!{boolean isStored = !oidc.issuer().isEmpty();}
@template.console.component.drawer(title = "Single sign-on", content = @`
  <div class="stack tight">
    <p>At your provider, register a web application with this redirect URI:</p>
    @template.console.component.copyable(text = redirectUri)
  </div>
  @template.console.component.form(action = "/app/settings/sign-in/provider", submit = "Save", edits = version, content = @`
    @template.console.component.field(name = "issuer", label = "Issuer", type = "url", value = oidc.issuer(), isRequired = true,
        hint = "Such as https://login.example.com. Merlon reads its discovery document when you save.")
    @template.console.component.field(name = "clientId", label = "Client ID", value = oidc.clientId(), isRequired = true)
    @template.console.settings.part.secret(page = page, name = "clientSecret", label = "Client secret", isStored = isStored)
    @template.console.component.field(name = "name", label = "Name (optional)", value = oidc.name(), hint = "It appears on the button of the sign-in page.")
    @template.console.component.select(name = "defaultRole", label = "Default role", none = "None: they cannot sign in", options = SettingsText.roles(),
        value = oidc.defaultRole(), hint = "For a person whose groups give no role.")
    <div class="field-row">
      @template.console.component.field(name = "groupsClaim", label = "Groups claim", value = oidc.groupsClaim())
      @template.console.component.field(name = "scopes", label = "Scopes", value = String.join(" ", oidc.scopes()), hint = "Separated by spaces.")
    </div>
  `)
  @if(isStored)
    @template.console.settings.part.action(page = page, url = "/app/settings/sign-in/provider/delete", label = "Remove provider",
        explanation = "This signs out everyone who used it, and turns passwords on.")
  @endif
`)
