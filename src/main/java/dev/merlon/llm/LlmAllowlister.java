package dev.merlon.llm;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.catalog.PolicyService;
import dev.merlon.catalog.Repository;
import dev.merlon.catalog.RepositoryService;
import dev.merlon.findings.AllowlistType;
import dev.merlon.findings.Finding;
import dev.merlon.findings.decisions.Decider;
import dev.merlon.findings.decisions.Decision;
import dev.merlon.findings.decisions.DecisionResult;
import dev.merlon.findings.decisions.Target;
import dev.merlon.findings.decisions.TriageService;
import dev.merlon.findings.exceptions.ExceptionFilter;
import dev.merlon.findings.exceptions.ExceptionRequest;
import dev.merlon.findings.exceptions.ExceptionService;
import dev.merlon.findings.exceptions.ExceptionStatus;
import dev.merlon.findings.exceptions.ExceptionType;
import dev.merlon.findings.query.FindingService;
import dev.merlon.identity.AccessScope;
import dev.merlon.infra.paging.PageRequest;
import dev.merlon.integrations.markup.Markup;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.springframework.stereotype.Component;

/** Allowlists a finding that the model is sure is a false positive, if the repository's policy permits that. */
@Component
class LlmAllowlister {
    private static final int MAX_REASON_LENGTH = 1000;
    private static final int MAX_REQUESTS_READ = 100;

    private final FindingService findings;
    private final TriageService triage;
    private final ExceptionService exceptions;
    private final RepositoryService repositories;
    private final PolicyService policies;
    private final LlmFindingRepository history;

    LlmAllowlister(
            FindingService findings,
            TriageService triage,
            ExceptionService exceptions,
            RepositoryService repositories,
            PolicyService policies,
            LlmFindingRepository history) {
        this.findings = findings;
        this.triage = triage;
        this.exceptions = exceptions;
        this.repositories = repositories;
        this.policies = policies;
        this.history = history;
    }

    /** Call it under the subject's lock, so that it sees what was decided or imported while the model worked. */
    DecisionResult applyAdvice(TriageAdvice advice, Finding triaged, List<Target> targets, Decider decider) {
        if (!advice.isSureOfFalsePositive()) {
            return DecisionResult.ofChanged(0);
        }
        Finding current = findings.get(triaged.kind(), triaged.id().toString(), null, AccessScope.EVERYTHING);
        if (isOptedIn(current)
                && isEligible(current)
                && current.report().details().equals(triaged.report().details())
                && !history.hasPersonDecided(current)) {
            String reason = Markup.truncate(requireNonNullElse(advice.thoughts(), advice.title()), MAX_REASON_LENGTH);
            Decision allowlist = new Decision.AddAllowlist(AllowlistType.AI, reason, null, null, null);
            // The model words its reason anew each time, so each triage would be another request.
            return findPendingRequest(current)
                    .filter(id ->
                            triage.countChanges(targets, allowlist, decider).requested() > 0)
                    .map(id -> new DecisionResult(0, 1, id))
                    .orElseGet(() -> triage.decide(targets, allowlist, decider));
        }
        return DecisionResult.ofChanged(0);
    }

    private Optional<UUID> findPendingRequest(Finding finding) {
        ExceptionFilter filter = new ExceptionFilter(
                List.of(ExceptionStatus.PENDING),
                List.of(ExceptionType.ALLOWLIST),
                List.of(finding.id().toString()),
                List.of(),
                List.of());
        PageRequest newest = new PageRequest(MAX_REQUESTS_READ, null, 0, UnaryOperator.identity());
        return exceptions.page(filter, AccessScope.EVERYTHING, newest).items().stream()
                .filter(request -> request.advisory() == null)
                .map(ExceptionRequest::id)
                .findFirst();
    }

    private boolean isOptedIn(Finding finding) {
        Repository repository = finding.repository() == null
                ? null
                : repositories.get(finding.repository().id().toString(), AccessScope.EVERYTHING);
        return Boolean.TRUE.equals(policies.effective(repository).allowlistByModel());
    }

    /** Excludes pull requests, whose authors write what the model reads, and secrets that are known to work. */
    private static boolean isEligible(Finding finding) {
        return finding.state().resolvedAt() == null
                && finding.report().pullRequest().isEmpty()
                && !finding.report().isVerified();
    }
}
