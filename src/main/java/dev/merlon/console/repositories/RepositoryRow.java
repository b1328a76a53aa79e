package dev.merlon.console.repositories;

import dev.merlon.catalog.Repository;
import dev.merlon.catalog.owners.Team;
import dev.merlon.console.FindingLinks;
import dev.merlon.console.Link;
import dev.merlon.findings.metrics.FindingCounts;
import dev.merlon.findings.streams.ScanActivity;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A repository with what the reader may see of its findings and owners.
 *
 * @param activity null if its default branch has no live scan
 */
public record RepositoryRow(
        Repository repository,
        FindingCounts counts,
        List<Team> teams,
        @Nullable ScanActivity activity) {
    public Link findings() {
        return FindingLinks.ofRepository(repository.id());
    }

    public long total() {
        return counts.bySeverity().values().stream().mapToLong(Long::longValue).sum();
    }
}
