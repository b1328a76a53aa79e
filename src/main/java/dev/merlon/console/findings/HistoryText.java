package dev.merlon.console.findings;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.console.Display;
import dev.merlon.findings.AllowlistType;
import dev.merlon.findings.history.HistoryEntry;
import java.time.Instant;
import java.util.Locale;
import java.util.stream.Stream;

/** Says in words what an entry of a finding's history records. */
public final class HistoryText {
    private HistoryText() {}

    /** Whether the text follows the actor's name, as in "… commented". What a scan did is a sentence of its own. */
    public static boolean hasActor(HistoryEntry entry) {
        return switch (entry.type()) {
            case FOUND, FIXED, REOPENED, ARCHIVED, NEW_ADVISORY, REACHED_DEFAULT_BRANCH, UPDATED -> false;
            default -> true;
        };
    }

    public static String of(HistoryEntry entry) {
        String subject = requireNonNullElse(entry.advisory(), "it");
        return switch (entry.type()) {
            case FOUND -> "Found" + where(entry);
            case FIXED -> "Fixed" + where(entry);
            case REOPENED -> "Reopened" + where(entry);
            case ARCHIVED -> "Archived" + where(entry);
            case NEW_ADVISORY -> "A new advisory appeared" + where(entry);
            case REACHED_DEFAULT_BRANCH -> "Reached the default branch";
            case UPDATED -> "Changed by a scan" + where(entry);
            case ALLOWLIST -> "allowlisted " + subject + typeOf(entry) + until(entry);
            case UNALLOWLIST -> "reopened " + subject;
            case OVERRIDE -> override(entry);
            case ASSIGN -> entry.to() == null ? "unassigned it" : "assigned it to " + entry.to();
            case COMMENT -> "commented";
            case TICKET -> "linked a ticket";
            case EXTEND ->
                "extended the due date" + (entry.to() == null ? "" : " to " + Display.date(Instant.parse(entry.to())));
            case UNDO -> "undid their change";
            case EXCEPTION_REQUESTED ->
                "requested an exception" + (entry.advisory() == null ? "" : " for " + subject) + until(entry);
            case EXCEPTION_REJECTED -> "rejected the request for an exception";
            case EXCEPTION_WITHDRAWN -> "withdrew the request for an exception";
            case EXCEPTION_OUTDATED -> "approved a request that no longer fully applied";
        };
    }

    public static String label(AllowlistType type) {
        return switch (type) {
            case USER_FALSE_POSITIVE -> "False positive";
            case USER_ASSUME_RISK -> "Accepted risk";
            case USER_FIXED -> "Fixed or rotated";
            case USER_OTHER -> "Other";
            case AI -> "Dismissed by the model";
        };
    }

    private static String typeOf(HistoryEntry entry) {
        return Stream.of(AllowlistType.values())
                .filter(type -> type.toString().equals(entry.to()))
                .map(type -> " (" + label(type).toLowerCase(Locale.ROOT) + ")")
                .findAny()
                .orElse("");
    }

    private static String until(HistoryEntry entry) {
        return entry.expiresAt() == null ? "" : " until " + Display.date(entry.expiresAt());
    }

    private static String override(HistoryEntry entry) {
        if ("userNotes".equals(entry.field())) {
            return "changed the notes";
        }
        String field = "severityOverride".equals(entry.field()) ? "severity" : "priority";
        return entry.to() == null
                ? "reset the " + field
                : "set the " + field + " to " + entry.to().toLowerCase(Locale.ROOT);
    }

    private static String where(HistoryEntry entry) {
        return entry.pullRequest() != null
                ? " in pull request " + entry.pullRequest()
                : entry.branch() == null ? "" : " on " + entry.branch();
    }
}
