package dev.merlon.actions;

import static java.util.Objects.requireNonNullElse;

import com.github.kagkarlsson.scheduler.task.Task;
import dev.merlon.audit.AuditContext;
import dev.merlon.domain.Ids;
import dev.merlon.findings.decisions.Decider;
import dev.merlon.findings.decisions.DecisionResult;
import dev.merlon.findings.decisions.Target;
import dev.merlon.findings.exceptions.ExceptionSubmitter;
import dev.merlon.findings.query.FindingQuery;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.tenancy.JobQueue;
import dev.merlon.tenancy.SubjectLocks;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/**
 * Runs large actions in the background. Each chunk is applied in one transaction, which also stores the progress and
 * queues the next chunk. So a job goes on after a crash, and applies no chunk twice.
 */
@Service
public class ActionJobService {
    /** The key is {@code "<job id>:<number of findings processed before this chunk>"}. */
    private static final String CHUNK_JOB = "apply-action";

    /** With the queue's back-off, these take about three hours. That outlasts an import that holds a lock. */
    private static final int MAX_ATTEMPTS = 16;

    private static final Duration RETENTION = Duration.ofDays(30);
    private static final Logger LOG = LoggerFactory.getLogger(ActionJobService.class);

    private final ActionJobRepository repository;
    private final ActionExecutor executor;
    private final ExceptionSubmitter exceptions;
    private final SubjectLocks locks;
    private final JobQueue queue;
    private final Clock clock;

    ActionJobService(
            ActionJobRepository repository,
            ActionExecutor executor,
            ExceptionSubmitter exceptions,
            SubjectLocks locks,
            JobQueue queue,
            Clock clock) {
        this.repository = repository;
        this.executor = executor;
        this.exceptions = exceptions;
        this.locks = locks;
        this.queue = queue;
        this.clock = clock;
    }

    /** A token that is limited to repositories sees only its own jobs, since others count findings outside them. */
    public ActionJob get(String id, Caller caller) {
        return Ids.parse(id)
                .flatMap(repository::find)
                .filter(job -> !caller.isLimited()
                        || caller.accountId().equals(job.requestedBy().id()))
                .orElseThrow(() -> MerlonException.notFound("job", id));
    }

    /** Deletes the current tenant's jobs that finished long ago. */
    public void pruneFinished() {
        repository.deleteFinishedBefore(clock.instant().minus(RETENTION));
    }

    /** An undoable action's job has its {@code undoId} as its id. */
    void requireEnded(UUID undoId) {
        if (repository.find(undoId).filter(job -> job.finishedAt() == null).isPresent()) {
            throw MerlonException.conflict("the action is still running; undo it when it has ended");
        }
    }

    /** Stores the job together with the findings that match now. Later matches are not added. */
    @Transactional
    ActionJob start(FindingAction action, FindingQuery query, AccessScope access, Decider decider) {
        Instant now = clock.instant();
        UUID id = AuditContext.setTarget(requireNonNullElse(action.undoId(), Ids.newId(now)));
        long total = repository.insertTargets(id, query, access);
        AuditContext.addDetail("matched", total);
        repository.insert(id, action, total, decider, now);
        queue.enqueue(CHUNK_JOB, id + ":0");
        return repository.find(id).orElseThrow();
    }

    @Bean
    Task<Void> applyAction() {
        return JobQueue.task(CHUNK_JOB, (key, attempt) -> {
            String[] parts = key.split(":", 2);
            repository
                    .find(UUID.fromString(parts[0]))
                    .filter(job -> job.finishedAt() == null && job.processed() == Long.parseLong(parts[1]))
                    .ifPresent(job -> runOrFail(job, attempt));
        });
    }

    private void runOrFail(ActionJob job, int attempt) {
        try {
            applyNextChunk(job);
        } catch (RuntimeException failure) {
            if (failure instanceof MerlonException error && error.kind().isCallersFault()) {
                fail(job, error.getMessage());
            } else if (attempt >= MAX_ATTEMPTS) {
                LOG.error("Giving up on the action job {}", job.id(), failure);
                fail(job, "an error kept recurring, and the server's log has it");
            } else {
                throw failure;
            }
        }
    }

    private void fail(ActionJob job, String error) {
        locks.inLockedTransaction(List.of(), () -> {
            if (repository.lockIfUnchanged(job)) {
                repository.fail(job, error, clock.instant());
                exceptions.submit(job.id());
            }
            return job;
        });
    }

    private void applyNextChunk(ActionJob job) {
        FindingAction action = repository.findAction(job.id());
        List<Target> targets = action.firstChunkOf(repository.findNextTargets(job, action.chunkSize()));
        locks.inLockedTransaction(Target.subjects(targets), () -> {
            // A node that was presumed dead may have been working on the same chunk.
            if (repository.lockIfUnchanged(job)) {
                DecisionResult result = executor.apply(action, targets, repository.findDecider(job));
                long processed = job.processed() + targets.size();
                repository.advance(job, processed, result, processed == job.total() ? clock.instant() : null);
                if (processed < job.total()) {
                    queue.enqueue(CHUNK_JOB, job.id() + ":" + processed);
                } else {
                    exceptions.submit(job.id());
                }
            }
            return job;
        });
    }
}
