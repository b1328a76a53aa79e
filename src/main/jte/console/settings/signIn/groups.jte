@import dev.merlon.console.Display
@import dev.merlon.console.settings.ListEntries
@import dev.merlon.console.settings.TeamChoices
@import dev.merlon.signin.OidcSettings
@import java.util.List
@param dev.merlon.console.PageContext page
@param List<OidcSettings.GroupMapping> groups
@param TeamChoices teams
@template.console.settings.part.section(title = "Groups", summary = "At each sign-in, a person gets the roles and teams of their groups, in place of those set under Users.",
    actions = @`@template.console.settings.part.addButton(page = page, url = "/app/settings/sign-in/groups/new", label = "Map a group", style = "small")`, content = @`
  @if(groups.isEmpty())
    @template.console.component.empty(page = page, icon = "person", title = "No group is mapped", content = @`Until you map one, roles and teams are set under Users.`)
  @else
    <table class="table">
      <thead><tr><th>Group</th><th>Role</th><th>Teams</th><th><span class="visually-hidden">Actions</span></th></tr></thead>
      <tbody>
        @for(OidcSettings.GroupMapping group : groups)
          <tr>
            <td>${group.group()}</td>
            <td class="one-line">${group.role() == null ? "" : Display.label(group.role())}</td>
            <td class="muted">${teams.namesOf(group.teamIds())}</td>
            <td class="actions">@template.console.settings.part.editButton(page = page, url = "/app/settings/sign-in/groups/" + ListEntries.keyOf(group), name = group.group())</td>
          </tr>
        @endfor
      </tbody>
    </table>
  @endif
`)
