package dev.merlon.webhooks;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.merlon.events.EventId;
import dev.merlon.infra.crypto.CurrentKeys;
import dev.merlon.infra.outbound.GuardedHttpClient;
import dev.merlon.infra.outbound.OutboundException;
import dev.merlon.infra.outbound.OutboundRequest;
import dev.merlon.infra.outbound.OutboundResponse;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Posts one event to one receiver. */
@Component
class WebhookClient {
    private static final Duration TIMEOUT = Duration.ofSeconds(15);

    /** The response body is read only so that the connection can be reused. */
    private static final int MAX_RESPONSE_BYTES = 16_384;

    private static final int GONE = 410;

    record Payload(EventId id, String json) {}

    record Failure(String message, Duration retryAfter, boolean isFinal) {}

    private final GuardedHttpClient http;
    private final CurrentKeys keys;
    private final Clock clock;

    WebhookClient(GuardedHttpClient http, CurrentKeys keys, Clock clock) {
        this.http = http;
        this.keys = keys;
        this.clock = clock;
    }

    /** Returns empty if the receiver accepted the event. */
    Optional<Failure> post(Webhook webhook, Payload event) {
        return post(webhook, event.id().toString(), event.json());
    }

    Optional<Failure> post(Webhook webhook, String messageId, String json) {
        OutboundRequest request = OutboundRequest.of("POST", URI.create(webhook.url(keys.encryptor())))
                .headers(webhook.secret(keys.encryptor()).headers(messageId, clock.instant(), json))
                .body("application/json", json.getBytes(UTF_8))
                .timeout(TIMEOUT)
                .truncateAt(MAX_RESPONSE_BYTES);
        try {
            OutboundResponse.Head response = http.send(request).head();
            Duration pause = response.retryAfter(clock.instant()).orElse(Duration.ZERO);
            int status = response.status();
            return response.isSuccess()
                    ? Optional.empty()
                    : Optional.of(new Failure("the receiver answered " + status, pause, status == GONE));
        } catch (OutboundException failure) {
            return Optional.of(new Failure(failure.getMessage(), Duration.ZERO, false));
        }
    }
}
