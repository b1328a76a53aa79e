package dev.merlon.findings.migration;

import dev.merlon.domain.migration.PeerDecision;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One of a peer's findings as it was last migrated. It is a row of {@code migrated_record}, whose migration describes the
 * columns.
 */
public record MigratedRecord(
        String peerId,
        UUID findingId,
        long groupKey,
        UUID streamId,
        long digest,
        @Nullable Instant fixedAt,
        String packageName,
        String packageVersion,
        List<String> advisoryIds,
        @Nullable PeerDecision decision,
        List<Long> commentHashes) {}
