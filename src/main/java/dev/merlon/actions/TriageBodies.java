package dev.merlon.actions;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.domain.Severity;
import dev.merlon.domain.vex.Justification;
import dev.merlon.findings.AllowlistType;
import dev.merlon.findings.PriorityLabel;
import dev.merlon.findings.decisions.Decision;
import dev.merlon.infra.Patch;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import dev.merlon.infra.web.request.AlsoAccepts;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The request bodies of allowlists and overrides. */
public final class TriageBodies {
    static final int MAX_TEXT_LENGTH = 10_000;

    private TriageBodies() {}

    static List<String> limitIds(List<String> ids, int max) {
        if (ids.size() > max) {
            throw MerlonException.tooLarge(
                    "findingIds has more than " + max + " ids (MERLON_LIMITS_BULK_IDS); send them in parts");
        }
        return ids;
    }

    public record OverrideBody(
            @Schema(
                    implementation = String.class,
                    nullable = true,
                    allowableValues = {"URGENT", "IMPORTANT", "MEDIUM", "LOW"})
            Patch<String> priorityOverride,

            @Schema(
                    implementation = String.class,
                    nullable = true,
                    allowableValues = {"CRITICAL", "HIGH", "MEDIUM", "LOW"})
            Patch<String> severityOverride,

            @Schema(implementation = String.class, nullable = true)
            Patch<String> userNotes,

            @Schema(hidden = true) @Nullable String id) {

        /** A body with an id is a record that was read and is sent back. Its unchanged overrides are no new decision. */
        public Decision toDecision() {
            return new Decision.SetOverrides(severity(), priority(), notes(), id == null);
        }

        private Patch<String> notes() {
            return emptyAsNull(userNotes).map(text -> Validate.text("userNotes", text, MAX_TEXT_LENGTH));
        }

        private Patch<PriorityLabel> priority() {
            return emptyAsNull(priorityOverride)
                    .map(text -> Validate.choice(
                            "priorityOverride", text, EnumSet.range(PriorityLabel.URGENT, PriorityLabel.LOW)));
        }

        private Patch<Severity> severity() {
            return emptyAsNull(severityOverride)
                    .map(text ->
                            Validate.choice("severityOverride", text, EnumSet.range(Severity.CRITICAL, Severity.LOW)));
        }

        /** Findings show an unset override as empty text, and clients may send that text back. */
        private static Patch<String> emptyAsNull(Patch<String> field) {
            return "".equals(field.value()) ? new Patch<>(true, null) : field;
        }
    }

    public record AllowlistBody(
            @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable
            String allowlistReason,

            @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable
            AllowlistType allowlistType,

            @Schema(description = "When the allowlist ends; never, if absent") @Nullable
            Instant expiresAt) {

        public Decision toDecision(@Nullable String advisory, @Nullable Justification justification) {
            String reason = Validate.text("allowlistReason", allowlistReason, MAX_TEXT_LENGTH);
            return new Decision.AddAllowlist(
                    Validate.required("allowlistType", allowlistType), reason, justification, expiresAt, advisory);
        }
    }

    public record BulkAllowlistBody(
            @Schema(requiredMode = Schema.RequiredMode.REQUIRED, implementation = String[].class, nullable = true)
            Patch<List<String>> findingIds,

            @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable
            String allowlistReason,

            @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable
            AllowlistType allowlistType,

            @Schema(description = "When the allowlist ends; never, if absent") @Nullable
            Instant expiresAt) {

        public Decision toDecision() {
            return new AllowlistBody(allowlistReason, allowlistType, expiresAt).toDecision(null, null);
        }

        /** Accepts null as an empty list. A missing field is an error, because it was probably misspelt. */
        public List<String> requireIds(int max) {
            if (!findingIds.isGiven()) {
                throw MerlonException.missing("findingIds");
            }
            return limitIds(requireNonNullElse(findingIds.value(), List.of()), max);
        }
    }

    @AlsoAccepts(fields = "unallowlistType")
    public record UnallowlistBody(
            @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable
            String unallowlistReason) {
        public Decision toDecision(@Nullable String advisory) {
            return new Decision.RemoveAllowlist(
                    Validate.text("unallowlistReason", unallowlistReason, MAX_TEXT_LENGTH), advisory);
        }
    }
}
