package dev.merlon.findings.decisions;

import dev.merlon.findings.Actor;
import dev.merlon.findings.history.FieldChange;
import dev.merlon.findings.history.HistoryService;
import dev.merlon.findings.reports.ReportedCodeRepository;
import dev.merlon.findings.state.FindingStateUpdater;
import dev.merlon.findings.state.FindingStateUpdater.Cause;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Component;

/** Works out what each kind of decision changes, and how to store it. {@link TriageService} carries the plans out. */
@Component
class DecisionPlanner {
    private final DecisionRepository decisions;
    private final AllowlistRepository allowlists;
    private final ExtensionRepository extensions;
    private final UndoRepository undos;
    private final ReportedCodeRepository code;
    private final AllowlistExpiryJob expiry;
    private final HistoryService history;
    private final FindingStateUpdater states;
    private final ApplicationEventPublisher publisher;
    private final Clock clock;

    DecisionPlanner(
            DecisionRepository decisions,
            AllowlistRepository allowlists,
            ExtensionRepository extensions,
            UndoRepository undos,
            ReportedCodeRepository code,
            AllowlistExpiryJob expiry,
            HistoryService history,
            FindingStateUpdater states,
            ApplicationEventPublisher publisher,
            Clock clock) {
        this.decisions = decisions;
        this.allowlists = allowlists;
        this.extensions = extensions;
        this.undos = undos;
        this.code = code;
        this.expiry = expiry;
        this.history = history;
        this.states = states;
        this.publisher = publisher;
        this.clock = clock;
    }

    /**
     * Plans a decision.
     *
     * @param approver null unless the decision was a request
     * @param validBelow the rank of the severity from which the actor would have needed approval; null if there is none
     */
    Plan plan(
            List<Target> targets,
            Decision decision,
            Actor actor,
            @Nullable Actor approver,
            @Nullable Integer validBelow) {
        if (decision instanceof Decision.AddAllowlist allowlist) {
            return planAllowlist(targets, allowlist, actor, approver, validBelow);
        } else if (decision instanceof Decision.RemoveAllowlist removal) {
            return planRemoval(targets, removal, actor);
        } else if (decision instanceof Decision.Undo undo) {
            return planUndo(targets, undo, actor);
        } else if (decision instanceof Decision.SetOverrides overrides) {
            return Plan.of(decision, targets, decisions.findOverrideChanges(targets, overrides), changed -> {
                decisions.override(changed, overrides, validBelow);
                refresh(changed, Cause.DECISION, null, actor);
            });
        } else if (decision instanceof Decision.ExtendDueDate extension) {
            return Plan.of(decision, targets, extensions.findChanges(targets, extension.dueAt()), changed -> {
                extensions.extend(changed, extension.dueAt());
                refresh(changed, Cause.DECISION, extension.reason(), actor);
            });
        } else if (decision instanceof Decision.Assign assign) {
            List<FieldChange> changes = decisions.findAssigneeChanges(Target.findingIds(targets), assign.assignee());
            return Plan.of(decision, targets, changes, changed -> {
                decisions.assign(Target.findingIds(changed), assign.assignee());
                refresh(changed, Cause.DECISION, null, actor);
            });
        }
        // A comment is stored only in the history.
        String text = ((Decision.Comment) decision).text();
        List<UUID> ids = history.findWithoutLastComment(Target.findingIds(targets), text, actor.id());
        return Plan.of(
                decision, targets, ids.stream().map(FieldChange::ofNoField).toList(), changed -> {});
    }

    /** Returns the findings whose SLA rules the decision out. */
    List<UUID> findForbiddenBySla(List<Target> targets, Decision decision) {
        return decision instanceof Decision.ExtendDueDate ? extensions.findNotExtensible(targets) : List.of();
    }

    private Plan planAllowlist(
            List<Target> targets,
            Decision.AddAllowlist allowlist,
            Actor actor,
            @Nullable Actor approver,
            @Nullable Integer validBelow) {
        Instant expiresAt = allowlist.expiresAt();
        return Plan.of(allowlist, targets, allowlists.findChangesOfAdding(targets, allowlist), changed -> {
            if (approver != null) {
                code.markOtherCodeAsEdited(changed.stream().collect(Collectors.toMap(Target::findingId, Target::ref)));
            }
            allowlists.add(changed, allowlist, actor, approver, validBelow, clock.instant());
            refresh(changed, Cause.DECISION, allowlist.reason(), actor);
            publisher.publishEvent(new AllowlistsChanged(Target.findingIds(changed), true, actor.id()));
            if (expiresAt != null) {
                expiry.schedule(expiresAt);
            }
        });
    }

    private Plan planRemoval(List<Target> targets, Decision.RemoveAllowlist removal, Actor actor) {
        String advisory = removal.advisory();
        List<FieldChange> changes = advisory == null
                ? allowlists.findChangesOfRemovingWhole(targets)
                : allowlists.findChangesOfRemoving(Target.findingIds(targets), advisory);
        return Plan.of(removal, targets, changes, changed -> {
            List<UUID> ids = Target.findingIds(changed);
            if (advisory == null) {
                allowlists.removeWhole(changed);
                decisions.refuseSuppressions(ids);
            } else {
                allowlists.remove(ids, advisory);
            }
            refresh(changed, Cause.LIFTED_ALLOWLIST, removal.reason(), actor);
            List<UUID> withoutAny = allowlists.findWithoutAny(ids);
            if (!withoutAny.isEmpty()) {
                publisher.publishEvent(new AllowlistsChanged(withoutAny, false, actor.id()));
            }
        });
    }

    private Plan planUndo(List<Target> targets, Decision.Undo undo, Actor actor) {
        List<FieldChange> changes = undos.findChanges(undo.undoId(), Target.findingIds(targets));
        return Plan.of(undo, targets, changes, changed -> {
            undos.restore(undo.undoId(), Target.findingIds(changed));
            refresh(changed, Cause.LIFTED_ALLOWLIST, "undone", actor);
            // A review of the undone allowlist is called off, and one that was reviewed before needs no second review.
            Set<UUID> unreviewed = Set.copyOf(allowlists.findWithUnreviewed(Target.findingIds(changed)));
            changes.stream()
                    .filter(change -> UndoRepository.ALLOWLIST_TYPE.equals(change.field()))
                    .map(FieldChange::findingId)
                    .collect(Collectors.groupingBy(unreviewed::contains))
                    .forEach((needsReview, ids) ->
                            publisher.publishEvent(new AllowlistsChanged(ids, needsReview, actor.id())));
            // An allowlist's expiry may have passed while it was lifted.
            allowlists.findInForce(Target.findingIds(changed)).stream()
                    .flatMap(allowlist -> Stream.ofNullable(allowlist.expiresAt()))
                    .filter(expiresAt -> !expiresAt.isAfter(clock.instant()))
                    .findAny()
                    .ifPresent(expiry::schedule);
        });
    }

    private void refresh(List<Target> changed, Cause cause, @Nullable String reason, Actor actor) {
        List<UUID> ids = Target.findingIds(changed);
        decisions.markDecided(ids, clock.instant());
        states.refresh(ids, cause, reason, actor.id());
    }
}
