@import dev.merlon.console.PageContext
@import dev.merlon.pullrequests.ScannedPullRequest
@import java.util.List
@param PageContext page
@param List<ScannedPullRequest> pullRequests
<%-- A card for what PullRequestService.findBlocked returns. Without any, it is left out. --%>
@if(!pullRequests.isEmpty())
  <section class="card flush" aria-labelledby="blocked-pull-requests">
    <header class="card-header"><h2 id="blocked-pull-requests">Blocked pull requests</h2></header>
    @template.console.repositories.pullRequestTable(page = page, pullRequests = pullRequests, namesRepository = true)
  </section>
@endif
