package dev.merlon.console.program;

import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.console.Form;
import dev.merlon.console.Pages;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.infra.paging.PageRequest;
import dev.merlon.infra.paging.Pager;
import dev.merlon.program.campaigns.CampaignReply;
import dev.merlon.program.campaigns.CampaignSettings;
import dev.merlon.program.investigations.AffectedPackage;
import dev.merlon.program.investigations.InvestigationRequest;
import dev.merlon.program.investigations.InvestigationService;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.servlet.View;
import tools.jackson.databind.json.JsonMapper;

/** Lists, opens and follows threat investigations. */
@Controller
class InvestigationPageController {
    private static final String PATH = InvestigationView.PATH;
    private static final int PAGE_SIZE = 10;
    private static final int EVENTS_PER_PAGE = 20;

    private final InvestigationService investigations;
    private final AccessScopeResolver scopes;
    private final JsonMapper json;
    private final Pager pager;
    private final Pages pages;

    InvestigationPageController(
            InvestigationService investigations,
            AccessScopeResolver scopes,
            JsonMapper json,
            Pager pager,
            Pages pages) {
        this.investigations = investigations;
        this.scopes = scopes;
        this.json = json;
        this.pager = pager;
        this.pages = pages;
    }

    @GetMapping(PATH)
    @Requires(Permission.READ)
    View listPage(Form query, Caller caller) {
        PageRequest page = pager.request(query.page(PAGE_SIZE), List.of("investigations"));
        return pages.show(
                "program/investigations",
                Map.of(
                        "investigations",
                        investigations.page(caller, accessOf(caller), page).map(InvestigationView::new)));
    }

    @GetMapping(PATH + "/{investigationId}")
    @Requires(Permission.READ)
    View investigationPage(@PathVariable String investigationId, Form query, Caller caller) {
        InvestigationService.Detail detail = investigations.get(
                investigationId,
                caller,
                accessOf(caller),
                pager.request(query.page(EVENTS_PER_PAGE), List.of("timeline", investigationId)));
        return pages.show(
                "program/investigation",
                Map.of("view", new InvestigationView(detail.investigation()), "timeline", detail.timeline()));
    }

    @GetMapping(PATH + "/new")
    @Requires(Permission.TRIAGE)
    View newDrawer(Caller caller) {
        caller.requireWholeTenant("open a threat investigation");
        return pages.show("program/newInvestigation", Map.of());
    }

    @PostMapping(PATH)
    @Requires(Permission.TRIAGE)
    View open(Form form, Caller caller) {
        caller.requireWholeTenant("open a threat investigation");
        InvestigationRequest request = new InvestigationRequest(
                form.text("title"),
                form.words("cveIds"),
                form.lines("affectedPackages").stream()
                        .map(AffectedPackage::parse)
                        .toList(),
                form.optional("ecosystem"),
                form.optional("description"),
                null,
                form.lines("articleLinks"),
                null,
                null,
                null);
        InvestigationService.InvestigationOpened opened = investigations.open(request, accessOf(caller));
        return Pages.redirect(
                new InvestigationView(opened.threatInvestigation()).url(),
                opened.existing()
                        ? "This investigation already looks for the same things, so no new one was opened."
                        : "The investigation has been opened.");
    }

    @PostMapping(PATH + "/{investigationId}/campaign")
    @Requires(Permission.TRIAGE)
    View startCampaign(@PathVariable String investigationId, Caller caller) {
        caller.requireWholeTenant("start a campaign");
        CampaignReply started = investigations.startCampaign(
                investigationId,
                json.convertValue(Map.of(), CampaignSettings.class),
                ScopeParameters.NONE,
                accessOf(caller));
        return Pages.redirect(new CampaignView(started.campaign()).url(), "The campaign has been started.");
    }

    @PostMapping(PATH + "/{investigationId}/delete")
    @Requires(Permission.TRIAGE)
    View delete(@PathVariable String investigationId, Caller caller) {
        caller.requireWholeTenant("delete a threat investigation");
        investigations.delete(investigationId);
        return Pages.redirect(PATH, "The investigation has been deleted.");
    }

    private AccessScope accessOf(Caller caller) {
        return scopes.resolve(caller, ScopeParameters.NONE);
    }
}
