package dev.merlon.findings.streams;

import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The last scan in a live stream. Text is empty where it is unknown or does not apply.
 *
 * @param subject the image, site or cloud account; empty for a repository's own files
 * @param isStale whether it is overdue. Only default branches, and scans without a repository, are expected to recur
 */
public record LastScan(
        UUID streamId,
        @Nullable UUID repositoryId,
        String repositoryName,
        String subject,
        String branch,
        String path,
        String tool,
        String toolVersion,
        String category,
        String commit,
        UUID importId,
        Instant scannedAt,
        boolean isStale) {}
