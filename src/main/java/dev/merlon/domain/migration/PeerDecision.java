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
        /** Someone has made the finding inactive, and has not said why. */
        INACTIVE,
        OTHER,
        /** Someone has confirmed the flaw. That outweighs an allowlist in another version of the project. */
        EXPLOITABLE
    }

    public PeerDecision(Type type, String reason) {
        this(type, reason, null, null);
    }

    /** Whether it says only that one copy of a finding is over. Then it does not hold while another copy is open. */
    public boolean closesOnlyOneCopy() {
        return type == Type.FIXED || type == Type.INACTIVE;
    }

    public PeerDecision withReason(String other) {
        return new PeerDecision(type, other, justification, expiresAt);
    }
}
