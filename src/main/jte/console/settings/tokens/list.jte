@import dev.merlon.console.settings.RepositoryChoices
@import dev.merlon.console.settings.SettingsText
@import dev.merlon.console.settings.TeamChoices
@import dev.merlon.identity.Permission
@import dev.merlon.identity.ServiceAccount
@import dev.merlon.infra.paging.Page
@param dev.merlon.console.PageContext page
@param Page<ServiceAccount> accounts
@param TeamChoices teams
@param RepositoryChoices repositories
@template.console.settings.part.frame(page = page, title = "Tokens",
    summary = "Service accounts for CI jobs and other programs. Each person has tokens of their own on their account page.",
    actions = @`@template.console.settings.part.addButton(page = page, url = "/app/settings/tokens/new", label = "Create a token")`, content = @`
  <div class="card flush">
    @if(accounts.items().isEmpty())
      @template.console.component.empty(page = page, icon = "key", title = "No tokens", content = @`Create one for each CI job that imports reports.`)
    @else
      <table class="table">
        <thead><tr><th>Token</th><th class="wide-only">Last used</th><th>Expires</th><th><span class="visually-hidden">Actions</span></th></tr></thead>
        <tbody id="tokens">
          @for(ServiceAccount account : accounts.items())
            !{ServiceAccount.AccountSettings settings = account.settings();}
            <tr>
              <td>
                <strong>${settings.name()}</strong>
                @if(!settings.platform().equals("Merlon"))<span class="badge">${settings.platform()}</span>@endif
                <span class="detail">${SettingsText.permissions(settings.scopes())}</span>
                @if(settings.repositoryIds() != null)<span class="detail">Only in ${repositories.describe(settings.repositoryIds())}</span>@endif
                @if(settings.teamIds() != null)<span class="detail">Only for ${teams.namesOf(settings.teamIds())}</span>@endif
              </td>
              <td class="muted one-line wide-only">@template.console.component.time(page = page, time = account.lastUsedAt())</td>
              <td class="muted one-line">
                @if(settings.expiresAt() != null && settings.expiresAt().isBefore(page.now()))
                  <span class="badge warning">Expired</span>
                @else
                  @template.console.component.time(page = page, time = settings.expiresAt())
                @endif
              </td>
              <td class="actions">
                @if(page.may(Permission.ADMIN))
                  @template.console.component.postButton(action = "/app/settings/tokens/" + account.id() + "/revoke", label = "Revoke", style = "small danger",
                      describedAs = "Revoke " + settings.name(), confirm = "Revoke this token? Whatever uses it stops working.")
                @endif
              </td>
            </tr>
          @endfor
        </tbody>
      </table>
      @template.console.component.more(page = page, nextToken = accounts.nextToken(), list = "tokens")
    @endif
  </div>
`)
