package dev.merlon.actions;

import static java.util.Objects.requireNonNull;

import dev.merlon.domain.FindingId;
import dev.merlon.findings.decisions.Decider;
import dev.merlon.findings.decisions.Decision;
import dev.merlon.findings.decisions.DecisionResult;
import dev.merlon.findings.decisions.Target;
import dev.merlon.findings.decisions.TriageService;
import dev.merlon.findings.decisions.UndoService;
import dev.merlon.findings.query.FindingService;
import dev.merlon.tickets.TicketService;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Applies an action to one chunk of findings, or counts what that would change. */
@Component
class ActionExecutor {
    private final TriageService triage;
    private final TicketService tickets;
    private final FindingService findings;
    private final UndoService undo;

    ActionExecutor(TriageService triage, TicketService tickets, FindingService findings, UndoService undo) {
        this.triage = triage;
        this.tickets = tickets;
        this.findings = findings;
        this.undo = undo;
    }

    /** Returns the numbers that {@link #apply} would, and rejects what it would reject. */
    DecisionResult countChanges(FindingAction action, List<Target> targets, Decider decider) {
        Decision decision = action.decision();
        return decision == null
                ? DecisionResult.ofChanged(findNeedingTickets(action, targets).size())
                : triage.countChanges(targets, decision, decider);
    }

    /** The current transaction holds the subjects' locks. */
    DecisionResult apply(FindingAction action, List<Target> targets, Decider decider) {
        Decision decision = action.decision();
        if (decision != null) {
            Supplier<DecisionResult> decide = () -> triage.decideInBulk(targets, decision, decider);
            return action.undoId() == null
                    ? decide.get()
                    : undo.record(action.undoId(), targets, decider.actor(), decide);
        }
        List<FindingId> needing = findNeedingTickets(action, targets);
        tickets.queue(
                findings.findPrimary(needing).values(),
                requireNonNull(action.ticket()),
                decider.actor().id());
        return DecisionResult.ofChanged(needing.size());
    }

    private List<FindingId> findNeedingTickets(FindingAction action, List<Target> targets) {
        return tickets.findNeedingTickets(Target.findingIds(targets), requireNonNull(action.ticket()));
    }
}
