package dev.merlon.console.program;

import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.catalog.owners.Team;
import dev.merlon.catalog.owners.TeamService;
import dev.merlon.console.Form;
import dev.merlon.console.Option;
import dev.merlon.console.Pages;
import dev.merlon.findings.FindingStatus;
import dev.merlon.findings.query.Facet;
import dev.merlon.findings.query.FacetService;
import dev.merlon.findings.query.FindingOrder;
import dev.merlon.findings.query.FindingQuery;
import dev.merlon.findings.query.FindingService;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.infra.paging.PageRequest;
import dev.merlon.infra.paging.Pager;
import dev.merlon.program.campaigns.CampaignRecord;
import dev.merlon.program.campaigns.CampaignService;
import dev.merlon.program.campaigns.CampaignSettings;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.servlet.View;
import tools.jackson.databind.json.JsonMapper;

/** Lists, starts, follows and changes campaigns. */
@Controller
class CampaignPageController {
    private static final String PATH = CampaignView.PATH;
    private static final int PAGE_SIZE = 20;
    private static final int MAX_LISTED = 10;

    private final CampaignService campaigns;
    private final FindingService findings;
    private final FacetService facets;
    private final TeamService teams;
    private final AccessScopeResolver scopes;
    private final JsonMapper json;
    private final Pager pager;
    private final Pages pages;

    CampaignPageController(
            CampaignService campaigns,
            FindingService findings,
            FacetService facets,
            TeamService teams,
            AccessScopeResolver scopes,
            JsonMapper json,
            Pager pager,
            Pages pages) {
        this.campaigns = campaigns;
        this.findings = findings;
        this.facets = facets;
        this.teams = teams;
        this.scopes = scopes;
        this.json = json;
        this.pager = pager;
        this.pages = pages;
    }

    @GetMapping(PATH)
    @Requires(Permission.READ)
    View listPage(Form query, Caller caller) {
        PageRequest page = pager.request(query.page(PAGE_SIZE), List.of("campaigns"));
        return pages.show(
                "program/campaigns",
                Map.of(
                        "campaigns",
                        campaigns.page(null, caller, accessOf(caller), page).map(CampaignView::new)));
    }

    @GetMapping(PATH + "/{campaignId}")
    @Requires(Permission.READ)
    View campaignPage(@PathVariable String campaignId, Caller caller) {
        AccessScope access = accessOf(caller);
        CampaignRecord campaign = campaigns.get(campaignId, caller, access);
        FindingQuery open = FindingQuery.ALL
                .with(FindingQuery.CAMPAIGN_ID, campaign.id().toString())
                .with(FindingQuery.STATUSES, List.of(FindingStatus.OPEN));
        List<Team> visibleTeams = teams.findWithinLimit(access);
        Set<String> teamIds =
                visibleTeams.stream().map(team -> team.id().toString()).collect(Collectors.toSet());
        return pages.show(
                "program/campaign",
                Map.of(
                        "view",
                        new CampaignView(campaign),
                        "teams",
                        visibleTeams,
                        "byTeam",
                        facets.count(Facet.TEAM, open, access, Pager.MAX_PAGE_SIZE).stream()
                                .filter(team -> teamIds.contains(team.value()))
                                .limit(MAX_LISTED)
                                .toList(),
                        "mostUrgent",
                        findings.first(open, access, FindingOrder.MOST_URGENT_FIRST, MAX_LISTED)));
    }

    @GetMapping(PATH + "/new")
    @Requires(Permission.TRIAGE)
    View newDrawer(Caller caller) {
        caller.requireWholeTenant("start a campaign");
        return pages.show(
                "program/newCampaign",
                Map.of(
                        "teams",
                        teams.findWithinLimit(accessOf(caller)).stream()
                                .map(team -> new Option(team.id().toString(), team.name()))
                                .toList()));
    }

    @PostMapping(PATH)
    @Requires(Permission.TRIAGE)
    View create(Form form, Caller caller) {
        caller.requireWholeTenant("start a campaign");
        CampaignSettings settings = json.convertValue(CampaignForm.readWithCriteria(form), CampaignSettings.class);
        return Pages.redirect(
                PATH + "/"
                        + campaigns
                                .create(settings, ScopeParameters.NONE, accessOf(caller))
                                .campaignId(),
                "The campaign has been started.");
    }

    @GetMapping(PATH + "/{campaignId}/edit")
    @Requires(Permission.TRIAGE)
    View editDrawer(@PathVariable String campaignId, Caller caller) {
        caller.requireWholeTenant("change a campaign");
        return pages.show(
                "program/editCampaign",
                Map.of("view", new CampaignView(campaigns.get(campaignId, caller, accessOf(caller)))));
    }

    @PostMapping(PATH + "/{campaignId}")
    @Requires(Permission.TRIAGE)
    View change(@PathVariable String campaignId, Form form, Caller caller) {
        caller.requireWholeTenant("change a campaign");
        CampaignRecord stored = campaigns.get(campaignId, caller, accessOf(caller));
        form.requireUnchanged(stored.updatedAt());
        campaigns.update(
                campaignId,
                json.convertValue(CampaignForm.readChange(form, stored), CampaignSettings.class),
                accessOf(caller));
        return Pages.redirect(new CampaignView(stored).url(), "The campaign has been saved.");
    }

    @PostMapping(PATH + "/{campaignId}/delete")
    @Requires(Permission.TRIAGE)
    View delete(@PathVariable String campaignId, Caller caller) {
        caller.requireWholeTenant("delete a campaign");
        campaigns.delete(campaignId, accessOf(caller));
        return Pages.redirect(PATH, "The campaign has been deleted. Its findings are unchanged.");
    }

    private AccessScope accessOf(Caller caller) {
        return scopes.resolve(caller, ScopeParameters.NONE);
    }
}
