@import dev.merlon.catalog.owners.Team
@import dev.merlon.console.settings.IntegrationView
@import dev.merlon.console.settings.TicketRouting
@import java.util.List
@param IntegrationView tracker
@param List<Team> teams
@template.console.settings.part.section(title = "Ticket routing", summary = "A ticket goes to the project of the team that owns the finding. Set that on the team's page.", content = @`
  <table class="table">
    <thead><tr><th>Owner</th><th>${tracker.provider().label()} project</th></tr></thead>
    <tbody>
      @for(Team team : teams)
        !{String project = TicketRouting.of(team).projectIn(tracker.provider());}
        @if(!project.isEmpty())<tr><td><a href="/app/settings/teams/${team.id().toString()}">${team.name()}</a></td><td>${project}</td></tr>@endif
      @endfor
      <tr>
        <td><a href="/app/settings/teams">Any other team</a>, or none</td>
        <td>@if(tracker.options().project() == null)<span class="muted">No default, so each ticket must name one</span>@else${tracker.options().project()}@endif</td>
      </tr>
    </tbody>
  </table>
`)
