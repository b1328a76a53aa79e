package dev.merlon.program.investigations;

import io.swagger.v3.oas.annotations.media.Schema;

/**
 * A repository or an image that is neither known to be affected nor cleared.
 *
 * @param repositoryId empty for what was imported without a repository
 */
@Schema(name = "ThreatInvestigationInconclusiveRepo")
public record InconclusiveRepo(String repositoryId, String repositoryName, String image, Cause cause, String reason) {
    /** Ordered from the most urgent to the least. */
    enum Cause {
        POSSIBLY_AFFECTED,
        NO_LONGER_SCANNED,
        UNKNOWN_ADVISORY,
        NO_INVENTORY,
        ECOSYSTEM_NOT_LISTED
    }

    public String name() {
        return repositoryName.isEmpty() ? (image.isEmpty() ? "a site" : image) : repositoryName;
    }
}
