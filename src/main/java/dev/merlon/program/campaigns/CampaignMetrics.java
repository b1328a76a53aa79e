package dev.merlon.program.campaigns;

import io.swagger.v3.oas.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

public record CampaignMetrics(
        Counts findingsAnalysis,

        @Schema(description = "Open escalations of the campaign's findings")
        long escalations,

        @Schema(description = "Tickets that were made for this campaign")
        long ticketCreateCount,

        @Schema(description = "Pull requests that were opened for this campaign")
        long prCreateCount) {
    @Schema(name = "FindingsMetrics")
    public record Counts(
            long findingsCount,
            long findingsResolvedCount,
            long findingsAllowlistedCount,

            @Schema(description = "Resolved with neither a fix nor an allowlist: archived, or no longer reported")
            long findingsUnverifiedCount,

            long findingsInBacklogCount,
            long findingsWithOpenTicketCount,
            long findingsWithOpenAutoFixPRCount,

            @Schema(description = "Seconds from discovery to resolution, excluding unverified findings") @Nullable
            Long meanTimeToResolve,

            @Schema(description = "Seconds from discovery to resolution, excluding unverified findings") @Nullable
            Long medianTimeToResolve) {

        /** The percentage of resolved findings, rounded down so that 100 means done. */
        int progress() {
            return findingsCount == 0 ? 0 : (int) (100 * findingsResolvedCount / findingsCount);
        }
    }
}
