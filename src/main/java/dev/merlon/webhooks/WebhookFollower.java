package dev.merlon.webhooks;

import dev.merlon.events.EventFollower;
import dev.merlon.identity.AccessScope;
import java.util.Optional;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Starts a webhook's deliveries when there are events for it. The job's key is the webhook's id. */
@Component
class WebhookFollower extends EventFollower {
    private final WebhookRepository repository;
    private final WebhookWorker worker;

    WebhookFollower(WebhookRepository repository, WebhookWorker worker) {
        super(WebhookWorker.JOB);
        this.repository = repository;
        this.worker = worker;
    }

    @Override
    protected void run(String webhookId, int attempt) {
        worker.start(UUID.fromString(webhookId));
    }

    /** Other teams' events count until the webhook has skipped them, since their findings may change hands before that. */
    @Override
    protected Optional<Long> oldestNeededPosition() {
        return repository.findAll().stream()
                .filter(webhook -> !webhook.status().isDisabled())
                .flatMap(webhook -> worker.undelivered(webhook, AccessScope.EVERYTHING, 1).stream())
                .map(event -> event.id().position())
                .min(Long::compare);
    }
}
