package dev.merlon.console.settings;

import dev.merlon.webhooks.Webhook;
import java.util.stream.Collectors;

/** A webhook as the settings show it. The secret parts of its URL are masked. */
public record WebhookView(Webhook webhook, String maskedUrl) {
    public String url() {
        return WebhookSettingsController.PATH + "/" + webhook.id();
    }

    public String events() {
        return webhook.eventTypes().isEmpty()
                ? "All events"
                : webhook.eventTypes().stream().map(SettingsText::words).collect(Collectors.joining(", "));
    }
}
