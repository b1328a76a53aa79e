@import dev.merlon.console.Option
@import dev.merlon.console.PageContext
@import dev.merlon.console.repositories.PullRequestView
@import dev.merlon.console.repositories.RepositoryLinks
@import dev.merlon.findings.streams.LastScan
@import dev.merlon.identity.AccessScope
@import dev.merlon.infra.paging.Page
@import dev.merlon.pullrequests.CheckSummary
@import dev.merlon.pullrequests.PullRequestVerdict
@param PageContext page
@param PullRequestView view
@param Page<LastScan> scans
@param AccessScope withImports
!{PullRequestVerdict verdict = view.verdict();}
!{CheckSummary summary = verdict.summary();}
@template.console.layout.shell(page = page, title = "Pull request #" + view.number(), width = "narrow",
    parent = new Option(RepositoryLinks.of(view.repository().id()) + "/pull-requests", view.repository().name()), summary = @`
  @template.console.repositories.pullRequestState(state = verdict.state())
  ${switch (verdict.state()) {
    case BLOCKED -> "Fix what is below and push, or allowlist it. Either updates this page.";
    case WAITING -> "Nothing blocks it so far, but a tool has not scanned the latest commit yet.";
    case PASSED -> "Nothing in its last scans blocks it.";
    case EXPIRED -> "It has not been scanned for 30 days. Run its checks again to see what blocks it.";
  }}
`, actions = @`<a class="button" href="${view.addedFindingsUrl()}">All that it adds</a>`, content = @`
  @if(verdict.hostError() != null)
    <p class="alert warning">The status on ${view.repository().platform().toString()} is missing or out of date: ${verdict.hostError()}</p>
  @endif
  @if(summary != null)
    @for(String problem : summary.problems())
      <p class="alert danger"><strong>${problem}</strong> That blocks the pull request by itself. Read the job's log, and run it again.</p>
    @endfor
    @if(verdict.isBlockedByOthers())
      <p class="alert danger">Findings in files that other teams own block it, and you may not see those. Ask those teams or your security team.</p>
    @endif
    @if(summary.blocking().count() > 0)
      @template.console.repositories.blockingFindings(page = page, view = view, section = summary.blocking())
    @endif
    @template.console.repositories.pullRequestSection(section = summary.others(), pullRequest = view.number(), heading = "Added, but not blocking")
    @template.console.repositories.pullRequestSection(section = summary.fixed(), pullRequest = null, heading = "Fixed once it is merged")
  @endif
  @if(!scans.items().isEmpty())
    <section class="card flush" aria-labelledby="scans">
      <header class="card-header"><h2 id="scans">Last scans</h2></header>
      @template.console.repositories.scanTable(page = page, scans = scans, withImports = withImports)
    </section>
  @endif
`)
