package dev.merlon.findings.decisions;

import dev.merlon.events.EventLog;
import dev.merlon.findings.Actor;
import dev.merlon.findings.history.FieldChange;
import dev.merlon.findings.history.HistoryNote;
import dev.merlon.findings.history.HistoryService;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.leaks.ReportedSecretService;
import dev.merlon.tenancy.SubjectLocks;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/**
 * Applies people's decisions, and records them in the findings' histories. A decision applies on every branch, and
 * survives later imports. Each is first planned as a list of changes, which a dry run only counts.
 *
 * <p>Every decision passes through here, so this is where the {@link ExceptionRules} are enforced.
 */
@Service
public class TriageService {
    /** A decision's plans, and the findings and changes that were taken out of them to wait for approval. */
    private record Screened(List<Plan> plans, List<FindingSnapshot> held, List<FieldChange> heldChanges) {
        DecisionResult toResult(@Nullable UUID exceptionId) {
            return new DecisionResult(
                    plans.stream().mapToInt(plan -> plan.targets().size()).sum(), held.size(), exceptionId);
        }
    }

    private final DecisionPlanner planner;
    private final ExceptionRules rules;
    private final ApprovalQueue queue;
    private final AdvisoryDecisionBatch.Factory batches;
    private final MigratedDecisions migrated;
    private final HistoryService history;
    private final SubjectLocks locks;
    private final EventLog events;
    private final ReportedSecretService secrets;
    private final Clock clock;

    TriageService(
            DecisionPlanner planner,
            ExceptionRules rules,
            ApprovalQueue queue,
            AdvisoryDecisionBatch.Factory batches,
            MigratedDecisions migrated,
            HistoryService history,
            SubjectLocks locks,
            EventLog events,
            ReportedSecretService secrets,
            Clock clock) {
        this.planner = planner;
        this.rules = rules;
        this.queue = queue;
        this.batches = batches;
        this.migrated = migrated;
        this.history = history;
        this.locks = locks;
        this.events = events;
        this.secrets = secrets;
        this.clock = clock;
    }

    /**
     * Applies the decision in one transaction. The findings for which the decider needs an approval stay as they are, and
     * become one request. A repeat changes none, and makes no second request.
     */
    public DecisionResult decide(List<Target> targets, Decision decision, Decider decider) {
        Decision masked = decision.mapText(secrets::mask);
        return locks.inLockedTransaction(Target.subjects(targets), () -> {
            Screened screened = screen(targets, masked, decider);
            screened.plans().forEach(plan -> carryOut(plan, plan.decision().toHistoryNote(), decider.actor()));
            return screened.toResult(
                    screened.held().isEmpty()
                            ? null
                            : queue.add(masked, screened.held(), screened.heldChanges(), decider));
        });
    }

    /** Like {@link #decide}, but also writes plural events, such as {@code new-allowlisted-findings}. */
    public DecisionResult decideInBulk(List<Target> targets, Decision decision, Decider decider) {
        return locks.inLockedTransaction(Target.subjects(targets), () -> {
            DecisionResult result = decide(targets, decision, decider);
            events.addBatchEvents(decider.actor().id());
            return result;
        });
    }

    /** Starts a batch of decisions within the caller's locked transaction. Their deciders must need no approval. */
    public AdvisoryDecisionBatch startBatch() {
        return batches.start();
    }

    /** Returns the way in for decisions that were made in another server. It holds them to the same rules. */
    public MigratedDecisions migratedDecisions() {
        return migrated;
    }

    /** Returns the numbers that {@link #decide} would, and rejects what it would reject. */
    @Transactional(readOnly = true)
    public DecisionResult countChanges(List<Target> targets, Decision decision, Decider decider) {
        return screen(targets, decision.mapText(secrets::mask), decider).toResult(null);
    }

