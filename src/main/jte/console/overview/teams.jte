@import dev.merlon.identity.Permission
@param dev.merlon.console.PageContext page
@param dev.merlon.console.overview.OverviewView view
!{boolean isAdmin = page.may(Permission.ADMIN); boolean lacksSla = view.total().open().count() > 0 && !view.total().figures().hasDueDates();}
<section class="card flush overview-teams" aria-labelledby="teams">
  <header class="card-header">
    <h2 id="teams">SLA by team</h2>
    @if(view.teams().size() > 1)<span class="muted small-text">Most overdue first</span>@endif
  </header>
  @if(!view.teams().isEmpty())
    <table class="table">
      <thead>
        <tr>
          <th>Team</th><th class="number">Overdue<span class="wide-only"> now</span></th><th class="number">Open<span class="wide-only"> now</span></th>
          <th class="number wide-only">New</th><th class="number wide-only">Fixed</th><th class="number wide-only">Fixed late</th>
          <th class="number">Within SLA</th>
        </tr>
      </thead>
      <tbody>
        @for(var team : view.teams())
          <tr>
            <th scope="row">${team.name()}</th>
            @template.console.overview.countCell(value = team.overdue(), isWarning = true)
            @template.console.overview.countCell(value = team.open())
            @template.console.overview.countCell(value = team.firstSeen(), isWideOnly = true)
            @template.console.overview.countCell(value = team.fixed(), isWideOnly = true)
            @template.console.overview.countCell(value = team.fixedLate(), isWideOnly = true)
            <td class="number">
              @if(team.figures().percentInTime() != null)<progress class="wide-only" max="100" value="${team.figures().percentInTime()}" aria-hidden="true"></progress>@endif<span class="overview-share">${team.shareInTime()}</span>
            </td>
          </tr>
        @endfor
      </tbody>
    </table>
  @endif
  @if(view.counts().hasUnowned() || view.teams().isEmpty() || lacksSla)
    <p class="overview-note">
      @if(view.counts().hasUnowned() || view.teams().isEmpty())
        ${view.teams().isEmpty() ? "No team owns these findings." : "Some open findings belong to no team."}
        @if(isAdmin)<a class="no-print" href="/app/settings/teams">Set up teams</a><span class="no-print">.</span>@endif
      @endif
      @if(lacksSla)
        No SLA gives these findings a due date.
        @if(isAdmin)<a class="no-print" href="/app/settings/slas">Set SLAs</a><span class="no-print">.</span>@endif
      @endif
    </p>
  @endif
</section>
