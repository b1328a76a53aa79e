package dev.merlon.findings.decisions;

import dev.merlon.findings.advisories.AdvisoryBackfill;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Asks that a real finding get the allowlist that a migrated finding has now, if it has one.
 *
 * @param fromNumber the migrated finding's advisory; null if it has no advisories
 * @param advisory the real finding's rows of that advisory
 */
public record AllowlistCopy(UUID fromId, @Nullable Integer fromNumber, UUID toId, AdvisoryBackfill.Row advisory) {}
