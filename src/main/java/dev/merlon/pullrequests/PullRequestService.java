package dev.merlon.pullrequests;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Maps;
import dev.merlon.catalog.Policy;
import dev.merlon.catalog.PolicyService;
import dev.merlon.catalog.Repository;
import dev.merlon.catalog.RepositoryService;
import dev.merlon.findings.metrics.MetricsService;
import dev.merlon.findings.query.FindingQuery;
import dev.merlon.findings.query.FindingService;
import dev.merlon.findings.state.FindingIdSet;
import dev.merlon.identity.AccessScope;
import dev.merlon.imports.ScanStreamService;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.PageRequest;
import dev.merlon.leaks.PullRequestRef;
import dev.merlon.pullrequests.CheckSummarizer.Visibility;
import dev.merlon.pullrequests.LatestScanRepository.Scanned;
import dev.merlon.pullrequests.PullRequestVerdict.State;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Isolation;
import org.springframework.transaction.annotation.Transactional;

/** Says what blocks pull requests, by the rules of the status on their host. It works without a host too. */
@Service
@Transactional(readOnly = true, isolation = Isolation.REPEATABLE_READ)
public class PullRequestService {
    /** A verdict is worked out afresh, so a search for blocked pull requests has to stop somewhere. */
    private static final int MAX_EVALUATED = 50;

    private final CheckRepository checks;
    private final LatestScanRepository latestScans;
    private final CheckSummarizer summarizer;
    private final RepositoryService repositories;
    private final PolicyService policies;
    private final FindingService findings;
    private final MetricsService metrics;
    private final Clock clock;

    PullRequestService(
            CheckRepository checks,
            LatestScanRepository latestScans,
            CheckSummarizer summarizer,
            RepositoryService repositories,
            PolicyService policies,
            FindingService findings,
            MetricsService metrics,
            Clock clock) {
        this.checks = checks;
        this.latestScans = latestScans;
        this.summarizer = summarizer;
        this.repositories = repositories;
        this.policies = policies;
        this.findings = findings;
        this.metrics = metrics;
        this.clock = clock;
    }

    /** The repository must be within the scope. */
    public PullRequestVerdict get(Repository repository, String number, AccessScope access) {
        List<LatestScan> scans = latestScans.findOf(repository.id(), number);
        if (scans.isEmpty()) {
            throw MerlonException.notFound("pull request", number);
        }
        List<LatestScan> live = withoutExpired(scans);
        if (live.isEmpty()) {
            return new PullRequestVerdict(State.EXPIRED, null, false, null);
        }
        Policy policy = policies.effective(repository);
        CheckSummary whole = summarizer.summarize(number, live, policy, Visibility.ALL);
        CheckSummary visible =
                access.share() == null ? whole : summarizer.summarize(number, live, policy, visibilityOf(access));
        Optional<PullRequestCheck> check =
                checks.findById(StoredCheck.idOf(repository.id(), number)).map(StoredCheck::toRecord);
        boolean isPending = check.filter(sent -> sent.commit() != null && sent.passed() == null)
                .isPresent();
        return new PullRequestVerdict(
                State.of(whole.passed(), isPending),
                visible,
                visible.blocking().count() < whole.blocking().count(),
                check.map(PullRequestCheck::error).orElse(null));
    }

    /** Lists the pull requests of the last 30 days that are not known to be merged, the latest scan first. */
    public Page<ScannedPullRequest> list(AccessScope access, PageRequest page) {
        Page<Scanned> rows = latestScans.findScannedSince(oldestListed(), access, page);
        Set<PullRequestRef> withFindings =
                metrics.findPullRequestsWithOpenFindings(new AccessScope(access.repositoryIds(), false));
        Map<UUID, Repository> byId = repositoriesOf(rows.items());
        Policy defaults = policies.defaults();
        return rows.map(row -> describe(
                row, requireNonNull(byId.get(row.repositoryId())), defaults, mayBeBlocked(row, withFindings), access));
    }

    /**
     * Finds the first of the pull requests of {@link #list} that a failed scan blocks, or a finding that the caller may see.
     * It looks at the latest 50 that have either a failed scan or an open finding.
     */
    public List<ScannedPullRequest> findBlocked(AccessScope access, int limit) {
        List<Scanned> candidates = latestScans.findWithProblemOrAmong(
                oldestListed(), access, metrics.findPullRequestsWithOpenFindings(access), MAX_EVALUATED);
        if (candidates.isEmpty()) {
            return List.of();
        }
        Map<UUID, Repository> byId = repositoriesOf(candidates);
        Policy defaults = policies.defaults();
        return candidates.stream()
                .map(row -> describe(row, requireNonNull(byId.get(row.repositoryId())), defaults, true, access))
                .filter(pull -> !pull.problems().isEmpty() || pull.blocking().count() > 0)
                .limit(limit)
                .toList();
    }

    private Instant oldestListed() {
        return clock.instant().minus(ScanStreamService.MAX_PULL_REQUEST_IDLE);
    }

    private Map<UUID, Repository> repositoriesOf(List<Scanned> rows) {
        return Maps.uniqueIndex(
                repositories.findAll(rows.stream().map(Scanned::repositoryId).toList()), Repository::id);
    }

    private static boolean mayBeBlocked(Scanned row, Set<PullRequestRef> withOpenFindings) {
        return row.hasProblem() || withOpenFindings.contains(new PullRequestRef(row.repositoryId(), row.number()));
    }

    private ScannedPullRequest describe(
            Scanned row, Repository repository, Policy defaults, boolean mayBeBlocked, AccessScope access) {
        List<LatestScan> scans =
                mayBeBlocked ? withoutExpired(latestScans.findOf(row.repositoryId(), row.number())) : List.of();
        Policy policy = repository.policy().withDefaults(defaults);
        CheckSummarizer.Gate whole = summarizer.evaluate(row.number(), scans, policy, Visibility.ALL);
        CheckSummarizer.Gate visible = access.share() == null || whole.passed()
                ? whole
                : summarizer.evaluate(row.number(), scans, policy, visibilityOf(access));
        return new ScannedPullRequest(
                repository.id(),
                repository.name(),
                row.number(),
                row.branch(),
                row.scannedAt(),
                State.of(whole.passed(), row.isPending()),
                visible.problems(),
                CheckSummary.Section.of(visible.blocking()));
    }

    private Visibility visibilityOf(AccessScope access) {
        return (ids, pullRequest) -> {
            FindingIdSet visible = new FindingIdSet();
            ids.forEachBatch(batch -> visible.addAll(findings.ids(
                    FindingQuery.ALL
                            .with(
                                    FindingQuery.FINDING_IDS,
                                    Stream.of(batch).map(UUID::toString).toList())
                            .with(FindingQuery.PULL_REQUEST, pullRequest),
                    access)));
            return visible;
        };
    }

    private static List<LatestScan> withoutExpired(List<LatestScan> scans) {
        return scans.stream().filter(scan -> !scan.isExpired()).toList();
    }
}
