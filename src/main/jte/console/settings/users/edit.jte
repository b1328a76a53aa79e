@import dev.merlon.console.settings.SettingsText
@import dev.merlon.console.settings.TeamChoices
@import dev.merlon.identity.Permission
@import dev.merlon.identity.PersonalToken
@import dev.merlon.identity.User
@import java.util.List
@param dev.merlon.console.PageContext page
@param User user
@param TeamChoices teams
@param List<PersonalToken> tokens
@param boolean usesPasswords
!{String url = "/app/settings/users/" + user.id();}
@template.console.component.drawer(title = user.name(), content = @`
  @template.console.settings.part.editor(page = page, action = url, edits = user, content = @`
    @template.console.component.field(name = "name", label = "Name", value = user.name(), isRequired = true)
    @template.console.component.field(name = "email", label = "Email", value = user.email(), isRequired = true)
    @template.console.component.select(name = "role", label = "Role", options = SettingsText.roles(), value = user.role())
    @template.console.settings.part.teamChoices(teams = teams, stored = user.teamIds(), hint = "A developer sees only what these teams own.")
  `)
  @if(!tokens.isEmpty())
    <table class="table">
      <thead><tr><th>Personal token</th><th>Last used</th><th>Expires</th><th><span class="visually-hidden">Actions</span></th></tr></thead>
      <tbody>
        @for(PersonalToken token : tokens)
          <tr>
            <td>${token.name()}<span class="detail">${SettingsText.permissions(token.scopes())}</span></td>
            <td class="muted">@template.console.component.time(page = page, time = token.lastUsedAt())</td>
            <td class="muted">@template.console.component.time(page = page, time = token.expiresAt())</td>
            <td class="actions">
              @if(page.may(Permission.ADMIN))
                @template.console.component.postButton(action = url + "/tokens/" + token.id() + "/revoke", label = "Revoke", style = "small danger",
                    describedAs = "Revoke " + token.name(), confirm = "Revoke this token? Whatever uses it stops working.")
              @endif
            </td>
          </tr>
        @endfor
      </tbody>
    </table>
  @endif
  @if(!user.active())
    @template.console.settings.part.action(page = page, url = url + "/activate", label = "Activate", isDangerous = false,
        explanation = "This user is deactivated, and cannot sign in.")
  @else
    @if(usesPasswords)
      @template.console.settings.part.action(page = page, url = url + "/reset", label = "Create link", isDangerous = false,
          explanation = "For a forgotten password or a lost invitation. It replaces their earlier links.")
    @endif
    @template.console.settings.part.action(page = page, url = url + "/deactivate", label = "Deactivate",
        explanation = "This signs them out, and revokes their tokens. Their decisions stay.")
  @endif
`)
