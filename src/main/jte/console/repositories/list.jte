@import dev.merlon.console.Option
@import dev.merlon.console.PageContext
@import dev.merlon.console.repositories.RepositoryRow
@import dev.merlon.identity.Permission
@import dev.merlon.infra.paging.Page
@import java.util.List
@param PageContext page
@param Page<RepositoryRow> rows
@param List<Option> teams
@template.console.repositories.listFrame(page = page, tab = 0, content = @`
  @template.console.component.filterBar(page = page, label = "Find a repository", content = @`
    @if(!teams.isEmpty())
      @template.console.component.select(name = "teamIds", label = "Team", none = "All teams", options = teams, value = page.link().value("teamIds"))
    @endif
    @template.console.component.checkbox(name = "archived", label = "Archived", isChecked = !page.link().value("archived").isEmpty())
  `)
  <section class="card flush" aria-label="Repositories">
    @if(!rows.items().isEmpty())
      <table class="table">
        <thead>
          <tr>
            <th>Repository</th><th class="wide-only">Owners</th><th class="wide-only">Last scan</th>
            <th class="number">Critical</th><th class="number">High</th><th class="number">All open</th>
          </tr>
        </thead>
        <tbody id="rows">
          @for(RepositoryRow row : rows.items())
            @template.console.repositories.listRow(page = page, row = row)
          @endfor
        </tbody>
      </table>
      @template.console.component.more(page = page, nextToken = rows.nextToken(), list = "rows")
    @elseif(!page.link().parameters().isEmpty())
      @template.console.component.empty(page = page, icon = "search", title = "No repository matches", content = @`
        <a href="/app/repositories">Show all repositories</a>
      `)
    @else
      @template.console.component.empty(page = page, icon = "branch", title = "No repositories yet", content = @`
        <p>${page.isLimited() ? "Your teams own nothing in any repository. An admin can assign one to your team."
            : "A repository appears here with its first report."}</p>
        @if(page.may(Permission.IMPORT))<a class="button primary" href="/app/start">Add findings</a>@endif
      `)
    @endif
  </section>
`)
