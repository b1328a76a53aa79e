@import dev.merlon.identity.Permission
@param dev.merlon.console.PageContext page
@param boolean isNarrowed
<div class="card flush">
  @template.console.component.empty(page = page, icon = "chart", title = "No findings to report on", content = @`
    @if(isNarrowed)
      <p>Nothing that matches these filters is open, or was found or fixed in this period.</p>
      <a class="button" href="${page.link().without("team", "repository").url()}">Clear the filters</a>
    @elseif(page.may(Permission.IMPORT))
      <p>The backlog, fixes and due dates appear here once a scan of a default branch has findings.</p>
      <a class="button primary" href="/app/start">Add findings</a>
    @elseif(page.isLimited())
      <p>Your teams own no findings on a default branch. If you expect some, ask an admin to check your teams.</p>
    @else
      <p>The backlog, fixes and due dates appear here once a scan of a default branch has findings. An admin can add a report or connect CI.</p>
    @endif
  `)
</div>
