package dev.merlon.actions;

import dev.merlon.audit.AuditContext;
import dev.merlon.domain.Ids;
import dev.merlon.findings.decisions.Decider;
import dev.merlon.findings.decisions.Decision;
import dev.merlon.findings.decisions.DecisionResult;
import dev.merlon.findings.decisions.Target;
import dev.merlon.findings.decisions.TargetSelector;
import dev.merlon.findings.decisions.UndoService;
import dev.merlon.findings.query.FindingQuery;
import dev.merlon.identity.AccessScope;
import dev.merlon.infra.RequestLimits;
import dev.merlon.leaks.ReportedSecretService;
import dev.merlon.tenancy.SubjectLocks;
import java.time.Clock;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Applies one action to findings of any kind. One chunk is applied at once, and anything more becomes a job. */
@Service
public class FindingActionService {
    /**
     * The number of findings that matched, and what became of them.
     *
     * @param result with a job, a forecast for only some of the findings
     * @param undoId null unless the action is undoable and has changed something, or may yet
     */
    public record Outcome(
            long matched,
            DecisionResult result,
            @Nullable ActionJob job,
            @Nullable UUID undoId) {}

    private final TargetSelector selector;
    private final ActionExecutor executor;
    private final ActionJobService jobs;
    private final SubjectLocks locks;
    private final ReportedSecretService secrets;
    private final UndoService undo;
    private final RequestLimits limits;
    private final Clock clock;

    FindingActionService(
            TargetSelector selector,
            ActionExecutor executor,
            ActionJobService jobs,
            SubjectLocks locks,
            ReportedSecretService secrets,
            UndoService undo,
            RequestLimits limits,
            Clock clock) {
        this.selector = selector;
        this.executor = executor;
        this.jobs = jobs;
        this.locks = locks;
        this.secrets = secrets;
        this.undo = undo;
        this.limits = limits;
        this.clock = clock;
    }

    /** If the body names findings by their ids, all of them must be within the scope, or none is changed. */
    public Outcome run(ActionBody body, AccessScope access, Decider decider) {
        FindingAction action = Boolean.TRUE.equals(body.undoable())
                ? body.toAction().undoableBy(Ids.newId(clock.instant()))
                : body.toAction();
        List<String> ids = body.ids(limits.bulkIds());
        FindingQuery query = body.toQuery();
        boolean isDryRun = Boolean.TRUE.equals(body.dryRun());
        if (action.decision() instanceof Decision.Undo request) {
            undo.requireUndoable(request.undoId(), decider.actor());
            jobs.requireEnded(request.undoId());
        }
        if (isDryRun) {
            AuditContext.cancel();
        }
        AuditContext.addDetail("action", action.type());
        AuditContext.addDetail(
                "advisory", action.decision() == null ? null : action.decision().advisory());

        List<Target> targets = ids == null
                ? selector.selectSome(query, access, action.chunkSize() + 1)
                : selector.select(ids, query, access);
        if (action.firstChunkOf(targets).size() == targets.size()) {
            DecisionResult result =
                    isDryRun ? executor.countChanges(action, targets, decider) : apply(action, targets, decider);
            return new Outcome(
                    targets.size(), result, null, isDryRun || result.changed() == 0 ? null : action.undoId());
        }
        FindingQuery all = ids == null ? query : query.with(FindingQuery.FINDING_IDS, ids);
        return isDryRun
                ? count(action, all, access, decider)
                : startJob(action, all, action.firstChunkOf(targets), access, decider);
    }

    private DecisionResult apply(FindingAction action, List<Target> targets, Decider decider) {
        return locks.inLockedTransaction(Target.subjects(targets), () -> {
            DecisionResult result = executor.apply(action, targets, decider);
            AuditContext.addDetail("matched", targets.size());
            AuditContext.addDetail("changed", result.changed());
            AuditContext.addDetail("exceptionId", result.exceptionId());
            return result;
        });
    }

    private Outcome count(FindingAction action, FindingQuery query, AccessScope access, Decider decider) {
        AtomicLong matched = new AtomicLong();
        AtomicLong changed = new AtomicLong();
        AtomicLong requested = new AtomicLong();
        selector.forEachChunk(query, access, action.chunkSize(), targets -> {
            matched.addAndGet(targets.size());
            DecisionResult result = executor.countChanges(action, targets, decider);
            changed.addAndGet(result.changed());
            requested.addAndGet(result.requested());
        });
        return new Outcome(matched.get(), new DecisionResult(changed.get(), requested.get(), null), null, null);
    }

    private Outcome startJob(
            FindingAction action, FindingQuery query, List<Target> sample, AccessScope access, Decider decider) {
        // Reject now what the job would fail on. A ticket's project, and whether an SLA allows extensions, vary by
        // finding.
        DecisionResult forecast = action.type() == ActionType.TICKET || action.type() == ActionType.EXTEND
                ? count(action, query, access, decider).result()
                : executor.countChanges(action, sample, decider);
        ActionJob job = jobs.start(action.mapText(secrets::mask), query, access, decider);
        return new Outcome(job.total(), forecast, job, action.undoId());
    }
}
