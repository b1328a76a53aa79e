package dev.merlon.inventory;

import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The repository or image that an SBOM or a VEX document describes.
 *
 * @param subjectId with {@code ref}, it selects the scan streams
 * @param repositoryId null for an image that was imported without a repository
 * @param name the repository's full name, or the image's name without a tag
 * @param teamLimit the teams to which the caller is limited, or null
 */
public record ExportSubject(
        UUID subjectId,
        String ref,
        @Nullable UUID repositoryId,
        String name,
        boolean isImage,
        @Nullable Set<UUID> teamLimit) {}
