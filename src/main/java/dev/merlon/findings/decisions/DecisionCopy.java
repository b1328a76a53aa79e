package dev.merlon.findings.decisions;

import dev.merlon.findings.advisories.AdvisoryBackfill;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Asks that a real finding get the allowlist, overrides, notes and assignee that a migrated finding has now.
 *
 * @param fromNumber the migrated finding's advisory; null if it has no advisories
 * @param advisory the real finding's rows of that advisory
 */
public record DecisionCopy(UUID fromId, @Nullable Integer fromNumber, UUID toId, AdvisoryBackfill.Row advisory) {}
