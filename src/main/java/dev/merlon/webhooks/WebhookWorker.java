package dev.merlon.webhooks;

import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.findings.feeds.FeedService;
import dev.merlon.identity.AccessScope;
import dev.merlon.tenancy.JobQueue;
import dev.merlon.tenancy.LeaseWorker;
import dev.merlon.webhooks.WebhookClient.Payload;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;
import tools.jackson.databind.json.JsonMapper;

/**
 * Delivers a webhook's events in order, under a lease. Each webhook has its own thread, so a slow one delays no other.
 */
@Component
class WebhookWorker extends LeaseWorker<Webhook> {
    /** The trigger {@code wake_webhooks} also uses this name. */
    static final String JOB = "deliver-webhook";

    private static final int EVENTS_PER_LEASE = 100;

    /** No delivery starts later than this into a lease, so the last one times out well before the lease ends. */
    private static final Duration SEND_WINDOW = Duration.ofSeconds(5);

    private record Delivery(Webhook webhook, List<Payload> events, Instant deadline) {}

    private final WebhookRepository repository;
    private final FeedService feeds;
    private final AccessScopeResolver scopes;
    private final JsonMapper json;
    private final WebhookClient client;
    private final JobQueue jobs;

    WebhookWorker(
            WebhookRepository repository,
            FeedService feeds,
            AccessScopeResolver scopes,
            JsonMapper json,
            WebhookClient client,
            JobQueue jobs,
            TransactionTemplate transactions,
            Clock clock) {
        super("webhook-", transactions, clock);
        this.repository = repository;
        this.feeds = feeds;
        this.scopes = scopes;
        this.json = json;
        this.client = client;
        this.jobs = jobs;
    }

    void start(UUID id) {
        tryAcquire(id, this::nextDelivery)
                .ifPresent(delivery -> runInBackground("Delivery to webhook " + id, () -> deliver(delivery)));
    }

    List<Payload> undelivered(Webhook webhook, AccessScope access, int limit) {
        return feeds.readAfter(webhook.afterEvent(), webhook.eventTypes(), access, limit).stream()
                .map(event -> new Payload(event.id(), json.writeValueAsString(event)))
                .toList();
    }

    @Override
    protected Optional<Webhook> findLocked(UUID id) {
        return repository.findLockedById(id);
    }

    @Override
    protected void schedule(Webhook webhook) {
        webhook.waitsUntil().ifPresent(time -> jobs.schedule(JOB, webhook.id().toString(), time));
    }

    private Optional<Delivery> nextDelivery(Webhook webhook) {
        if (!webhook.isDue(clock.instant())) {
            return Optional.empty();
        }
        boolean isLimited = !webhook.teamIds().isEmpty();
        AccessScope access = isLimited
                ? scopes.limitToTeams(AccessScope.EVERYTHING, Set.copyOf(webhook.teamIds()))
                : AccessScope.EVERYTHING;
        long latest = feeds.latestPosition();
        List<Payload> events = undelivered(webhook, access, webhook.status().failures() > 0 ? 1 : EVENTS_PER_LEASE);
        if (isLimited && events.isEmpty()) {
            webhook.skipUntil(latest);
        }
        Instant deadline = clock.instant().plus(SEND_WINDOW);
        return events.isEmpty() ? Optional.empty() : Optional.of(new Delivery(webhook, events, deadline));
    }

    private void deliver(Delivery delivery) {
        Webhook leased = delivery.webhook();
        for (Payload event : delivery.events()) {
            if (isStopping() || clock.instant().isAfter(delivery.deadline())) {
                break;
            }
            Optional<WebhookClient.Failure> failure = client.post(leased, event);
            if (failure.isPresent()) {
                updateIfHeld(leased, webhook -> {
                    webhook.recordFailure(failure.get(), clock.instant());
                    schedule(webhook);
                });
                return;
            }
            if (!updateIfHeld(leased, webhook -> webhook.recordDelivery(event.id(), clock.instant()))) {
                return;
            }
        }
        updateIfHeld(leased, webhook -> {
            webhook.releaseLease();
            // Jobs for the events that were written meanwhile found the webhook leased, and did nothing.
            jobs.enqueue(JOB, webhook.id().toString());
        });
    }
}
