@import dev.merlon.console.*
@import dev.merlon.console.findings.MinePageController.MySection
@import dev.merlon.findings.exceptions.ExceptionRequest
@import dev.merlon.findings.exceptions.ExceptionStatus
@param PageContext page
@param MySection assigned
@param java.util.List<ExceptionRequest> requests
@param java.util.List<dev.merlon.pullrequests.ScannedPullRequest> blocked
@param MySection ofTeams = null
@param MySection overdue = null
@param MySection withFix = null
@template.console.layout.shell(page = page, title = "Mine", assets = java.util.List.of("findings.css"), content = @`
  @if(ofTeams != null)
    <div class="stats">
      @template.console.component.stat(label = "Assigned to you", value = Display.number(assigned.total()), url = assigned.link().url())
      @template.console.component.stat(label = "Open in your teams", value = Display.number(ofTeams.total()), url = ofTeams.link().url())
      @template.console.component.stat(label = "Overdue", value = Display.number(overdue.total()), url = overdue.link().url())
      @template.console.component.stat(label = "Fix available", value = Display.number(withFix.total()), url = withFix.link().url())
    </div>
  @elseif(page.isLimited())
    <p class="alert warning">You are in no team yet, so you see no findings. Ask an admin to add you to one.</p>
  @endif
  @template.console.repositories.blockedPullRequests(page = page, pullRequests = blocked)
  @template.console.findings.mineSection(page = page, title = "Assigned to you", section = assigned,
      ifEmpty = "Nothing is assigned to you. To take a finding, open it and choose Assign.")
  @if(ofTeams != null)
    @template.console.findings.mineSection(page = page, title = "Most urgent in your teams", section = ofTeams, ifEmpty = "Your teams have no open findings.")
  @endif
  @if(!requests.isEmpty())
    <section class="card flush">
      <header class="card-header"><h2>Your latest requests for exceptions</h2></header>
      <table class="table">
        <thead><tr><th>Reason</th><th class="wide-only">Asked</th><th>Status</th></tr></thead>
        <tbody>
          @for(ExceptionRequest request : requests)
            <tr>
              <td>
                <a href="/app/exceptions/${request.id().toString()}">${request.reason() == null ? "Lower severity or priority" : org.apache.commons.lang3.StringUtils.abbreviate(request.reason(), 120)}</a>
                <span class="detail">${Display.count(request.counts().findings(), "finding")}</span>
              </td>
              <td class="muted wide-only">@template.console.component.time(page = page, time = request.createdAt())</td>
              <td><span class="badge ${request.status() == ExceptionStatus.APPROVED ? "success" : request.status() == ExceptionStatus.PENDING ? "warning" : ""}">${Display.label(request.status())}</span></td>
            </tr>
          @endfor
        </tbody>
      </table>
    </section>
  @endif
`)
