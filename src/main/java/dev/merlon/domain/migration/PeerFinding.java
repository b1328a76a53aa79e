package dev.merlon.domain.migration;

import dev.merlon.domain.scan.Observation;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One of a peer's findings. A peer has one for each advisory, so several of these can be one finding in Merlon.
 *
 * @param id unique within the peer
 * @param label names it to the user
 * @param groupKey equal for those that are one finding in Merlon. It may quote a secret, so only its hash is stored.
 * @param observation what the peer has kept of the scanner's result. Of a package or image, it has one advisory.
 * @param isAtLastLine whether the peer has kept the last of the flagged lines, and not the first
 * @param firstSeenAt null if the export does not say
 * @param fixedAt null unless the peer has closed it
 * @param comments oldest first, each starting with its author and date
 */
public record PeerFinding(
        String id,
        String label,
        PeerScan scan,
        String groupKey,
        Observation observation,
        boolean isAtLastLine,
        @Nullable Instant firstSeenAt,
        @Nullable Instant fixedAt,
        @Nullable PeerDecision decision,
        List<String> comments) {
    /** Leaves out what may quote a secret. */
    @Override
    public String toString() {
        return "PeerFinding[" + id + "]";
    }
}
