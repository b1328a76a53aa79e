@import dev.merlon.console.Display
@import dev.merlon.console.PageContext
@import dev.merlon.console.exceptions.ExceptionView
@import dev.merlon.findings.exceptions.ExceptionRequest
@import dev.merlon.findings.exceptions.FindingLabel
@import dev.merlon.identity.Permission
@import dev.merlon.infra.paging.Page
@import java.util.Map
@import java.util.UUID
@param PageContext page
@param String tab
@param Page<ExceptionRequest> requests
@param Map<UUID, FindingLabel> firstFindings
@template.console.exceptions.frame(page = page, tab = tab, content = @`
  <section class="card flush" aria-label="Requests">
    @if(requests.items().isEmpty())
      @template.console.component.empty(page = page, icon = "check-circle", title = tab.equals("waiting") ? "No request is waiting" : "No requests yet", content = @`
        <p>Where the policy requires approval, a developer's allowlist, lower rating or later due date becomes a request here.</p>
        @if(page.may(Permission.ADMIN))
          <a class="button" href="/app/settings/policy">Set the policy</a>
        @else
          <a class="button" href="/app/findings">Go to findings</a>
        @endif
      `)
    @else
      <table class="table">
        <thead>
          <tr><th>Request</th><th>Severity</th><th class="wide-only">Asked by</th>@if(!tab.equals("waiting"))<th>Status</th>@endif</tr>
        </thead>
        <tbody id="rows">
          @for(ExceptionRequest request : requests.items())
            !{FindingLabel first = firstFindings.get(request.id());}
            <tr>
              <td>
                <a href="${ExceptionRequest.pagePath(request.id())}">
                  ${first == null || first.title() == null ? "A finding that is gone" : first.title()}
                  @if(request.counts().findings() > 1)and ${Display.number(request.counts().findings() - 1)} more@endif
                </a>
                <span class="detail">${Display.joined(ExceptionView.titleOf(request), first == null ? null : first.repository())}</span>
              </td>
              <td>@template.console.component.severity(severity = request.severity())</td>
              <td class="wide-only">${request.requestedBy().name()}<span class="detail">@template.console.component.time(page = page, time = request.createdAt())</span></td>
              @if(!tab.equals("waiting"))
                <td><span class="badge ${ExceptionView.toneOf(request.status())}">${Display.label(request.status())}</span></td>
              @endif
            </tr>
          @endfor
        </tbody>
      </table>
      @template.console.component.more(page = page, nextToken = requests.nextToken(), list = "rows")
    @endif
  </section>
`)
