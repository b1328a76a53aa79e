@import dev.merlon.console.Display
@import dev.merlon.console.settings.TeamChoices
@import dev.merlon.signin.OidcSettings
@import dev.merlon.signin.SignInSettingsService
@param dev.merlon.console.PageContext page
@param SignInSettingsService.SignInMethods methods
@param TeamChoices teams
!{OidcSettings oidc = methods.oidc();}
@template.console.settings.part.frame(page = page, title = "Sign-in",
    summary = "How people prove who they are.", content = @`
  @template.console.settings.part.section(title = "Single sign-on", isFlush = oidc == null,
      actions = @`@template.console.settings.part.addButton(page = page, url = "/app/settings/sign-in/provider", label = oidc == null ? "Set up" : "Edit", style = oidc == null ? "primary" : "")`, content = @`
    @if(oidc == null)
      @template.console.component.empty(page = page, icon = "key", title = "No provider is set up", content = @`
        Let people sign in through any OpenID Connect provider, and give them roles and teams by their groups there.
      `)
    @else
      <dl class="facts">
        <dt>Name</dt><dd>${oidc.name()}</dd>
        <dt>Issuer</dt><dd>${oidc.issuer()}</dd>
        <dt>Client ID</dt><dd>${oidc.clientId()}</dd>
        <dt>Scopes</dt><dd>${String.join(" ", oidc.scopes())}</dd>
        <dt>Groups claim</dt><dd>${oidc.groupsClaim()}</dd>
        <dt>Default role</dt><dd>${oidc.defaultRole() == null ? "None" : Display.label(oidc.defaultRole())}</dd>
      </dl>
    @endif
  `)
  @if(oidc != null)@template.console.settings.signIn.groups(page = page, groups = oidc.groups(), teams = teams)@endif
  @template.console.settings.part.section(title = "Passwords", isFlush = false,
      actions = @`<span class="badge ${methods.passwordsEnabled() ? "success" : ""}">${methods.passwordsEnabled() ? "On" : "Off"}</span>`, content = @`
    @if(!methods.passwordsEnabled())
      <p>Everyone signs in through ${oidc.name()}.</p>
      @template.console.settings.part.action(page = page, url = "/app/settings/sign-in/passwords/on", label = "Turn passwords on", isDangerous = false,
          explanation = "People who had a password can then use it again.")
    @else
      <p>People can sign in with their email address and a password. Passwords can be turned off once an admin has used single sign-on.</p>
      @if(oidc != null)
        @template.console.settings.part.action(page = page, url = "/app/settings/sign-in/passwords/off", label = "Turn passwords off",
            explanation = "This signs out everyone who used a password, and ends open invitations.")
      @endif
    @endif
  `)
`)
