@import com.google.common.collect.Multiset
@import dev.merlon.catalog.owners.Team
@import dev.merlon.console.Display
@import dev.merlon.infra.paging.Page
@import java.util.UUID
@param dev.merlon.console.PageContext page
@param Page<Team> teams
@param Multiset<UUID> members
@template.console.settings.part.frame(page = page, title = "Teams",
    summary = "A team owns findings through its repositories, its rules and CODEOWNERS. Its developers see only those.",
    actions = @`@template.console.settings.part.addButton(page = page, url = "/app/settings/teams/new", label = "Create a team")`, content = @`
  @template.console.component.filterBar(page = page, label = "Search teams")
  <div class="card flush">
    @if(teams.items().isEmpty() && page.link().value("q").isEmpty())
      @template.console.component.empty(page = page, icon = "person", title = "No teams yet", content = @`Create a team, say what it owns, and add its developers.`)
    @elseif(teams.items().isEmpty())
      @template.console.component.empty(page = page, icon = "search", title = "No team matches", content = @`<a href="/app/settings/teams">Show all teams</a>`)
    @else
      <table class="table">
        <thead><tr><th>Team</th><th class="number">Users</th><th class="number">Ownership rules</th></tr></thead>
        <tbody id="teams">
          @for(Team team : teams.items())
            <tr>
              <td><a href="/app/settings/teams/${team.id().toString()}">${team.name()}</a><span class="detail">${team.slug()}</span></td>
              <td class="number">${Display.number(members.count(team.id()))}</td>
              <td class="number">${Display.number(team.codeOwnerships().size())}</td>
            </tr>
          @endfor
        </tbody>
      </table>
      @template.console.component.more(page = page, nextToken = teams.nextToken(), list = "teams")
    @endif
  </div>
`)
