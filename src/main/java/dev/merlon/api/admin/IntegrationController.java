package dev.merlon.api.admin;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.merlon.audit.AuditContext;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.infra.paging.PageParameters;
import dev.merlon.infra.paging.Pager;
import dev.merlon.infra.web.Reply;
import dev.merlon.infra.web.request.AlsoAccepts;
import dev.merlon.integrations.Integration;
import dev.merlon.integrations.IntegrationService;
import dev.merlon.integrations.IntegrationSettings;
import dev.merlon.integrations.Provider;
import dev.merlon.integrations.trackers.TrackerFactory;
import dev.merlon.llm.TokenBudget;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/admin/integrations")
@Tag(name = "Administration")
class IntegrationController {
    private static final String ACTION = "manage integrations";

    record IntegrationRecord(
            Provider provider,
            String baseUrl,
            @JsonUnwrapped Integration.Options options,
            boolean tickets,

            @Schema(description = "For a model: the tokens used from this month's budget") @Nullable
            Long tokensThisMonth,

            Instant updatedAt) {
        IntegrationRecord(Integration integration, TokenBudget budget) {
            this(
                    integration.provider(),
                    integration.baseUrl(),
                    integration.options(),
                    integration.isTracker(),
                    integration.provider() == Provider.MODEL ? budget.spentThisMonth() : null,
                    integration.updatedAt());
        }
    }

    record IntegrationReply(IntegrationRecord integration) implements Reply {}

    record IntegrationPage(List<IntegrationRecord> integrations, String nextToken, int numItems) implements Reply {}

    record IntegrationCheck(
            boolean ok,

            @Schema(description = "Why the provider could not be used") @Nullable
            String error) implements Reply {}

    private final IntegrationService integrations;
    private final TrackerFactory trackers;
    private final TokenBudget budget;
    private final Pager pager;

    IntegrationController(IntegrationService integrations, TrackerFactory trackers, TokenBudget budget, Pager pager) {
        this.budget = budget;
        this.pager = pager;
        this.integrations = integrations;
        this.trackers = trackers;
    }

    @PutMapping("/{provider}")
    @Requires(Permission.ADMIN)
    @Operation(
            summary = "Connect jira, linear, asana, github, gitlab, azure, bitbucket or model, or replace its settings")
    IntegrationReply putIntegration(
            @PathVariable String provider,
            @RequestBody @AlsoAccepts(IntegrationRecord.class) IntegrationSettings body,
            Caller caller) {
        caller.requireWholeTenant(ACTION);
        return new IntegrationReply(new IntegrationRecord(
                integrations.put(AuditContext.setTarget(Provider.named(provider)), body), budget));
    }

    @GetMapping
    @Requires({Permission.ADMIN, Permission.AUDIT})
    @Operation(summary = "List the integrations, without their tokens")
    IntegrationPage listIntegrations(PageParameters paging, Caller caller) {
        caller.requireWholeTenant(ACTION);
        return integrations
                .list(pager.request(paging, List.of("integrations")))
                .map(each -> new IntegrationRecord(each, budget))
                .toReply(IntegrationPage::new);
    }

    @PostMapping("/{provider}/test")
    @Requires(Permission.ADMIN)
    @Operation(summary = "Check with the provider that the token and the project work")
    IntegrationCheck testIntegration(@PathVariable String provider, Caller caller) {
        caller.requireWholeTenant(ACTION);
        String error = trackers.test(integrations.get(AuditContext.setTarget(Provider.named(provider))));
        return new IntegrationCheck(error == null, error);
    }

    @DeleteMapping("/{provider}")
    @Requires(Permission.ADMIN)
    @Operation(summary = "Remove an integration and its token")
    Reply.Done deleteIntegration(@PathVariable String provider, Caller caller) {
        caller.requireWholeTenant(ACTION);
        integrations.delete(AuditContext.setTarget(Provider.named(provider)));
        return new Reply.Done();
    }
}
