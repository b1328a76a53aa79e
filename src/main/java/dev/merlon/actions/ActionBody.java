package dev.merlon.actions;

import static dev.merlon.actions.ActionType.ALLOWLIST;
import static dev.merlon.actions.ActionType.ASSIGN;
import static dev.merlon.actions.ActionType.COMMENT;
import static dev.merlon.actions.ActionType.EXTEND;
import static dev.merlon.actions.ActionType.OVERRIDE;
import static dev.merlon.actions.ActionType.TICKET;
import static dev.merlon.actions.ActionType.UNALLOWLIST;

import dev.merlon.actions.TriageBodies.AllowlistBody;
import dev.merlon.actions.TriageBodies.OverrideBody;
import dev.merlon.actions.TriageBodies.UnallowlistBody;
import dev.merlon.catalog.GitNames;
import dev.merlon.domain.Ids;
import dev.merlon.domain.vex.Justification;
import dev.merlon.findings.AllowlistType;
import dev.merlon.findings.decisions.Decision;
import dev.merlon.findings.query.FindingCriteria;
import dev.merlon.findings.query.FindingQuery;
import dev.merlon.infra.Patch;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import dev.merlon.tickets.TicketRequest;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** An action as {@code POST /findings/actions} and the console's forms ask for it. Each action takes only its own fields. */
public record ActionBody(
        @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable
        ActionType action,

        @Schema(description = "Give either this or `filter`") @Nullable
        List<String> findingIds,

        @Schema(
                description =
                        "The filters of `GET /findings`, with its defaults. For `unallowlist`, any status matches by default")
        @Nullable
        FindingCriteria filter,

        @Schema(description = "With `findingIds`: decide on the findings as they are on this branch") @Nullable
        String branch,

        @Schema(description = "With `findingIds`: decide on the findings as they are in this pull request") @Nullable
        String pullRequest,

        @Schema(description = "Counts the findings that would change, and changes nothing") @Nullable
        Boolean dryRun,

        @Schema(description = "Keeps what the action replaces, and returns an `undoId`. Not for comments and tickets")
        @Nullable
        Boolean undoable,

        @Schema(description = "Required for `undo`, in place of `findingIds` and `filter`") @Nullable
        String undoId,

        @Schema(description = "For `allowlist` and `unallowlist`: the id or an alias of the one advisory to decide on")
        @Nullable
        String advisory,

        @Schema(description = "Required for `allowlist`") @Nullable
        String allowlistReason,

        @Schema(description = "Required for `allowlist`") @Nullable
        AllowlistType allowlistType,

        @Schema(description = "For `allowlist`: when it ends; never, if absent") @Nullable
        Instant expiresAt,

        @Schema(description = "For `allowlist`: why the advisories do not affect the product") @Nullable
        Justification justification,

        @Schema(description = "Required for `unallowlist`") @Nullable
        String unallowlistReason,

        @Schema(
                description = "For `override`; null clears it",
                implementation = String.class,
                nullable = true,
                allowableValues = {"CRITICAL", "HIGH", "MEDIUM", "LOW"})
        Patch<String> severityOverride,

        @Schema(
                description = "For `override`; null clears it",
                implementation = String.class,
                nullable = true,
                allowableValues = {"URGENT", "IMPORTANT", "MEDIUM", "LOW"})
        Patch<String> priorityOverride,

        @Schema(description = "For `override`; null clears them", implementation = String.class, nullable = true)
        Patch<String> userNotes,

        @Schema(description = "Required for `extend`: the new due date") @Nullable
        Instant dueAt,

        @Schema(description = "Required for `extend`") @Nullable
        String extensionReason,

        @Schema(
                description = "Required for `assign`: an email address, or null for nobody",
                implementation = String.class,
                nullable = true)
        Patch<String> assignee,

        @Schema(description = "Required for `comment`") @Nullable
        String text,

        @Schema(description = "For `ticket`: the people to assign it to in the tracker") @Nullable
        List<TicketRequest.Person> assignees,

        @Schema(description = "For `ticket`") @Nullable String campaignId,
        @Schema(description = "For `ticket`") @Nullable String campaignTitle,

        @Schema(description = "For `ticket`: text for its start") @Nullable
        String message,

        @Schema(
                description =
                        "For `ticket`: the tracker's project; by default the owning team's, or else the integration's")
        @Nullable
        String project,

        @Schema(description = "For `ticket`: the client's own id for the person who requested it") @Nullable
        String userCanonicalId) {

    private static final int MAX_NAME_LENGTH = 254;
    private static final Pattern EMAIL_ADDRESS = Pattern.compile("(?U)[^\\s@,;<>]+@[^\\s@,;<>]+");

    FindingAction toAction() {
        ActionType type = Validate.required("action", action);
        rejectFieldsOfOtherActions();
        TicketRequest ticket = type == ActionType.TICKET
                ? new TicketRequest(assignees, campaignId, campaignTitle, message, project, userCanonicalId)
                : null;
        return new FindingAction(type, toDecision(type), ticket, null);
    }

    private @Nullable Decision toDecision(ActionType type) {
        return switch (type) {
            case ALLOWLIST ->
                new AllowlistBody(allowlistReason, allowlistType, expiresAt).toDecision(advisoryId(), justification);
            case UNALLOWLIST -> new UnallowlistBody(unallowlistReason).toDecision(advisoryId());
            case OVERRIDE -> toOverrides();
            case EXTEND -> toExtension();
            case ASSIGN -> new Decision.Assign(emailAddress());
            case COMMENT -> new Decision.Comment(Validate.text("text", text, TriageBodies.MAX_TEXT_LENGTH));
            case UNDO -> new Decision.Undo(parsedUndoId());
            case TICKET -> null;
        };
    }

    /** Returns null if the findings are selected by a filter. */
    @Nullable
    List<String> ids(int max) {
        if (action == ActionType.UNDO) {
            if (findingIds != null || filter != null) {
                throw MerlonException.badField(
                        filter == null ? "findingIds" : "filter", "does not belong to the action undo");
            }
        } else if ((findingIds == null) == (filter == null)) {
            throw MerlonException.badField(
                    "findingIds", filter == null ? "or filter is required" : "and filter cannot be combined; give one");
        }
        return findingIds == null ? null : TriageBodies.limitIds(findingIds, max);
    }

    public FindingQuery toQuery() {
        if (action == ActionType.UNDO) {
            return FindingQuery.ALL.with(FindingQuery.UNDO_ID, parsedUndoId());
        }
        return filter == null ? toQueryOfRef() : toQueryOf(filter);
    }

    private FindingQuery toQueryOfRef() {
        return FindingQuery.ALL
                .with(FindingQuery.BRANCHES, branch == null ? List.of() : List.of(GitNames.branch("branch", branch)))
                .with(
                        FindingQuery.PULL_REQUEST,
                        pullRequest == null ? null : Validate.name("pullRequest", pullRequest, MAX_NAME_LENGTH));
    }

    /** The filter {@code cve} passes over allowlisted advisories, but those are the ones that a decision may replace. */
    private FindingQuery toQueryOf(FindingCriteria criteria) {
        if (branch != null || pullRequest != null) {
            throw MerlonException.badField(
                    branch == null ? "pullRequest" : "branch", "goes with findingIds; put it inside filter");
        }
        boolean isRemoval = action == ActionType.UNALLOWLIST;
        FindingQuery query = isRemoval ? criteria.toQueryOfAnyStatus() : criteria.toQueryOfOpenFindings();
        String advisoryId = advisoryId();
        if (!criteria.advisory().isEmpty()) {
            return query;
        }
        if (advisoryId != null && criteria.cve().stream().anyMatch(advisoryId::equalsIgnoreCase)) {
            query = query.without(FindingQuery.CVES);
        } else if (isRemoval && !criteria.cve().isEmpty()) {
            return query.without(FindingQuery.CVES).with(FindingQuery.ADVISORIES, criteria.cve());
        }
        return advisoryId == null ? query : query.with(FindingQuery.ADVISORIES, List.of(advisoryId));
    }

    private Decision toOverrides() {
        if (!severityOverride.isGiven() && !priorityOverride.isGiven() && !userNotes.isGiven()) {
            throw MerlonException.badField("severityOverride", "or priorityOverride or userNotes is required");
        }
        return new OverrideBody(priorityOverride, severityOverride, userNotes, null).toDecision();
    }

    private Decision toExtension() {
        return new Decision.ExtendDueDate(
                Validate.required("dueAt", dueAt),
                Validate.text("extensionReason", extensionReason, TriageBodies.MAX_TEXT_LENGTH));
    }

    private UUID parsedUndoId() {
        String given = Validate.required("undoId", undoId);
        return Ids.parse(given)
                .orElseThrow(() -> MerlonException.badValue("undoId", given, "is not the id that an action returned"));
    }

    private @Nullable String advisoryId() {
        return advisory == null
                ? null
                : Validate.name("advisory", advisory, MAX_NAME_LENGTH).toUpperCase(Locale.ROOT);
    }

    private @Nullable String emailAddress() {
        if (!assignee.isGiven()) {
            throw MerlonException.badField("assignee", "is required: an email address, or null for nobody");
        }
        String address = assignee.map(given -> Validate.name("assignee", given, MAX_NAME_LENGTH))
                .value();
        if (address != null && !EMAIL_ADDRESS.matcher(address).matches()) {
            throw MerlonException.badValue("assignee", address, "is not an email address");
        }
        return address == null ? null : address.toLowerCase(Locale.ROOT);
    }

    private void rejectFieldsOfOtherActions() {
        allowOnlyFor("branch", branch, ALLOWLIST, UNALLOWLIST, OVERRIDE, EXTEND);
        allowOnlyFor("pullRequest", pullRequest, ALLOWLIST, UNALLOWLIST, OVERRIDE, EXTEND);
        allowOnlyFor(
                "undoable",
                undoable,
                Stream.of(ActionType.values()).filter(ActionType::isUndoable).toArray(ActionType[]::new));
        allowOnlyFor("undoId", undoId, ActionType.UNDO);
        allowOnlyFor("advisory", advisory, ALLOWLIST, UNALLOWLIST);
        allowOnlyFor("allowlistReason", allowlistReason, ALLOWLIST);
        allowOnlyFor("allowlistType", allowlistType, ALLOWLIST);
        allowOnlyFor("expiresAt", expiresAt, ALLOWLIST);
        allowOnlyFor("justification", justification, ALLOWLIST);
        allowOnlyFor("unallowlistReason", unallowlistReason, UNALLOWLIST);
        allowOnlyFor("severityOverride", severityOverride, OVERRIDE);
        allowOnlyFor("priorityOverride", priorityOverride, OVERRIDE);
        allowOnlyFor("userNotes", userNotes, OVERRIDE);
        allowOnlyFor("dueAt", dueAt, EXTEND);
        allowOnlyFor("extensionReason", extensionReason, EXTEND);
        allowOnlyFor("assignee", assignee, ASSIGN);
        allowOnlyFor("text", text, COMMENT);
        allowOnlyFor("assignees", assignees, TICKET);
        allowOnlyFor("campaignId", campaignId, TICKET);
        allowOnlyFor("campaignTitle", campaignTitle, TICKET);
        allowOnlyFor("message", message, TICKET);
        allowOnlyFor("project", project, TICKET);
        allowOnlyFor("userCanonicalId", userCanonicalId, TICKET);
    }

    private void allowOnlyFor(String field, @Nullable Object value, ActionType... actions) {
        boolean isGiven = value instanceof Patch<?> patch ? patch.isGiven() : value != null;
        if (isGiven && !Arrays.asList(actions).contains(action)) {
            String owners = Stream.of(actions).map(ActionType::toString).collect(Collectors.joining(" or "));
            throw MerlonException.badField(field, "does not belong to the action " + action + ", but to " + owners);
        }
    }
}
