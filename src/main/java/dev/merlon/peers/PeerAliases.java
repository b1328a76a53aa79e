package dev.merlon.peers;

import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The ids that projects, engagements and tests had on the server that they were migrated from. */
public record PeerAliases(
        @Schema(description = "Of Dependency-Track") @Nullable
        List<ProjectAlias> projects,

        @Schema(description = "Of DefectDojo") @Nullable List<EngagementAlias> engagements,
        @Schema(description = "Of DefectDojo") @Nullable List<TestAlias> tests) {

    public record ProjectAlias(
            @Nullable String uuid,
            @Nullable String name,
            @Nullable String version,
            @Nullable Boolean isLatest) {}

    public record EngagementAlias(
            @Nullable Long id,
            @Nullable String productName,
            @Nullable String name) {}

    public record TestAlias(
            @Nullable Long id,
            @Nullable String productName,
            @Nullable String engagementName,
            @Nullable String scanType,
            @Nullable String title,
            @Nullable String branch) {}
}
