@import dev.merlon.catalog.Repository
@import dev.merlon.console.PageContext
@import dev.merlon.infra.paging.Page
@import dev.merlon.pullrequests.ScannedPullRequest
@param PageContext page
@param Repository repository
@param Page<ScannedPullRequest> pullRequests
@template.console.repositories.frame(page = page, repository = repository, tab = 1, content = @`
  <section class="card flush" aria-label="Pull requests">
    @if(pullRequests.items().isEmpty())
      @template.console.component.empty(page = page, icon = "branch", title = "No pull request was scanned in the last 30 days", content = @`
        <p>Run your scanners on pull requests too. The command-line client names the pull request by itself.</p>
      `)
    @else
      @template.console.repositories.pullRequestTable(page = page, pullRequests = pullRequests.items(), namesRepository = false)
      @template.console.component.more(page = page, nextToken = pullRequests.nextToken(), list = "pull-requests")
    @endif
  </section>
`)
