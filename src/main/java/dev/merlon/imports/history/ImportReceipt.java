package dev.merlon.imports.history;

import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.merlon.domain.Severity;
import dev.merlon.findings.gate.GateFinding;
import dev.merlon.findings.vex.VexSummary;
import dev.merlon.imports.migration.MigrationSummary;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What an import did. It is both the response to the import and its entry in the history.
 *
 * @param id null for a dry run
 * @param vex null unless the file is a VEX document whose statements were taken
 * @param migration null unless the file is an export of DefectDojo or Dependency-Track
 */
public record ImportReceipt(
        @Nullable UUID id,
        String format,
        List<String> tools,
        @Nullable UUID repositoryId,
        @JsonUnwrapped Request request,
        Counts counts,
        @Nullable VexSummary vex,
        @Nullable MigrationSummary migration,
        List<String> warnings,
        @Nullable Gate gate) {

    /** Returns the receipt without the ids that a dry run created and rolled back. */
    public ImportReceipt forDryRun(boolean repositoryExists) {
        return new ImportReceipt(
                null,
                format,
                tools,
                repositoryExists ? repositoryId : null,
                request,
                counts,
                vex,
                migration,
                warnings,
                gate);
    }

    /** What was sent, by whom and when. */
    @JsonInclude(JsonInclude.Include.NON_EMPTY)
    public record Request(
            @Nullable String repository,
            @Nullable String branch,
            @Nullable String commit,
            @Nullable String pullRequest,
            @Nullable String path,
            @Nullable String category,
            boolean partial,
            boolean dryRun,
            UUID userId,
            Instant scannedAt,
            Instant createdAt) {}

    /**
     * The results and the skipped results in the file, and the findings by what happened to them.
     *
     * @param packages the distinct packages that the report lists; null in receipts from releases that did not count
     *     them
     * @param unchecked how many of those could not be checked against advisories; null likewise
     */
    public record Counts(
            int results,
            int skipped,
            @JsonProperty("new") int created,
            int unchanged,
            int reopened,
            int fixed,
            @Nullable Integer packages,
            @Nullable Integer unchecked) {}

    /**
     * The verdict that {@code failOn} asks for.
     *
     * @param findings up to 100 of the blocking findings, worst first; null in receipts from releases that listed none
     */
    public record Gate(
            boolean passed,
            int blocking,
            @Nullable String reason,
            @Nullable List<BlockingFinding> findings) {}

    /**
     * A {@link GateFinding} as a receipt lists it.
     *
     * @param id null, like the URL, for a new finding that a dry run or a late scan did not store
     * @param advisories null, like their count, for a finding that has none
     */
    public record BlockingFinding(
            @Nullable UUID id,
            String title,
            String rule,
            Severity severity,
            String path,
            @Nullable Integer line,
            @Nullable String url,
            @Nullable List<GateFinding.Advisory> advisories,
            @Nullable Integer advisoryCount) {

        public static BlockingFinding of(GateFinding finding, boolean isStored, String serverUrl) {
            boolean hasAdvisories = finding.advisoryCount() > 0;
            return new BlockingFinding(
                    isStored ? finding.id() : null,
                    finding.title(),
                    finding.rule(),
                    finding.severity(),
                    finding.path(),
                    finding.line() == 0 ? null : finding.line(),
                    isStored ? serverUrl + GateFinding.pagePath(finding.id()) : null,
                    hasAdvisories ? finding.advisories() : null,
                    hasAdvisories ? finding.advisoryCount() : null);
        }
    }
}
