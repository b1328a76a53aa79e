package dev.merlon.webhooks;

import dev.merlon.findings.events.EventClaim;
import java.util.Comparator;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Keeps the events that a webhook is still to be sent. A disabled one will be sent none, and keeps none. */
@Component
class Undelivered implements EventClaim {
    private final WebhookStore store;
    private final EventSource source;

    Undelivered(WebhookStore store, EventSource source) {
        this.store = store;
        this.source = source;
    }

    @Override
    public Optional<Long> oldestNeeded() {
        return store.findAll().stream()
                .filter(webhook -> !webhook.progress().isDisabled())
                .flatMap(webhook -> source.after(webhook.afterEvent(), webhook.eventTypes(), 1).stream())
                .map(event -> event.id().position())
                .min(Comparator.naturalOrder());
    }
}
