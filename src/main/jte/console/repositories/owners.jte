@import dev.merlon.catalog.owners.Team
@import dev.merlon.console.PageContext
@import dev.merlon.console.repositories.RepositoryRow
@param PageContext page
@param RepositoryRow row
@for(Team team : row.teams().stream().limit(3).toList())
  <span class="badge">${team.name()}</span>
@else
  @if(!page.isLimited())<span class="muted">No team</span>@endif
@endfor
@if(row.teams().size() > 3)<span class="muted small-text">and ${row.teams().size() - 3} more</span>@endif
