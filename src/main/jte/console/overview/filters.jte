@param dev.merlon.console.PageContext page
@param dev.merlon.console.overview.OverviewFilters filters
@param String period
<form class="filter-bar overview-filters" action="/app/overview" aria-label="Filters">
  @template.console.component.select(name = "period", label = "Period", options = filters.periods(), value = period)
  @if(!filters.teams().isEmpty())
    @template.console.component.select(name = "team", label = "Team", options = filters.teams(),
        none = page.isLimited() ? "Your teams" : "All teams", value = filters.team() == null ? null : filters.team().slug())
  @endif
  @if(filters.repositories() == null)
    @template.console.component.field(name = "repository", label = "Repository", type = "search", placeholder = "Repository's name",
        value = filters.repository())
  @elseif(!filters.repositories().isEmpty())
    @template.console.component.select(name = "repository", label = "Repository", options = filters.repositories(),
        none = "All repositories", value = filters.repository())
  @endif
  <button class="visually-hidden" tabindex="-1">Apply</button>
</form>
