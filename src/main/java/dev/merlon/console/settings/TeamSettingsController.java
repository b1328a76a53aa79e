package dev.merlon.console.settings;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.merlon.audit.AuditContext;
import dev.merlon.audit.Audited;
import dev.merlon.catalog.owners.Team;
import dev.merlon.catalog.owners.Team.CodeOwnership;
import dev.merlon.catalog.owners.TeamService;
import dev.merlon.catalog.owners.TeamSettings;
import dev.merlon.console.Form;
import dev.merlon.console.Pages;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.identity.UserDirectory;
import dev.merlon.infra.paging.Page;
import dev.merlon.integrations.Integration;
import dev.merlon.integrations.IntegrationService;
import dev.merlon.integrations.Provider;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.servlet.View;

/** Creates and changes teams, with the files that they own and the projects that get their tickets. */
@Controller
@RequestMapping(TeamSettingsController.PATH)
class TeamSettingsController {
    static final String PATH = "/app/settings/teams";

    private static final CodeOwnership NEW_RULE = new CodeOwnership(null, List.of(), null, null);

    private final TeamService teams;
    private final UserDirectory users;
    private final IntegrationService integrations;
    private final SettingsLookups lookups;
    private final Pages pages;

    TeamSettingsController(
            TeamService teams,
            UserDirectory users,
            IntegrationService integrations,
            SettingsLookups lookups,
            Pages pages) {
        this.teams = teams;
        this.users = users;
        this.integrations = integrations;
        this.lookups = lookups;
        this.pages = pages;
    }

    @GetMapping
    @Requires(Permission.AUDIT)
    View list(Form query) {
        Page<Team> found = teams.search(query.text("q"), lookups.page(query, "teams", query.text("q")));
        Multiset<UUID> members = HashMultiset.create();
        users.findActiveByTeams(found.map(Team::id).items()).forEach(user -> members.addAll(user.teamIds()));
        return pages.show("settings/teams/list", Map.of("teams", found, "members", members));
    }

    @GetMapping("/new")
    @Requires(Permission.ADMIN)
    View createForm() {
        return pages.show("settings/teams/create", Map.of());
    }

    @PostMapping
    @Requires(Permission.ADMIN)
    @Audited("create-team")
    View create(Form form, Caller caller) {
        return Pages.redirect(
                urlOf(teams.create(TeamForms.details(form), caller).team()), "The team has been created.");
    }

    @GetMapping("/{teamId}")
    @Requires(Permission.AUDIT)
    View details(@PathVariable String teamId) {
        Team team = teams.get(teamId);
        return pages.show(
                "settings/teams/team",
                Map.of(
                        "team",
                        team,
                        "members",
                        users.findActiveByTeams(List.of(team.id())).size(),
                        "ownedIn",
                        teams.repositoriesOf(team).size(),
                        "repositories",
                        lookups.repositories(),
                        "trackers",
                        integrations
                                .list(lookups.first(Provider.values().length))
                                .map(Integration::provider)
                                .items()));
    }

    @PostMapping("/{teamId}")
    @Requires(Permission.ADMIN)
    @Audited("change-team")
    View change(@PathVariable String teamId, Form form, Caller caller) {
        Team team = teams.get(teamId);
        form.requireUnchanged(TeamForms.detailsOf(team));
        return save(team, TeamForms.details(form), "The team has been saved.", caller);
    }

    @PostMapping("/{teamId}/delete")
    @Requires(Permission.ADMIN)
    @Audited("delete-team")
    View delete(@PathVariable String teamId, Caller caller) {
        teams.delete(teamId, AccessScope.EVERYTHING, caller);
        return Pages.redirect(PATH, "The team has been deleted.");
    }

    @GetMapping("/{teamId}/rules/{key}")
    @Requires(Permission.ADMIN)
    View ruleForm(@PathVariable String teamId, @PathVariable String key) {
        Team team = teams.get(teamId);
        return pages.show(
                "settings/teams/rule",
                Map.of(
                        "url",
                        urlOf(team) + "/rules/" + key,
                        "isNew",
                        key.equals(ListEntries.NEW),
                        "rule",
                        ListEntries.find(team.codeOwnerships(), key, NEW_RULE),
                        "repositories",
                        lookups.repositories()));
    }

    @PostMapping("/{teamId}/rules/{key}")
    @Requires(Permission.ADMIN)
    @Audited("change-team")
    View saveRule(@PathVariable String teamId, @PathVariable String key, Form form, Caller caller) {
        Team team = teams.get(teamId);
        CodeOwnership rule = TeamForms.ownership(
                form, ListEntries.find(team.codeOwnerships(), key, NEW_RULE), lookups.repositories());
        return save(
                team,
                TeamForms.ownerships(ListEntries.put(team.codeOwnerships(), key, rule)),
                "The rule has been saved.",
                caller);
    }

    @PostMapping("/{teamId}/rules/{key}/delete")
    @Requires(Permission.ADMIN)
    @Audited("change-team")
    View deleteRule(@PathVariable String teamId, @PathVariable String key, Caller caller) {
        Team team = teams.get(teamId);
        return save(
                team,
                TeamForms.ownerships(ListEntries.remove(team.codeOwnerships(), key)),
                "The rule has been deleted.",
                caller);
    }

    @PostMapping("/{teamId}/tickets")
    @Requires(Permission.ADMIN)
    @Audited("change-team")
    View saveRouting(@PathVariable String teamId, Form form, Caller caller) {
        Team team = teams.get(teamId);
        TicketRouting routing = TicketRouting.of(team);
        form.requireUnchanged(routing);
        return save(team, TeamForms.routing(routing.changedBy(form)), "The team's projects have been saved.", caller);
    }

    private View save(Team team, TeamSettings change, String notice, Caller caller) {
        teams.update(AuditContext.setTarget(team.id()).toString(), change, AccessScope.EVERYTHING, caller);
        return Pages.redirect(urlOf(team), notice);
    }

    private static String urlOf(Team team) {
        return PATH + "/" + team.id();
    }
}
