package dev.merlon.console.findings;

import dev.merlon.actions.ActionBody;
import dev.merlon.actions.ActionJobService;
import dev.merlon.actions.ActionType;
import dev.merlon.actions.FindingActionService;
import dev.merlon.audit.Audited;
import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.console.Display;
import dev.merlon.console.Form;
import dev.merlon.console.Pages;
import dev.merlon.domain.Ids;
import dev.merlon.findings.Finding;
import dev.merlon.findings.decisions.Decider;
import dev.merlon.findings.query.FindingQuery;
import dev.merlon.findings.query.FindingService;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.identity.Role;
import dev.merlon.identity.User;
import dev.merlon.identity.UserDirectory;
import dev.merlon.infra.errors.MerlonException;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.servlet.View;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** Acts on one finding, on several, or on all that match a filter, and undoes that. */
@Controller
class ActionPageController {
    static final String PATH = "/app/findings/actions";
    static final String NEW = PATH + "/new";

    /** A dry run reads every finding while the user waits. Beyond this, the form shows only how many match. */
    private static final int MAX_FINDINGS_IN_DRY_RUN = 20_000;

    /** The findings that an action selects. They are loaded only if they were chosen one by one. */
    private record Selected(long count, List<Finding> findings) {
        /** Changes when someone else decides on these findings, or when more or fewer match. */
        List<Object> version() {
            return List.of(
                    count,
                    findings.stream()
                            .map(each -> Stream.of(
                                            each.id(),
                                            each.status(),
                                            each.state().allowlistReason(),
                                            each.priority().severity(),
                                            Objects.toString(each.assignee(), ""))
                                    .map(Object::toString)
                                    .toList())
                            .toList());
        }
    }

    private final FindingActionService actions;
    private final ActionJobService jobs;
    private final FindingService findings;
    private final UserDirectory users;
    private final AccessScopeResolver scopes;
    private final JsonMapper json;
    private final Pages pages;

    ActionPageController(
            FindingActionService actions,
            ActionJobService jobs,
            FindingService findings,
            UserDirectory users,
            AccessScopeResolver scopes,
            JsonMapper json,
            Pages pages) {
        this.actions = actions;
        this.jobs = jobs;
        this.findings = findings;
        this.users = users;
        this.scopes = scopes;
        this.json = json;
        this.pages = pages;
    }

    @GetMapping(NEW)
    @Requires(Permission.TRIAGE)
    View actionDrawer(Form form, Caller caller) {
        ActionForm action = ActionForm.opening(form);
        Selected selected = select(action, caller);
        return pages.show(
                "findings/action",
                Map.of(
                        "action", action,
                        "preset", form.text("preset"),
                        "count", selected.count(),
                        "rows", selected.findings().stream().map(FindingRow::of).toList(),
                        "version", selected.version(),
                        "people", action.type() == ActionType.ASSIGN ? colleaguesOf(caller) : List.of()));
    }

    /** The ids of many selected findings do not fit in a URL. */
    @PostMapping(NEW)
    @Requires(Permission.TRIAGE)
    View actionDrawerForSelection(Form form, Caller caller) {
        return actionDrawer(form, caller);
    }

    @PostMapping(PATH + "/forecast")
    @Requires(Permission.TRIAGE)
    View forecast(Form form, Caller caller) {
        return pages.show("findings/text", Map.of("text", forecastOf(form, caller)));
    }

    @PostMapping(PATH)
    @Requires(Permission.TRIAGE)
    @Audited("act-on-findings")
    View act(Form form, Caller caller) {
        ActionForm action = ActionForm.posted(form);
        Selected selected = select(action, caller);
        if (!action.hasIds()) {
            form.requireUnchanged(
                    selected.version(),
                    "nothing was changed, because the number of findings that match is now "
                            + Display.number(selected.count()) + ". Send the form again to act on those");
        } else if (action.type() != ActionType.COMMENT) {
            form.requireUnchanged(selected.version());
        }
        if (action.type() == ActionType.OVERRIDE
                && (form.text("severityOverride") + form.text("priorityOverride")).isEmpty()) {
            throw MerlonException.invalid("choose a severity or a priority");
        }
        return show(ActionOutcome.of(action.type(), run(action.toRequest(form, json), caller)));
    }

    @PostMapping(PATH + "/{undoId}/undo")
    @Requires(Permission.TRIAGE)
    @Audited("act-on-findings")
    View undo(@PathVariable String undoId, Form form, Caller caller) {
        ObjectNode request = json.createObjectNode().put("action", "undo").put("undoId", undoId);
        return show(ActionOutcome.of(ActionType.UNDO, run(request, caller))
                .leavingRequest(Ids.parse(form.text("exceptionId")).orElse(null)));
    }

    @GetMapping(PATH + "/{jobId}")
    @Requires(Permission.TRIAGE)
    View progress(@PathVariable String jobId, Caller caller) {
        return show(ActionOutcome.of(jobs.get(jobId, caller)));
    }

    private String forecastOf(Form form, Caller caller) {
        ActionForm action = ActionForm.posted(form);
        long count = findings.count(queryOf(action), scopes.resolve(caller, ScopeParameters.NONE));
        String upperLimit = "This changes up to " + Display.count(count, "finding") + ".";
        if (count > MAX_FINDINGS_IN_DRY_RUN) {
            return upperLimit;
        }
        try {
            FindingActionService.Outcome outcome = run(action.toDryRun(form, json), caller);
            return ActionText.forecast(
                    outcome.matched(),
                    outcome.result().changed(),
                    outcome.result().requested());
        } catch (MerlonException | JacksonException notFilledIn) {
            // The error is shown when the form is sent.
            return upperLimit;
        }
    }

    private FindingQuery queryOf(ActionForm action) {
        return json.treeToValue(action.toSelection(json), ActionBody.class).toQuery();
    }

    private Selected select(ActionForm action, Caller caller) {
        FindingQuery query = queryOf(action);
        AccessScope access = scopes.resolve(caller, ScopeParameters.NONE);
        List<UUID> ids = action.selection().values("findingId").stream()
                .flatMap(id -> Ids.parse(id).stream())
                .toList();
        return new Selected(findings.count(query, access), findings.findByIds(ids, query, access));
    }

    private FindingActionService.Outcome run(ObjectNode request, Caller caller) {
        return actions.run(
                json.treeToValue(request, ActionBody.class),
                scopes.resolve(caller, ScopeParameters.NONE),
                Decider.of(caller));
    }

    private List<User> colleaguesOf(Caller caller) {
        return caller.teamIds() != null
                ? users.findActiveByTeams(caller.teamIds())
                : Stream.of(Role.values())
                        .flatMap(role -> users.findActiveByRole(role).stream())
                        .toList();
    }

    private View show(ActionOutcome outcome) {
        return pages.show("findings/outcome", Map.of("outcome", outcome));
    }
}
