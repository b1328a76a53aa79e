package dev.merlon.imports.migration;

import dev.merlon.domain.migration.Omissions;
import java.util.List;

/**
 * What the import of a peer's export did. It counts the peer's findings, of which several may be one in Merlon.
 *
 * @param carried those that were new, or had changed since they were last migrated
 * @param alreadyCarried those that an earlier migration has brought over as they are now
 * @param decisions the carried ones whose decision became an allowlist
 * @param comments the comments that were added
 */
public record MigrationSummary(
        int carried, int alreadyCarried, int decisions, int comments, List<Omissions.Omission> notCarried) {}
