@import dev.merlon.console.Display
@import dev.merlon.console.PageContext
@import dev.merlon.console.repositories.PullRequestView
@import dev.merlon.pullrequests.PullRequestVerdict
@import dev.merlon.pullrequests.ScannedPullRequest
@import java.util.List
@param PageContext page
@param List<ScannedPullRequest> pullRequests
@param boolean namesRepository
<table class="table">
  <thead><tr><th>Pull request</th><th>Status</th><th class="wide-only">Last scan</th></tr></thead>
  <tbody id="pull-requests">
    @for(ScannedPullRequest pull : pullRequests)
      <tr>
        <td>
          <a href="${pull.pagePath()}">${namesRepository ? pull.repositoryName() + " " : ""}#${pull.number()}</a>
          <span class="detail">${pull.branch()}</span>
        </td>
        <td>
          @template.console.repositories.pullRequestState(state = pull.state())
          @if(pull.blocking().count() > 0)
            by @template.console.component.count(text = Display.count(pull.blocking().count(), "finding"),
                url = PullRequestView.urlOf(pull.blocking(), pull.number()))
            <span class="detail">${pull.blocking().worst().get(0).title()}</span>
          @elseif(!pull.problems().isEmpty())
            <span class="detail">${pull.problems().get(0)}</span>
          @elseif(pull.state() == PullRequestVerdict.State.BLOCKED)
            <span class="detail">By findings that other teams own</span>
          @endif
        </td>
        <td class="wide-only muted">@template.console.component.time(page = page, time = pull.scannedAt())</td>
      </tr>
    @endfor
  </tbody>
</table>
