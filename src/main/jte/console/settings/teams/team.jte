@import dev.merlon.catalog.owners.Team
@import dev.merlon.console.Display
@import dev.merlon.console.Link
@import dev.merlon.console.Option
@import dev.merlon.console.settings.IntegrationView
@import dev.merlon.console.settings.RepositoryChoices
@import dev.merlon.console.settings.TicketRouting
@import dev.merlon.integrations.Provider
@import java.util.List
@param dev.merlon.console.PageContext page
@param Team team
@param int members
@param int ownedIn
@param RepositoryChoices repositories
@param List<Provider> trackers
!{String url = "/app/settings/teams/" + team.id();}
!{TicketRouting routing = TicketRouting.of(team);}
!{List<Provider> shown = TicketRouting.TRACKERS.stream().filter(each -> trackers.contains(each) || !routing.projectIn(each).isEmpty()).toList();}
@template.console.settings.part.frame(page = page, title = team.name(), parent = new Option("/app/settings/teams", "Teams"), content = @`
  <p>
    It has <a href="${Link.to("/app/settings/users").with("teamIds", team.id()).with("status", "active").url()}">${Display.count(members, "user")}</a>,
    and owns code in ${Display.count(ownedIn, "repository")}. <a href="${Link.FINDINGS.with("teamIds", team.id()).url()}">See its findings</a>.
  </p>
  @template.console.settings.teams.rules(page = page, url = url, rules = team.codeOwnerships(), repositories = repositories)
  @template.console.settings.part.section(title = "Details", isFlush = false, content = @`@template.console.settings.teams.details(page = page, url = url, team = team)`)
  @template.console.settings.part.section(title = "Tickets", summary = "The team's own project in each tracker. Without one, tickets go to the tracker's default project.", isFlush = false, content = @`
    @if(shown.isEmpty())
      <p class="muted">No tracker is connected. Connect one under <a href="/app/settings/integrations">Integrations</a>.</p>
    @else
      @template.console.settings.part.editor(page = page, action = url + "/tickets", submit = "Save projects", edits = routing, content = @`
        @for(Provider tracker : shown)
          @template.console.component.field(name = tracker.toString(), label = tracker.label() + " project", value = routing.projectIn(tracker),
              hint = IntegrationView.projectHint(tracker))
        @endfor
      `)
    @endif
  `)
  @template.console.settings.part.action(page = page, url = url + "/delete", label = "Delete team", explanation = "Its developers then no longer see what it owned. The findings stay.")
`)
