package dev.merlon.domain.migration;

import dev.merlon.domain.vex.Justification;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** What someone has decided about a finding in a peer. It is stored as JSON, so the components must keep their names. */
public record PeerDecision(
        Type type,
        String reason,
        @Nullable Justification justification,
        @Nullable Instant expiresAt) {
    public enum Type {
        FALSE_POSITIVE,
        RISK_ACCEPTED,
        FIXED,
        OTHER,
        /** Someone has confirmed the flaw. That outweighs an allowlist in another version of the project. */
        EXPLOITABLE
    }

    public PeerDecision(Type type, String reason) {
        this(type, reason, null, null);
    }

    public PeerDecision withReason(String other) {
        return new PeerDecision(type, other, justification, expiresAt);
    }
}
