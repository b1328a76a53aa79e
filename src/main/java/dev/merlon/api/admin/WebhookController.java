package dev.merlon.api.admin;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.merlon.catalog.owners.TeamService;
import dev.merlon.events.EventType;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.infra.paging.PageParameters;
import dev.merlon.infra.paging.Pager;
import dev.merlon.infra.web.Reply;
import dev.merlon.infra.web.request.AlsoAccepts;
import dev.merlon.webhooks.Webhook;
import dev.merlon.webhooks.WebhookService;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/admin/webhooks")
@Tag(name = "Administration")
class WebhookController {
    private static final String ACTION = "manage webhooks";

    @AlsoAccepts(WebhookRecord.class)
    record NewWebhook(
            @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable
            String url,

            @Schema(description = "Every type by default") @Nullable
            List<EventType> eventTypes,

            @Schema(description = "Ids or slugs of teams. It then gets only the events that their members see")
            @Nullable
            List<String> teamIds,

            @Schema(description = "The id of a webhook to copy. If `url` is unchanged, its hidden parts are kept")
            @Nullable
            UUID id) {}

    record WebhookRecord(
            UUID id,

            @Schema(description = "The URL, with its query and any token hidden")
            String url,

            @Schema(description = "Empty for every type") List<String> eventTypes,

            @Schema(description = "Empty for the whole tenant")
            List<UUID> teamIds,

            Instant createdAt,
            @JsonUnwrapped Webhook.DeliveryStatus status,

            @Schema(description = "The signing secret, shown only when the webhook is created") @Nullable
            String secret) {}

    record WebhookReply(WebhookRecord webhook) implements Reply {}

    record WebhookPage(List<WebhookRecord> webhooks, String nextToken, int numItems) implements Reply {}

    private final WebhookService webhooks;
    private final TeamService teams;
    private final Pager pager;

    WebhookController(WebhookService webhooks, TeamService teams, Pager pager) {
        this.webhooks = webhooks;
        this.teams = teams;
        this.pager = pager;
    }

    @PostMapping
    @Requires(Permission.ADMIN)
    @Operation(summary = "Create a webhook, which posts each new event to a URL")
    WebhookReply createWebhook(@RequestBody NewWebhook body, Caller caller) {
        caller.requireWholeTenant(ACTION);
        WebhookService.Created created = webhooks.create(
                body.url(),
                requireNonNullElse(body.eventTypes(), List.of()),
                teams.requireAll("teamIds", requireNonNullElse(body.teamIds(), List.of())),
                body.id());
        return new WebhookReply(toRecord(created.webhook(), created.secret()));
    }

    @GetMapping
    @Requires({Permission.ADMIN, Permission.AUDIT})
    @Operation(summary = "List the webhooks with their delivery status")
    WebhookPage listWebhooks(PageParameters paging, Caller caller) {
        caller.requireWholeTenant(ACTION);
        return webhooks.list(pager.request(paging, List.of("webhooks")))
                .map(webhook -> toRecord(webhook, null))
                .toReply(WebhookPage::new);
    }

    @DeleteMapping("/{webhookId}")
    @Requires(Permission.ADMIN)
    @Operation(summary = "Delete a webhook")
    Reply.Done deleteWebhook(@PathVariable String webhookId, Caller caller) {
        caller.requireWholeTenant(ACTION);
        webhooks.delete(webhookId);
        return new Reply.Done();
    }

    private WebhookRecord toRecord(Webhook webhook, @Nullable String secret) {
        String url = webhooks.maskedUrl(webhook);
        return new WebhookRecord(
                webhook.id(),
                url,
                webhook.eventTypes(),
                webhook.teamIds(),
                webhook.createdAt(),
                webhook.status(),
                secret);
    }
}
