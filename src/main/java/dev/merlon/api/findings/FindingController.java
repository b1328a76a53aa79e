package dev.merlon.api.findings;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.merlon.actions.TriageBodies.AllowlistBody;
import dev.merlon.actions.TriageBodies.BulkAllowlistBody;
import dev.merlon.actions.TriageBodies.OverrideBody;
import dev.merlon.actions.TriageBodies.UnallowlistBody;
import dev.merlon.autofix.AllowlistReviewService;
import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.domain.FindingId;
import dev.merlon.domain.Kind;
import dev.merlon.findings.Finding;
import dev.merlon.findings.decisions.Decider;
import dev.merlon.findings.decisions.Decision;
import dev.merlon.findings.decisions.DecisionResult;
import dev.merlon.findings.decisions.Target;
import dev.merlon.findings.decisions.TargetSelector;
import dev.merlon.findings.decisions.TriageService;
import dev.merlon.findings.feeds.EventPage;
import dev.merlon.findings.feeds.FeedService;
import dev.merlon.findings.followups.AllowlistReview;
import dev.merlon.findings.followups.PullRequestInfo;
import dev.merlon.findings.followups.TicketLink;
import dev.merlon.findings.query.FindingCriteria;
import dev.merlon.findings.query.FindingOrder;
import dev.merlon.findings.query.FindingQuery;
import dev.merlon.findings.query.FindingService;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.infra.RequestLimits;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.PageParameters;
import dev.merlon.infra.paging.PageRequest;
import dev.merlon.infra.paging.Pager;
import dev.merlon.infra.paging.SortOrder;
import dev.merlon.infra.web.Reply;
import dev.merlon.infra.web.SignedUrls;
import dev.merlon.infra.web.request.AlsoAccepts;
import dev.merlon.llm.LlmTriageService;
import dev.merlon.tickets.TicketAttachment;
import dev.merlon.tickets.TicketRequest;
import dev.merlon.tickets.TicketService;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import java.util.List;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.ResponseStatus;

/**
 * The routes that every kind of finding has. Each kind has a subclass that supplies its path and its records.
 *
 * @param <R> the record that the list returns
 * @param <D> the record that reading one finding returns
 * @param <F> the filters that only this kind has
 */
public abstract class FindingController<R, D, F extends KindFilter> {
    @ParameterObject
    record TotalParameter(
            @Parameter(description = "Adds `total`, as `limit=1` also does") @Nullable
            Boolean includeTotal) {}

    @ParameterObject
    record BranchParameter(
            @Parameter(description = "Shows the finding's state on this branch") @Nullable
            String branch) {}

    @ParameterObject
    record HistoryOrder(
            @Parameter(description = "`asc` by default") @Nullable
            SortOrder sort) {}

    record FindingPage<R>(
            List<R> findings,
            String nextToken,
            int numItems,
            @Nullable Long total) implements Reply {}

    record FindingReply<D>(D finding, String presignedUrl) implements Reply {}

    record OverrideReply<D>(
            @Schema(description = "Present if the token may read findings") @Nullable
            D finding,

            @JsonUnwrapped ApprovalNotice approval)
            implements Reply {}

    record TriageReply<D>(
            @Schema(description = "Present if the token may read findings") @Nullable
            D finding,

            @Schema(description = "Why the model gave no new advice") @Nullable
            String error,

            @JsonUnwrapped ApprovalNotice approval)
            implements Reply {}

    record TriageLink(String presignedUrl) implements Reply {}

    protected record AllowlistReply(
            @Schema(description = "The URL of the pull request in which the allowlist is reviewed") @Nullable
            String link,

            @Nullable String title,

            @Schema(description = "Why there is no such pull request, although the policy asks for one") @Nullable
            String error,

            @JsonUnwrapped ApprovalNotice approval)
            implements Reply {}

    record TicketReply(TicketLink ticket) implements Reply {}

    private final Kind kind;
    private final Function<Finding, R> listRecord;
    private final BiFunction<Finding, FindingDetailFields, D> detailRecord;

    // These are injected into fields so that each subclass does not have to pass them all through its constructor.
    @Autowired
    private FindingService findings;

    @Autowired
    private TriageService decisions;

    @Autowired
    private TargetSelector targets;

    @Autowired
    private AllowlistReviewService reviews;

    @Autowired
    private TicketService tickets;

    @Autowired
    private LlmTriageService llmTriages;

    @Autowired
    private FeedService feeds;

    @Autowired
    private AccessScopeResolver scopes;

    @Autowired
    private Pager pager;

    @Autowired
    private SignedUrls signedUrls;

    @Autowired
    private RequestLimits limits;

    protected FindingController(
            Kind kind, Function<Finding, R> listRecord, BiFunction<Finding, FindingDetailFields, D> detailRecord) {
        this.kind = kind;
        this.listRecord = listRecord;
        this.detailRecord = detailRecord;
    }