    /** Applies an approved decision to what is still as its requester saw it. The caller holds the subjects' locks. */
    @Transactional(propagation = Propagation.MANDATORY)
    public Map<UUID, ApprovalEffect> applyApproved(
            List<FindingSnapshot> findings, Decision decision, Approval approval) {
        Map<UUID, FindingSnapshot.Remainder> remainders = findRemainders(findings, decision);
        List<Target> targets = remainders.values().stream()
                .flatMap(remainder -> Stream.ofNullable(remainder.target()))
                .toList();
        Set<UUID> changed = new HashSet<>();
        for (ExceptionRules.Group group : rules.group(targets, decision)) {
            Decision capped = rules.cap(decision, group.rules());
            Plan plan = planner.plan(group.targets(), capped, approval.requester(), approval.approver(), null);
            HistoryNote note = capped.toHistoryNote();
            carryOut(plan, note.ofException(approval.exceptionId(), note.type()), approval.requester());
            changed.addAll(Target.findingIds(plan.targets()));
        }
        if (changed.size() > 1) {
            events.addBatchEvents(approval.requester().id());
        }
        Map<UUID, ApprovalEffect> effects = new HashMap<>();
        remainders.forEach((id, remainder) -> effects.put(
                id, new ApprovalEffect(changed.contains(id), remainder.target() == null, remainder.note())));
        return effects;
    }

    private Screened screen(List<Target> targets, Decision decision, Decider decider) {
        requireValid(targets, decision);
        Screened screened = new Screened(new ArrayList<>(), new ArrayList<>(), new ArrayList<>());
        for (ExceptionRules.Group group : rules.group(targets, decision)) {
            rules.requireWithinCap(decision, group.rules());
            Plan plan = planner.plan(
                    group.targets(),
                    rules.cap(decision, group.rules()),
                    decider.actor(),
                    null,
                    group.rules().limitFor(decider));
            List<FindingSnapshot> held =
                    decider.needsApproval() ? rules.findNeedingApproval(plan, group.rules()) : List.of();
            Set<UUID> heldIds =
                    held.stream().map(finding -> finding.target().findingId()).collect(Collectors.toSet());
            screened.plans().add(plan.keeping(id -> !heldIds.contains(id)));
            screened.held().addAll(held);
            screened.heldChanges().addAll(plan.keeping(heldIds::contains).changes());
        }
        return screened;
    }

    private void requireValid(List<Target> targets, Decision decision) {
        if (hasEnded(decision)) {
            String field = decision instanceof Decision.ExtendDueDate ? "dueAt" : "expiresAt";
            throw MerlonException.badValue(field, String.valueOf(decision.endsAt()), "is not in the future");
        }
        List<UUID> forbidden = planner.findForbiddenBySla(targets, decision);
        if (!forbidden.isEmpty()) {
            throw MerlonException.invalid("the due date of finding " + forbidden.get(0)
                            + " cannot be extended, because it has no SLA with allowExtensions")
                    .with("findingIds", forbidden);
        }
    }

    private Map<UUID, FindingSnapshot.Remainder> findRemainders(List<FindingSnapshot> findings, Decision decision) {
        List<Target> targets = findings.stream().map(FindingSnapshot::target).toList();
        Map<UUID, FindingRisk> risks = rules.assess(targets);
        boolean hasEnded = hasEnded(decision);
        Map<UUID, FindingSnapshot.Remainder> remainders = new LinkedHashMap<>();
        for (FindingSnapshot finding : findings) {
            UUID id = finding.target().findingId();
            remainders.put(
                    id,
                    hasEnded
                            ? new FindingSnapshot.Remainder(null, "the requested term has passed")
                            : finding.compareWith(risks.getOrDefault(id, FindingRisk.GONE)));
        }
        for (UUID id : planner.findForbiddenBySla(targets, decision)) {
            remainders.put(id, new FindingSnapshot.Remainder(null, "the finding's SLA no longer allows extensions"));
        }
        return remainders;
    }

    private boolean hasEnded(Decision decision) {
        Instant end = decision.endsAt();
        return end != null && !end.isAfter(clock.instant());
    }

    private void carryOut(Plan plan, HistoryNote note, Actor actor) {
        if (!plan.targets().isEmpty()) {
            history.record(note, plan.changes(), actor.id());
            plan.store().accept(plan.targets());
        }
    }
}
