package dev.merlon.api.findings;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.merlon.actions.ActionBody;
import dev.merlon.actions.ActionJob;
import dev.merlon.actions.ActionJobService;
import dev.merlon.actions.FindingActionService;
import dev.merlon.audit.Audited;
import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.findings.decisions.Decider;
import dev.merlon.findings.decisions.TargetSelector;
import dev.merlon.findings.history.HistoryEntry;
import dev.merlon.findings.history.HistoryService;
import dev.merlon.findings.query.FindingQuery;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.infra.paging.PageParameters;
import dev.merlon.infra.paging.Pager;
import dev.merlon.infra.web.Reply;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

/** Acts on findings of any kind, and shows what was done to one. */
@RestController
@Tag(name = "Findings")
class TriageController {
    record ActionReply(
            @Schema(description = "The number of findings that the ids or the filter selected")
            long matched,

            @Schema(description = "How many of them changed, or would in a dry run. Absent if there is a `job`")
            @Nullable
            Long changed,

            @Schema(description = "Present if the action goes on in the background") @Nullable
            ActionJob job,

            @Schema(description = "With `undoable`: what to send with the action `undo`. Absent if nothing changed")
            @Nullable
            UUID undoId,

            @JsonUnwrapped ApprovalNotice approval)
            implements Reply {}

    record ActionJobReply(ActionJob job) implements Reply {}

    record HistoryPage(List<HistoryEntry> entries, String nextToken, int numItems) implements Reply {}

    private final FindingActionService actions;
    private final ActionJobService jobs;
    private final TargetSelector selector;
    private final HistoryService history;
    private final AccessScopeResolver scopes;
    private final Pager pager;

    TriageController(
            FindingActionService actions,
            ActionJobService jobs,
            TargetSelector selector,
            HistoryService history,
            AccessScopeResolver scopes,
            Pager pager) {
        this.actions = actions;
        this.jobs = jobs;
        this.selector = selector;
        this.history = history;
        this.scopes = scopes;
        this.pager = pager;
    }

    @PostMapping("/findings/actions")
    @Requires(Permission.TRIAGE)
    @Audited("act-on-findings")
    @Operation(
            summary =
                    "Allowlist, unallowlist, override, extend, assign, comment on or create tickets for findings of any kind, or undo that")
    @ApiResponse(responseCode = "200", description = "The action is done")
    @ApiResponse(
            responseCode = "202",
            description = "The action needs approval and is only requested, or is large and goes on in a job")
    ResponseEntity<ActionReply> actOnFindings(@RequestBody ActionBody body, ScopeParameters scope, Caller caller) {
        FindingActionService.Outcome outcome = actions.run(body, scopes.resolve(caller, scope), Decider.of(caller));
        if (outcome.job() != null) {
            return ResponseEntity.accepted()
                    .body(new ActionReply(
                            outcome.matched(),
                            null,
                            outcome.job(),
                            outcome.undoId(),
                            ApprovalNotice.ofJob(outcome.result())));
        }
        ApprovalNotice approval = ApprovalNotice.of(outcome.result());
        return ResponseEntity.status(approval.statusOr(HttpStatus.OK))
                .body(new ActionReply(outcome.matched(), outcome.result().changed(), null, outcome.undoId(), approval));
    }

    @GetMapping("/findings/actions/{actionId}")
    @Requires({Permission.READ, Permission.TRIAGE})
    @Operation(summary = "Read the progress of a large action")
    ActionJobReply getActionJob(@PathVariable String actionId, Caller caller) {
        return new ActionJobReply(jobs.get(actionId, caller));
    }

    @GetMapping("/findings/{findingId}/history")
    @Requires(Permission.READ)
    @Operation(summary = "Read a finding's scans, decisions and comments, oldest first")
    HistoryPage getFindingHistory(
            @PathVariable String findingId, PageParameters paging, ScopeParameters scope, Caller caller) {
        UUID id = selector.select(List.of(findingId), FindingQuery.ALL, scopes.resolve(caller, scope))
                .get(0)
                .findingId();
        return history.page(id, pager.request(paging, List.of("finding history", id)))
                .toReply(HistoryPage::new);
    }
}
