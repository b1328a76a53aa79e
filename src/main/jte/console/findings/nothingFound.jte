@import dev.merlon.console.findings.*
@import dev.merlon.identity.Permission
@param dev.merlon.console.PageContext page
@param FindingsFilter filter
@param FindingList list
@if(filter.hasFilters())
  @template.console.component.empty(page = page, icon = "search", title = "No findings match", content = @`
    <p>Try fewer filters or other words. Unless a filter says otherwise, the list has the open findings of default branches.</p>
    <p class="row">
      <a class="button" href="/app/findings">Clear the filter</a>
      <a class="button" href="${filter.link().withAll("status", java.util.List.of("open", "resolved")).with("branchScope", "all").url()}">Search everywhere</a>
    </p>
  `)
@elseif(!list.statuses().isEmpty())
  @template.console.component.empty(page = page, icon = "check-circle", title = "Nothing is open", content = @`
    <p>Every finding on a default branch has been fixed or decided.</p>
  `)
@else
  @template.console.component.empty(page = page, icon = "shield", title = "No findings yet", content = @`
    @if(page.may(Permission.IMPORT))
      <p>Send a scanner's report, or look around with sample data.</p>
      <a class="button primary" href="/app/start">Add findings</a>
    @else
      <p>${page.isLimited() ? "Findings appear here when a scan reports something that your teams own." : "Findings appear here when CI sends a scanner's report. An admin can set that up."}</p>
    @endif
  `)
@endif
