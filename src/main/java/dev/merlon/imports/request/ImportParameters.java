package dev.merlon.imports.request;

import dev.merlon.catalog.Platform;
import dev.merlon.domain.Kind;
import dev.merlon.domain.Severity;
import io.swagger.v3.oas.annotations.Parameter;
import java.time.Instant;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;

/** The query parameters of an import, as the sender gave them. */
@ParameterObject
public record ImportParameters(
        @Parameter(description = "The repository's full path, such as `acme/shop`. It is registered on first use")
        @Nullable
        String repository,

        @Parameter(description = "Defaults to that of the only repository with this path, or GitHub for a new one")
        @Nullable
        Platform platform,

        @Nullable String cloneUrl,
        @Nullable String defaultBranch,

        @Parameter(description = "The scanned branch, or a pull request's source. Defaults to the default branch")
        @Nullable
        String branch,

        @Nullable String commit,

        @Parameter(description = "The number of the pull request that was scanned") @Nullable
        String pullRequest,

        @Parameter(description = "The pull request's base; the default branch if absent") @Nullable
        String baseBranch,

        @Parameter(description = "The pull request's merge base. What the base has fixed since does not block")
        @Nullable
        String baseCommit,

        @Parameter(description = "The commit at which the diff in the part `changes` starts") @Nullable
        String changesFrom,

        @Parameter(description = "The folder that was scanned, in a monorepo") @Nullable
        String path,

        @Parameter(description = "Where the repository was checked out, for reports with absolute paths") @Nullable
        String sourceRoot,

        @Parameter(description = "A name that tells apart several runs of one tool") @Nullable
        String category,

        @Parameter(description = "The image, account or site that was scanned, where the report does not say") @Nullable
        String subject,

        @Parameter(description = "The report's format; detected if absent") @Nullable
        String format,

        @Parameter(description = "The kind of every finding; detected if absent") @Nullable
        Kind kind,

        @Nullable Boolean aiGenerated,

        @Parameter(description = "Whether the scan covered only part of the subject. Such a scan closes nothing")
        @Nullable
        Boolean partial,

        @Parameter(description = "When the scan ran; now if absent") @Nullable
        Instant scannedAt,

        @Parameter(description = "Returns the counts without storing anything") @Nullable
        Boolean dryRun,

        @Parameter(description = "Adds a gate that fails on unresolved findings of this severity or worse") @Nullable
        Severity failOn) {
    public static ImportParameters onlyPartial(boolean partial) {
        return new ImportParameters(
                null, null, null, null, null, null, null, null, null, null, null, null, null, null, null, null, null,
                partial, null, null, null);
    }

    /** Returns the parameters of a scan of a branch. Text that is not known may be empty. */
    public static ImportParameters ofBranch(
            String repository,
            @Nullable Platform platform,
            String branch,
            String commit,
            String category,
            @Nullable String format,
            boolean partial,
            @Nullable Instant scannedAt) {
        return new ImportParameters(
                repository,
                platform,
                null,
                null,
                branch,
                commit,
                null,
                null,
                null,
                null,
                null,
                null,
                category,
                null,
                format,
                null,
                null,
                partial,
                scannedAt,
                null,
                null);
    }
}
