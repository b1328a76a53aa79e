@import dev.merlon.console.Option
@import dev.merlon.console.PageContext
@import dev.merlon.identity.PersonalToken
@import dev.merlon.identity.Role
@import dev.merlon.signin.PasswordHasher
@import java.util.List
@param PageContext page
@param List<String> teams
@param boolean hasPassword
@param List<PersonalToken> tokens
!{Role role = page.user().role();}
@template.console.layout.shell(page = page, title = "Your account", width = "narrow", content = @`
  <section class="card stack" aria-labelledby="profile">
    <h2 id="profile">Profile</h2>
    <dl class="facts">
      <dt>Name</dt>
      <dd>${page.user().name()}</dd>
      <dt>Email</dt>
      <dd>${page.user().email()}</dd>
      <dt>Role</dt>
      <dd>
        <span id="role" class="badge accent">${role.toString()}</span>
        <span class="muted">${role == Role.ADMIN ? "Can do everything"
            : role == Role.SECURITY ? "Reads and triages everything, and approves exceptions"
            : role == Role.DEVELOPER ? "Reads and triages what your teams own"
            : "Reads everything, and changes nothing"}</span>
      </dd>
      <dt>Teams</dt>
      <dd id="teams">
        @for(String team : teams)
          <span class="badge">${team}</span>
        @else
          <span class="muted">${role.isLimitedToTeams() ? "None yet, so you see no findings. Ask an admin to add you to one" : "None"}</span>
        @endfor
      </dd>
    </dl>
  </section>

  <section class="card stack" aria-labelledby="tokens">
    <header>
      <h2 id="tokens">Personal tokens</h2>
      <p class="muted">A token acts as you in <a href="/swagger-ui.html">the API</a> and the command-line client.</p>
    </header>
    @if(!tokens.isEmpty())
      <table class="table">
        <thead>
          <tr><th>Name</th><th class="wide-only">Last used</th><th>Expires</th><th><span class="visually-hidden">Actions</span></th></tr>
        </thead>
        <tbody>
          @for(PersonalToken token : tokens)
            <tr>
              <td>${token.name()}</td>
              <td class="muted wide-only">@template.console.component.time(page = page, time = token.lastUsedAt())</td>
              <td class="muted">@template.console.component.time(page = page, time = token.expiresAt())</td>
              <td class="actions">
                @template.console.component.postButton(action = "/app/account/tokens/" + token.id() + "/revoke",
                    label = "Revoke", describedAs = "Revoke " + token.name(), style = "small danger")
              </td>
            </tr>
          @endfor
        </tbody>
      </table>
    @endif
    @template.console.component.form(action = "/app/account/tokens", submit = "Create token", layout = "inline-form", content = @`
      @template.console.component.field(name = "name", label = "Token name", isRequired = true)
      @template.console.component.select(name = "days", label = "Expires", options = List.of(new Option("30", "In 30 days"),
          new Option("90", "In 90 days"), new Option("365", "In 365 days"), new Option("never", "Never")))
    `)
  </section>

  @if(hasPassword)
    <section class="card stack" aria-labelledby="password-heading">
      <h2 id="password-heading">Password</h2>
      @template.console.component.form(action = "/app/account/password", submit = "Change password", layout = "stack narrow", content = @`
        <input type="email" autocomplete="username" value="${page.user().email()}" readonly hidden>
        @template.console.component.field(name = "currentPassword", label = "Current password", type = "password",
            autocomplete = "current-password", isRequired = true)
        @template.console.component.field(name = "password", label = "New password", type = "password", autocomplete = "new-password",
            isRequired = true, hint = "At least " + PasswordHasher.MIN_LENGTH + " characters. A few words work well.")
      `)
    </section>
  @endif
`)
