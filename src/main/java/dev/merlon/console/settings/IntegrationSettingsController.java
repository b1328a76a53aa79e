package dev.merlon.console.settings;

import dev.merlon.audit.AuditContext;
import dev.merlon.audit.Audited;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.catalog.owners.TeamService;
import dev.merlon.console.Form;
import dev.merlon.console.Pages;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.integrations.IntegrationService;
import dev.merlon.integrations.Provider;
import dev.merlon.integrations.trackers.TrackerFactory;
import dev.merlon.llm.TokenBudget;
import dev.merlon.tickets.TicketFilter;
import dev.merlon.tickets.TicketService;
import dev.merlon.tickets.TicketStatus;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.servlet.View;

/** Connects trackers, source hosts and the language model. */
@Controller
@RequestMapping(IntegrationSettingsController.PATH)
class IntegrationSettingsController {
    static final String PATH = "/app/settings/integrations";

    private static final int MAX_STUCK_TICKETS = 10;
    private static final TicketFilter STUCK = new TicketFilter(
            List.of(),
            List.of(),
            List.of(),
            List.of(),
            List.of(TicketStatus.PENDING, TicketStatus.FAILED),
            List.of(),
            List.of(),
            List.of(),
            null);

    private final IntegrationService integrations;
    private final TrackerFactory trackers;
    private final TicketService tickets;
    private final TeamService teams;
    private final TokenBudget budget;
    private final SettingsLookups lookups;
    private final Pages pages;

    IntegrationSettingsController(
            IntegrationService integrations,
            TrackerFactory trackers,
            TicketService tickets,
            TeamService teams,
            TokenBudget budget,
            SettingsLookups lookups,
            Pages pages) {
        this.integrations = integrations;
        this.trackers = trackers;
        this.tickets = tickets;
        this.teams = teams;
        this.budget = budget;
        this.lookups = lookups;
        this.pages = pages;
    }

    @GetMapping
    @Requires(Permission.AUDIT)
    View list(Caller caller) {
        Map<Provider, IntegrationView> all = new EnumMap<>(Provider.class);
        Stream.of(Provider.values()).forEach(provider -> all.put(provider, IntegrationView.notConnected(provider)));
        integrations
                .list(lookups.first(all.size()))
                .items()
                .forEach(stored -> all.put(stored.provider(), IntegrationView.of(stored)));
        return pages.show(
                "settings/integrations/list",
                Map.of(
                        "integrations",
                        List.copyOf(all.values()),
                        "teams",
                        teams.findAll(),
                        "tokensUsed",
                        budget.spentThisMonth(),
                        "stuckTickets",
                        tickets.list(STUCK, ScopeParameters.NONE, caller, lookups.first(MAX_STUCK_TICKETS))
                                .items()));
    }

    @GetMapping("/{provider}")
    @Requires(Permission.AUDIT)
    View details(@PathVariable String provider) {
        return pages.show(
                "settings/integrations/edit",
                Map.of(
                        "integration",
                        viewOf(provider),
                        "hasTracker",
                        integrations.tracker().isPresent()));
    }

    @PostMapping("/{provider}")
    @Requires(Permission.ADMIN)
    @Audited("put-integration")
    View save(@PathVariable String provider, Form form) {
        IntegrationView stored = viewOf(provider);
        form.requireUnchanged(stored);
        integrations.putKeepingToken(AuditContext.setTarget(stored.provider()), stored.changedBy(form));
        return Pages.redirect(PATH, "The connection has been saved. Test it to be sure that it works.");
    }

    @PostMapping("/{provider}/test")
    @Requires(Permission.ADMIN)
    @Audited("test-integration")
    View test(@PathVariable String provider) {
        return TestOutcome.of(
                        trackers.test(integrations.get(AuditContext.setTarget(Provider.named(provider)))),
                        "The connection works.")
                .show(pages);
    }

    @PostMapping("/{provider}/delete")
    @Requires(Permission.ADMIN)
    @Audited("delete-integration")
    View delete(@PathVariable String provider) {
        integrations.delete(AuditContext.setTarget(Provider.named(provider)));
        return Pages.redirect(PATH, "The connection and its token have been removed.");
    }

    private IntegrationView viewOf(String name) {
        Provider provider = Provider.named(name);
        return integrations
                .find(provider)
                .map(IntegrationView::of)
                .orElseGet(() -> IntegrationView.notConnected(provider));
    }
}
