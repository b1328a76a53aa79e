package dev.merlon.findings.advisories;

import dev.merlon.domain.Kind;
import dev.merlon.findings.Allowlist;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that is stored about one finding's advisories.
 *
 * @param refs the branches and pull requests that the finding has a state on
 */
record FindingAdvisories(
        UUID id,
        Kind kind,
        Instant createdAt,
        @Nullable Integer severityOverride,
        boolean hasPriorityOverride,
        @Nullable Integer severityOverrideValidBelow,
        @Nullable Integer priorityOverrideValidBelow,
        List<RefReports> refs,
        AdvisoryRows rows,
        Map<UUID, StoredAllowlist> allowlists) {
    /** An allowlist, and the ref whose advisories its decider saw. */
    record StoredAllowlist(UUID id, @Nullable String ref, Allowlist allowlist) {}

    /** Returns the ids and the reported threats that {@link AdvisoryRepository#findThreats} must look up. */
    Stream<String> threatKeys() {
        Stream<String> reported = refs.stream()
                .flatMap(ref -> Stream.concat(
                        ref.threats().stream(),
                        ref.advisories().stream().flatMap(advisory -> advisory.ids().stream())));
        return Stream.concat(reported, rows.all().stream().flatMap(row -> row.ids().stream()));
    }
}
