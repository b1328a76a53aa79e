package dev.merlon.findings.decisions;

import dev.merlon.findings.advisories.AdvisoryBackfill;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A decision that was made in another server.
 *
 * @param ref the branch on which it was made
 * @param advisory the rows that it covers, if the finding has advisories
 * @param allowlist null if the decision has been withdrawn there
 */
public record MigratedAllowlist(
        UUID findingId, String ref, AdvisoryBackfill.Row advisory, Decision.@Nullable AddAllowlist allowlist) {}
