package dev.merlon.program.sync;

import dev.merlon.domain.Ids;
import dev.merlon.domain.TenantId;
import dev.merlon.events.EventFollower;
import dev.merlon.events.EventReader;
import dev.merlon.tenancy.JobQueue;
import dev.merlon.tenancy.SubjectLocks;
import dev.merlon.tenancy.TenantContext;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Supplier;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Applies the event log to the projections, from a stored position. A job does this after each change. A request that
 * finds the projections behind first catches them up itself, so it sees every change that was committed before it.
 */
@Service
public class ProjectionRunner extends EventFollower {
    /**
     * The job's key is usually empty. If priority scores rose without an event, it is the id of the repository to check
     * again, or {@code none} for findings without a repository.
     */
    public static final String JOB = "follow-for-manager";

    private static final UUID LOCK_ID = Ids.fromName("manager");
    private static final Duration LOCK_RETRY_DELAY = Duration.ofSeconds(2);

    // Beyond either limit, one pass over all findings is cheaper than looking each one up.
    private static final int MAX_BATCHES = 5_000;
    private static final int MAX_FINDINGS = 250_000;

    /** A pass over at most this many batches and findings that changes nothing does not store its position. */
    private static final int CHECKPOINT_THRESHOLD = 100;

    /** The positions that this node has not stored. Losing one is harmless, since a batch can be applied twice. */
    private final Map<TenantId, Long> localPositions = new ConcurrentHashMap<>();

    private final List<Projection> projections;
    private final EventReader events;
    private final ProjectionRepository repository;
    private final TransactionTemplate transactions;
    private final SubjectLocks locks;
    private final JobQueue jobs;
    private final Clock clock;

    ProjectionRunner(
            List<Projection> projections,
            EventReader events,
            ProjectionRepository repository,
            TransactionTemplate transactions,
            SubjectLocks locks,
            JobQueue jobs,
            Clock clock) {
        super(JOB);
        this.projections = projections;
        this.events = events;
        this.repository = repository;
        this.transactions = transactions;
        this.locks = locks;
        this.jobs = jobs;
        this.clock = clock;
    }

    /** Catches up, then runs a query in a new transaction. If nothing has changed, it neither waits nor writes. */
    public <T> T read(Supplier<T> query) {
        if (transactions.execute(status -> isBehind())) {
            locks.inLockedTransaction(List.of(LOCK_ID), this::catchUp);
        }
        return transactions.execute(status -> query.get());
    }

    /** Catches up and then runs a change, in one new transaction that holds the projections' lock. */
    public <T> T write(Supplier<T> change) {
        return locks.inLockedTransaction(List.of(LOCK_ID), () -> {
            catchUp();
            T result = change.get();
            // The trigger of a batch that commits meanwhile cannot see this change, and may store no job.
            jobs.schedule(JOB, "", clock.instant().plus(LOCK_RETRY_DELAY));
            return result;
        });
    }

    /** Retries later if the lock is taken. Only a few threads may wait for locks, and imports need to. */
    @Override
    protected void run(String key, int attempt) {
        if (!transactions.execute(status -> repository.hasWork() && (!key.isEmpty() || isBehind()))) {
            return;
        }
        AtomicBoolean isDone = new AtomicBoolean();
        locks.tryInLockedTransaction(LOCK_ID, () -> {
            catchUp();
            if (!key.isEmpty()) {
                List<UUID> open = repository.findOpenFindings(Ids.parse(key).orElse(null));
                applyAll(new FindingChanges(open, FindingChanges.NONE.scannedScope()));
            }
            isDone.set(true);
        });
        if (!isDone.get()) {
            jobs.schedule(JOB, key, clock.instant().plus(LOCK_RETRY_DELAY));
        }
    }

    private boolean isBehind() {
        Optional<Long> stored = repository.findPosition();
        return stored.isEmpty()
                || !isApplied(stored.get(), events.latestPosition())
                || projections.stream().anyMatch(Projection::isDue);
    }

    /** Reads the latest position first, so that the next pass covers whatever commits during this one. */
    private FindingChanges catchUp() {
        Long stored = repository.findPosition().orElse(null);
        long latest = events.latestPosition();
        if (stored == null) {
            repository.savePosition(latest);
            return applyAll(FindingChanges.ALL);
        }
        long applied = appliedPosition(stored, latest);
        if (applied == latest) {
            return applyAll(FindingChanges.NONE);
        }
        FindingChanges changes = applyAll(loadChanges(applied, latest));
        List<UUID> findings = changes.findingIds();
        if (findings == null
                || findings.size() > CHECKPOINT_THRESHOLD
                || events.hasMoreBatchesThan(CHECKPOINT_THRESHOLD, stored)
                || repository.transactionHasWritten()) {
            repository.savePosition(latest);
        } else {
            localPositions.put(TenantContext.current(), latest);
        }
        return changes;
    }

    private boolean isApplied(long stored, long latest) {
        return appliedPosition(stored, latest) == latest;
    }

    /** This node may remember a position beyond the latest, since removing the sample data takes its events out of the log. */
    private long appliedPosition(long stored, long latest) {
        return Math.max(stored, Math.min(latest, localPositions.getOrDefault(TenantContext.current(), 0L)));
    }

    private FindingChanges loadChanges(long applied, long latest) {
        if (events.hasMoreBatchesThan(MAX_BATCHES, applied)) {
            return FindingChanges.ALL;
        }
        return events.changesBetween(applied, latest, MAX_FINDINGS)
                .map(changes -> new FindingChanges(changes.findingIds(), changes.repositories()))
                .orElse(FindingChanges.ALL);
    }

    private FindingChanges applyAll(FindingChanges changes) {
        projections.forEach(projection -> projection.apply(changes));
        return changes;
    }
}
