package dev.merlon.console.findings;

import static dev.merlon.console.Display.count;
import static dev.merlon.console.Display.number;

import dev.merlon.actions.ActionType;

/** Says what an action will do, and what it did. */
public final class ActionText {
    private ActionText() {}

    public static String verb(ActionType type) {
        return switch (type) {
            case ALLOWLIST -> "Allowlist";
            case UNALLOWLIST -> "Reopen";
            case OVERRIDE -> "Change severity";
            case EXTEND -> "Extend due date";
            case ASSIGN -> "Assign";
            case COMMENT -> "Comment";
            case TICKET -> "Create ticket";
            case UNDO -> "Undo";
        };
    }

    static String forecast(long matched, long changed, long requested) {
        if (changed + requested == 0) {
            return "This changes nothing.";
        }
        String needsApproval = matched == 1
                ? "This needs approval, so it is sent as a request for an exception."
                : "For " + number(requested) + ", it is sent as a request for an exception, which needs approval.";
        String changes = changed == matched
                ? "This changes " + count(changed, "finding") + "."
                : "This changes " + number(changed) + " of the " + count(matched, "finding") + ".";
        return changed == 0 ? needsApproval : requested == 0 ? changes : changes + " " + needsApproval;
    }

    static String outcome(ActionType type, long matched, long changed, long requested) {
        String findings = count(changed, "finding");
        String done = switch (type) {
            case ALLOWLIST -> "Allowlisted " + findings + ".";
            case UNALLOWLIST -> "Reopened " + findings + ".";
            case OVERRIDE -> "Changed " + findings + ".";
            case EXTEND -> "Extended the due date of " + findings + ".";
            case ASSIGN -> "Changed the assignee of " + findings + ".";
            case COMMENT -> "Commented on " + findings + ".";
            case TICKET -> "Requested " + count(changed, "ticket") + ".";
            case UNDO ->
                (changed == 0 ? "Nothing was undone." : "Undone for " + findings + ".")
                        + (changed == matched
                                ? ""
                                : " " + number(matched - changed) + " changed since, and stayed that way.");
        };
        String waiting = "Requested an exception for " + count(requested, "finding") + ".";
        if (changed == 0 && type != ActionType.UNDO) {
            return requested == 0 ? "Nothing needed to change." : waiting;
        }
        return requested == 0 ? done : done + " " + waiting;
    }
}