    @GetMapping
    @Requires(Permission.READ)
    @Operation(summary = "List findings")
    FindingPage<R> listFindings(
            FindingCriteria criteria,
            @ParameterObject F kindFilter,
            SortParameters sorting,
            PageParameters paging,
            TotalParameter counting,
            ScopeParameters scope,
            Caller caller) {
        AccessScope access = scopes.resolve(caller, scope);
        FindingOrder order = sorting.toOrder(FindingOrder.SortBy.TIME);
        PageRequest request = pager.request(
                paging, List.of("findings", kind, listsUnresolvedByDefault(), criteria, kindFilter, order, scope));
        FindingQuery query = criteria.toQueryOfKind(kind, listsUnresolvedByDefault())
                .with(FindingQuery.SEARCH_TERMS, kindFilter.terms());
        Page<R> page = findings.page(query, access, order, request).map(listRecord);
        boolean wantsTotal =
                Boolean.TRUE.equals(counting.includeTotal()) || Long.valueOf(1).equals(paging.limit());
        return new FindingPage<>(
                page.items(), page.nextToken(), page.size(), wantsTotal ? findings.count(query, access) : null);
    }

    @GetMapping("/{findingId}")
    @Requires(Permission.READ)
    @Operation(summary = "Read a finding")
    FindingReply<D> getFinding(
            @PathVariable String findingId, BranchParameter view, ScopeParameters scope, Caller caller) {
        Finding finding = findFinding(findingId, view.branch(), scope, caller);
        return new FindingReply<>(
                toDetail(finding, findings.revealSecret(finding, caller)),
                TriageRecordController.signedUrl(signedUrls, finding, view.branch()));
    }

    @GetMapping("/{findingId}/triage")
    @Requires(Permission.READ)
    @Operation(summary = "Get a signed URL of the finding's priority factors and evidence")
    TriageLink getTriage(@PathVariable String findingId, BranchParameter view, ScopeParameters scope, Caller caller) {
        Finding finding = findFinding(findingId, view.branch(), scope, caller);
        return new TriageLink(TriageRecordController.signedUrl(signedUrls, finding, view.branch()));
    }

    @PostMapping("/{findingId}/triage")
    @Requires(Permission.TRIAGE)
    @Operation(
            summary = "Have the tenant's model triage a finding, and wait for its advice",
            responses = {
                @ApiResponse(responseCode = "200", description = "OK"),
                @ApiResponse(responseCode = "202", description = ApprovalNotice.DESCRIPTION)
            })
    ResponseEntity<TriageReply<D>> triageFinding(@PathVariable String findingId, ScopeParameters scope, Caller caller) {
        LlmTriageService.Outcome outcome = llmTriages.triage(kind, findingId, scopes.resolve(caller, scope), caller);
        ApprovalNotice approval = ApprovalNotice.of(outcome.allowlist());
        return ResponseEntity.status(approval.statusOr(HttpStatus.OK))
                .body(new TriageReply<>(detailIfReadable(findingId, scope, caller), outcome.error(), approval));
    }

    @GetMapping("/{findingId}/events")
    @Requires(Permission.READ)
    @Operation(summary = "Read a finding's whole history")
    EventPage getHistory(
            @PathVariable String findingId,
            HistoryOrder order,
            PageParameters paging,
            ScopeParameters scope,
            Caller caller) {
        return feeds.history(
                findFinding(findingId, null, scope, caller), requireNonNullElse(order.sort(), SortOrder.ASC), paging);
    }

    @PatchMapping("/{findingId}")
    @Requires(Permission.TRIAGE)
    @Operation(
            summary = "Override severity or priority, or set notes; an absent field is kept, and null clears it",
            responses = {
                @ApiResponse(responseCode = "200", description = "OK"),
                @ApiResponse(responseCode = "202", description = ApprovalNotice.DESCRIPTION)
            })
    ResponseEntity<OverrideReply<D>> overrideFinding(
            @PathVariable String findingId,
            @RequestBody @AlsoAccepts(wholeRecordIn = "finding") OverrideBody body,
            ScopeParameters scope,
            Caller caller) {
        Decision overrides = body.toDecision();
        ApprovalNotice approval = ApprovalNotice.of(
                decisions.decide(select(List.of(findingId), scope, caller), overrides, Decider.of(caller)));
        return ResponseEntity.status(approval.statusOr(HttpStatus.OK))
                .body(new OverrideReply<>(detailIfReadable(findingId, scope, caller), approval));
    }

