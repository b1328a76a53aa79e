package dev.merlon.peers;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * A project of Dependency-Track's API, which is one version of a repository. Its BOMs are imported on a branch.
 *
 * @param version empty if the project has none
 * @param branch empty if its BOMs go to the default branch
 * @param ref the branch that it has now, as in {@code b:1.0}
 * @param isActive false once the streams of its BOMs have been retired
 * @param components the packages in its last BOM
 * @param wasUnchecked whether nothing had checked any of those against advisories when the BOM was uploaded
 */
public record PeerProject(
        UUID id,
        UUID repositoryId,
        String name,
        String version,
        String branch,
        String ref,
        boolean isLatest,
        boolean isActive,
        int components,
        boolean wasUnchecked,
        @Nullable Instant lastImportAt) {}
