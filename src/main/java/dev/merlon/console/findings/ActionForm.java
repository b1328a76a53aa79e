package dev.merlon.console.findings;

import dev.merlon.actions.ActionType;
import dev.merlon.console.Form;
import dev.merlon.console.Link;
import dev.merlon.findings.FindingStatus;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import java.util.EnumSet;
import java.util.List;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * The form of an action, as a request to the service. Its fields have the API's names.
 *
 * @param selection the filters that choose the findings: their ids, or else the filters of a list
 */
public record ActionForm(ActionType type, Link selection) {
    /** The value of a select that clears an override. */
    public static final String AS_REPORTED = "reported";

    /** Reads the URL that opens the form. It has either ids in {@code findingId}, or {@code all} and a list's filters. */
    static ActionForm opening(Form form) {
        Link filters = form.toLink().without("action", "all", "preset");
        if (form.has("all")) {
            return new ActionForm(typeOf(form), filters);
        }
        if (form.values("findingId").isEmpty()) {
            throw MerlonException.invalid("select some findings first");
        }
        return new ActionForm(
                typeOf(form), filters.withAll("status", List.of(FindingStatus.OPEN, FindingStatus.RESOLVED)));
    }

    static ActionForm posted(Form form) {
        return new ActionForm(
                typeOf(form),
                Link.FINDINGS.withQuery(
                        Validate.required("selection", form.has("selection") ? form.text("selection") : null)));
    }

    /** Returns the one advisory that the decision is about, or empty text if it is about whole findings. */
    public String advisory() {
        boolean isAboutAllowlists = type == ActionType.ALLOWLIST || type == ActionType.UNALLOWLIST;
        return isAboutAllowlists
                        && selection.values("advisory").size() == 1
                        && !selection.value("advisory").contains(",")
                ? selection.value("advisory")
                : "";
    }

    boolean hasIds() {
        return !selection.values("findingId").isEmpty();
    }

    /** Returns the action without the user's input, which is enough to find what it selects. */
    ObjectNode toSelection(JsonMapper json) {
        ObjectNode body = json.createObjectNode().put("action", type.toString());
        body.set("filter", json.valueToTree(new FindingsFilter(selection).criteria()));
        return advisory().isEmpty() ? body : body.put("advisory", advisory());
    }

    ObjectNode toRequest(Form form, JsonMapper json) {
        ObjectNode body = toSelection(json);
        List<String> fields = switch (type) {
            case ALLOWLIST -> List.of("allowlistType", "allowlistReason", "expiresAt", "justification");
            case UNALLOWLIST -> List.of("unallowlistReason");
            case OVERRIDE -> List.of("severityOverride", "priorityOverride");
            case EXTEND -> List.of("dueAt", "extensionReason");
            case ASSIGN -> List.of("assignee");
            case COMMENT -> List.of("text");
            case TICKET -> List.of("project", "message");
            case UNDO -> List.of();
        };
        for (String name : fields) {
            String value = form.optional(name);
            if (value != null || type == ActionType.ASSIGN) {
                body.put(name, type == ActionType.OVERRIDE && AS_REPORTED.equals(value) ? null : value);
            }
        }
        return type.isUndoable() ? body.put("undoable", true) : body;
    }

    /** Returns a dry run. A reason that has not been typed yet makes no difference to the count. */
    ObjectNode toDryRun(Form form, JsonMapper json) {
        ObjectNode body = toRequest(form, json).put("dryRun", true);
        String reason = switch (type) {
            case ALLOWLIST -> "allowlistReason";
            case UNALLOWLIST -> "unallowlistReason";
            case EXTEND -> "extensionReason";
            case COMMENT -> "text";
            default -> "";
        };
        return reason.isEmpty() || body.has(reason) ? body : body.put(reason, "not typed yet");
    }

    private static ActionType typeOf(Form form) {
        return Validate.choice("action", form.text("action"), EnumSet.complementOf(EnumSet.of(ActionType.UNDO)));
    }
}
