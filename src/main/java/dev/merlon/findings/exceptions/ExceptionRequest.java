package dev.merlon.findings.exceptions;

import dev.merlon.domain.Severity;
import dev.merlon.domain.vex.Justification;
import dev.merlon.findings.Actor;
import dev.merlon.findings.AllowlistType;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** A request for an exception, as the API shows it. Its severity and counts are of the findings that the reader may see. */
public record ExceptionRequest(
        UUID id,
        ExceptionType type,
        ExceptionStatus status,
        Actor requestedBy,
        Instant createdAt,

        @Schema(description = "The worst severity among the findings, when the request was made")
        Severity severity,

        ExceptionCounts counts,

        @Schema(description = "The requester's reason. For an override, its `userNotes`") @Nullable
        String reason,

        @Nullable AllowlistType allowlistType,
        @Nullable Justification justification,

        @Schema(description = "Present if the allowlist is of this advisory alone") @Nullable
        String advisory,

        @Schema(description = "When the allowlist is to end. If absent, it lasts as long as the policy allows")
        @Nullable
        Instant expiresAt,

        @Schema(description = "Empty if the override is to be cleared") @Nullable
        String severityOverride,

        @Schema(description = "Empty if the override is to be cleared") @Nullable
        String priorityOverride,

        @Schema(description = "The new due date") @Nullable Instant dueAt,

        @Schema(description = "Who approved, rejected or withdrew it") @Nullable
        Actor decidedBy,

        @Nullable Instant decidedAt,
        @Schema(description = "What they said") @Nullable String comment) {

    /** Returns the path of a request's page in the console. */
    public static String pagePath(UUID id) {
        return "/app/exceptions/" + id;
    }

    /** The end of the allowlist or the new due date, if it asks for either. */
    public @Nullable Instant end() {
        return expiresAt == null ? dueAt : expiresAt;
    }

    /** The number of findings, and how many of them have each {@link ExceptionOutcome}. */
    public record ExceptionCounts(long findings, long waiting, long applied, long unchanged, long outdated) {}
}
