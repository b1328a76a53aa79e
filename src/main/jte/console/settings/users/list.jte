@import dev.merlon.console.Display
@import dev.merlon.console.Option
@import dev.merlon.console.settings.TeamChoices
@import dev.merlon.identity.Role
@import dev.merlon.identity.User
@import dev.merlon.infra.paging.Page
@import java.util.List
@import java.util.Set
@import java.util.UUID
@param dev.merlon.console.PageContext page
@param Page<User> users
@param Set<UUID> registered
@param TeamChoices teams
@template.console.settings.part.frame(page = page, title = "Users",
    summary = "The people who can sign in, and what each may do.",
    actions = @`@template.console.settings.part.addButton(page = page, url = "/app/settings/users/new", label = "Invite a user")`, content = @`
  @template.console.component.filterBar(page = page, label = "Search by name or email", content = @`
    @template.console.component.select(name = "role", id = "role-filter", label = "Filter by role", none = "Any role",
        options = Option.of(Role.values()), value = page.link().value("role"))
    @template.console.component.select(name = "teamIds", label = "Filter by team", none = "Any team", options = teams.options(List.of()),
        value = page.link().value("teamIds"))
    @template.console.component.select(name = "status", label = "Filter by status", none = "Any status", value = page.link().value("status"),
        options = List.of(new Option("active", "Active"), new Option("deactivated", "Deactivated")))
  `)
  <div class="card flush">
    @if(users.items().isEmpty())
      @template.console.component.empty(page = page, icon = "person", title = "No user matches", content = @`<a href="/app/settings/users">Show all users</a>`)
    @else
      <table class="table">
        <thead><tr><th>User</th><th>Role</th><th class="wide-only">Teams</th><th><span class="visually-hidden">Actions</span></th></tr></thead>
        <tbody id="users">
          @for(User user : users.items())
            <tr>
              <td>
                <strong>${user.name()}</strong>
                @if(!user.active())<span class="badge">Deactivated</span>@elseif(!registered.contains(user.id()))<span class="badge warning">Invited</span>@endif
                @if(!user.name().equals(user.email()))<span class="detail">${user.email()}</span>@endif
              </td>
              <td class="one-line">${Display.label(user.role())}</td>
              <td class="muted wide-only">${user.teamIds().isEmpty() && user.role().isLimitedToTeams() ? "None, so they see no findings" : teams.namesOf(user.teamIds())}</td>
              <td class="actions">@template.console.settings.part.editButton(page = page, url = "/app/settings/users/" + user.id(), name = user.name(), hasMoreToRead = true)</td>
            </tr>
          @endfor
        </tbody>
      </table>
      @template.console.component.more(page = page, nextToken = users.nextToken(), list = "users")
    @endif
  </div>
`)
