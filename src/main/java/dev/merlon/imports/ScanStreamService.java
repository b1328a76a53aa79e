package dev.merlon.imports;

import static java.util.Objects.requireNonNull;

import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import com.github.kagkarlsson.scheduler.task.schedule.FixedDelay;
import dev.merlon.catalog.AccessScopeSql;
import dev.merlon.catalog.RepositoryChanged;
import dev.merlon.domain.Ids;
import dev.merlon.domain.scan.Coverage;
import dev.merlon.findings.state.FindingStateUpdater;
import dev.merlon.findings.state.PullRequestsTouched;
import dev.merlon.findings.streams.ScanStream;
import dev.merlon.findings.streams.ScanStream.RetireReason;
import dev.merlon.findings.streams.ScanStreamRepository;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.identity.TenantService;
import dev.merlon.imports.history.ImportRepository;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.PageRequest;
import dev.merlon.infra.paging.SortOrder;
import dev.merlon.inventory.InventoryUpdater;
import dev.merlon.leaks.PullRequestRef;
import dev.merlon.tenancy.SubjectLocks;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.EventListener;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Lists scan streams and retires them. A finding is archived once all the streams that have it are retired. */
@Service
public class ScanStreamService {
    public static final Duration MAX_PULL_REQUEST_IDLE = Duration.ofDays(30);
    private static final Duration MAX_BRANCH_IDLE = Duration.ofDays(180);
    private static final int MAX_STALE_DAYS = 36_500;

    private final ScanStreamRepository repository;
    private final ImportRepository imports;
    private final FindingStateUpdater states;
    private final InventoryUpdater inventory;
    private final SubjectLocks locks;
    private final TransactionTemplate transactions;
    private final ApplicationEventPublisher publisher;
    private final Clock clock;

    ScanStreamService(
            ScanStreamRepository repository,
            ImportRepository imports,
            FindingStateUpdater states,
            InventoryUpdater inventory,
            SubjectLocks locks,
            TransactionTemplate transactions,
            ApplicationEventPublisher publisher,
            Clock clock) {
        this.repository = repository;
        this.imports = imports;
        this.states = states;
        this.inventory = inventory;
        this.locks = locks;
        this.transactions = transactions;
        this.publisher = publisher;
        this.clock = clock;
    }

    /** Returns the last commit that was scanned on each repository's default branch, where one is known. */
    public Map<UUID, String> defaultBranchCommits(List<UUID> repositoryIds) {
        UUID[] ids = repositoryIds.toArray(UUID[]::new);
        return transactions.execute(status -> repository.findLatestOnDefaultBranch(ids)).stream()
                .collect(Collectors.toMap(stream -> requireNonNull(stream.repositoryId()), ScanStream::commit));
    }

    public Page<ScanStream> list(
            AccessScope access, @Nullable Long staleDays, @Nullable Boolean isRetired, PageRequest page) {
        if (staleDays != null && (staleDays < 0 || staleDays > MAX_STALE_DAYS)) {
            throw MerlonException.badValue("staleDays", staleDays.toString(), "is not between 0 and " + MAX_STALE_DAYS);
        }
        Specification<ScanStream> filter = AccessScopeSql.<ScanStream>specification(access, "repositoryId")
                .and((root, query, builder) -> root.get("sourceStreamId").isNull())
                .and((root, query, builder) -> staleDays == null
                        ? null
                        : builder.lessThanOrEqualTo(
                                root.get("scannedAt"), clock.instant().minus(Duration.ofDays(staleDays))))
                .and((root, query, builder) -> isRetired == null
                        ? null
                        : isRetired
                                ? root.get("retiredAt").isNotNull()
                                : root.get("retiredAt").isNull());
        return transactions.execute(status -> page.fetch(repository, filter, SortOrder.ASC, ScanStream::id));
    }

    public ScanStream retire(String id, AccessScope access, Caller caller) {
        ScanStream stream = Ids.parse(id)
                .flatMap(repository::findById)
                .filter(found -> access.covers(found.repositoryId()) && !found.isDerived())
                .orElseThrow(() -> MerlonException.notFound("stream", id));
        locks.inLockedTransaction(
                List.of(stream.subjectId()), () -> retire(List.of(stream), RetireReason.REQUEST, caller.accountId()));
        return stream;
    }

    /** Retires every tool's streams of a cloud account, in the current transaction. */
    public void retireAccount(String accountId, UUID userId) {
        List<ScanStream> streams = repository.findOfAccount(accountId);
        locks.lock(subjectsOf(streams));
        retire(streams, RetireReason.REQUEST, userId);
    }

    @EventListener
    void onRepositoryChanged(RepositoryChanged change) {
        List<ScanStream> streams = repository.findByRepositoryId(change.repositoryId());
        Set<UUID> subjects = subjectsOf(streams);
        locks.lock(subjects);
        if (change instanceof RepositoryChanged.Archived) {
            retire(streams, RetireReason.ARCHIVE, change.userId());
        } else {
            states.refreshStreams(streams.stream().map(ScanStream::id).toList(), change.userId());
            states.removeMergedFromPullRequests(subjects, change.userId());
            inventory.reconcile(subjects, clock.instant(), "");
        }
    }

    @Bean
    Task<Void> retireQuietStreams(TenantService tenants) {
        return Tasks.recurring("retire-quiet-streams", FixedDelay.ofHours(1))
                .execute((job, context) -> tenants.forEach(() -> {
                    retireAll(this::findIdle, RetireReason.AGE);
                    retireAll(this::findDroppedOut, RetireReason.STOPPED);
                }));
    }

    private void retireAll(Supplier<List<ScanStream>> due, RetireReason reason) {
        Set<UUID> subjects = transactions.execute(status -> subjectsOf(due.get()));
        for (UUID subject : subjects) {
            locks.inLockedTransaction(List.of(subject), () -> {
                // Read again, because a stream may have reported while this waited for the lock.
                Stream<ScanStream> stillDue =
                        due.get().stream().filter(stream -> stream.subjectId().equals(subject));
                return retire(stillDue.toList(), reason, null);
            });
        }
    }

    private List<ScanStream> findIdle() {
        Instant now = clock.instant();
        return repository.findIdle(now.minus(MAX_PULL_REQUEST_IDLE), now.minus(MAX_BRANCH_IDLE));
    }

    private List<ScanStream> findDroppedOut() {
        Duration limit = Coverage.MAX_UNCOVERED;
        return repository.findAllById(
                imports.findDroppedOutStreams(clock.instant().minus(limit), (int) limit.toDays()));
    }

    private int retire(List<ScanStream> streams, RetireReason reason, @Nullable UUID userId) {
        List<UUID> ids = streams.stream().map(ScanStream::id).toList();
        int retired = repository.retire(ids.toArray(UUID[]::new), reason.name(), clock.instant());
        if (retired > 0) {
            states.refreshStreams(ids, userId);
            inventory.reconcile(subjectsOf(streams), clock.instant(), "");
            // A stream without findings matters to its pull request too, if its last scan failed.
            publisher.publishEvent(new PullRequestsTouched(streams.stream()
                    .filter(stream -> !stream.pullRequest().isEmpty())
                    .map(stream -> new PullRequestRef(stream.repositoryId(), stream.pullRequest()))
                    .collect(Collectors.toSet())));
        }
        return retired;
    }

    private static Set<UUID> subjectsOf(List<ScanStream> streams) {
        return streams.stream().map(ScanStream::subjectId).collect(Collectors.toSet());
    }
}