    /** Has a body only for a request. The code and supply chain APIs always have one, so their controllers override this. */
    @PostMapping("/{findingId}/allowlist")
    @Requires(Permission.TRIAGE)
    @Operation(
            summary = "Allowlist a finding, on every branch",
            responses = {
                @ApiResponse(responseCode = "202", description = ApprovalNotice.DESCRIPTION),
                @ApiResponse(responseCode = "204", description = "No Content", content = @Content)
            })
    protected ResponseEntity<AllowlistReply> allowlistFinding(
            @PathVariable String findingId, @RequestBody AllowlistBody body, ScopeParameters scope, Caller caller) {
        ResponseEntity<AllowlistReply> response = allowlist(findingId, body, scope, caller);
        return response.getStatusCode() == HttpStatus.ACCEPTED
                ? response
                : ResponseEntity.noContent().build();
    }

    @PostMapping("/allowlist")
    @Requires(Permission.TRIAGE)
    @Operation(
            summary = "Allowlist many findings in one transaction",
            responses = {
                @ApiResponse(responseCode = "202", description = ApprovalNotice.DESCRIPTION),
                @ApiResponse(responseCode = "204", description = "No Content", content = @Content)
            })
    ResponseEntity<AllowlistReply> allowlistFindings(
            @RequestBody BulkAllowlistBody body, ScopeParameters scope, Caller caller) {
        Decision allowlist = body.toDecision();
        DecisionResult result = decisions.decideInBulk(
                select(body.requireIds(limits.bulkIds()), scope, caller), allowlist, Decider.of(caller));
        return result.exceptionId() == null ? ResponseEntity.noContent().build() : onlyRequested(result);
    }

    @PostMapping("/{findingId}/unallowlist")
    @Requires(Permission.TRIAGE)
    @ResponseStatus(HttpStatus.NO_CONTENT)
    @Operation(summary = "Remove a finding's allowlist, or overrule a report's suppression")
    void unallowlistFinding(
            @PathVariable String findingId, @RequestBody UnallowlistBody body, ScopeParameters scope, Caller caller) {
        Decision removal = body.toDecision(null);
        decisions.decide(select(List.of(findingId), scope, caller), removal, Decider.of(caller));
    }

    @PostMapping("/{findingId}/ticket")
    @Requires(Permission.TRIAGE)
    @Operation(summary = "Create the finding's ticket, or return the one that it has")
    TicketReply createTicket(
            @PathVariable String findingId, @RequestBody TicketRequest body, ScopeParameters scope, Caller caller) {
        return new TicketReply(tickets.open(findFinding(findingId, null, scope, caller), body, caller.accountId()));
    }

    @PutMapping("/{findingId}/ticket")
    @Requires(Permission.TRIAGE)
    @Operation(summary = "Attach a ticket that was created elsewhere")
    TicketReply attachTicket(
            @PathVariable String findingId, @RequestBody TicketAttachment body, ScopeParameters scope, Caller caller) {
        return new TicketReply(tickets.attach(findFinding(findingId, null, scope, caller), body, caller.accountId()));
    }

    /** Returns whether the list leaves out resolved findings when the request has no filter on state. */
    protected boolean listsUnresolvedByDefault() {
        return false;
    }

    /** Allowlists one finding, and waits for the pull request that reviews it, if the policy asks for one. */
    protected ResponseEntity<AllowlistReply> allowlist(
            String id, AllowlistBody body, ScopeParameters scope, Caller caller) {
        Decision allowlist = body.toDecision(null, null);
        List<Target> finding = select(List.of(id), scope, caller);
        DecisionResult result = decisions.decide(finding, allowlist, Decider.of(caller));
        if (result.exceptionId() != null) {
            return onlyRequested(result);
        }
        AllowlistReview review = reviews.await(new FindingId(finding.get(0).findingId()));
        return ResponseEntity.ok(new AllowlistReply(
                review.current().map(PullRequestInfo::link).orElse(null),
                review.current().map(PullRequestInfo::title).orElse(null),
                review.error(),
                ApprovalNotice.NONE));
    }

    private static ResponseEntity<AllowlistReply> onlyRequested(DecisionResult result) {
        return ResponseEntity.accepted().body(new AllowlistReply(null, null, null, ApprovalNotice.of(result)));
    }

    private Finding findFinding(String id, @Nullable String branch, ScopeParameters scope, Caller caller) {
        return findings.get(kind, id, branch, scopes.resolve(caller, scope));
    }

    private @Nullable D detailIfReadable(String id, ScopeParameters scope, Caller caller) {
        return caller.has(Permission.READ) ? toDetail(findFinding(id, null, scope, caller), null) : null;
    }

    private D toDetail(Finding finding, @Nullable String secret) {
        return detailRecord.apply(
                finding,
                new FindingDetailFields(finding, findings.evidence(finding), secret, llmTriages.latest(finding)));
    }

    private List<Target> select(List<String> ids, ScopeParameters scope, Caller caller) {
        return targets.select(kind, ids, scopes.resolve(caller, scope));
    }
}
