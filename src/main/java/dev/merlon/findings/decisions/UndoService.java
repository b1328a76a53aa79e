package dev.merlon.findings.decisions;

import dev.merlon.findings.Actor;
import dev.merlon.infra.errors.ErrorKind;
import dev.merlon.infra.errors.MerlonException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.function.Supplier;
import org.springframework.stereotype.Service;

/**
 * Keeps what an action replaces, so that a {@link Decision.Undo} can put it back. An undo needs no approval: it is open only
 * to the same person, for a day, and it restores nothing that was not in force before.
 */
@Service
public class UndoService {
    private static final Duration TERM = Duration.ofDays(1);

    private final UndoRepository repository;
    private final Clock clock;

    UndoService(UndoRepository repository, Clock clock) {
        this.repository = repository;
        this.clock = clock;
    }

    /** Runs a decision on these targets. The current transaction holds their subjects' locks. */
    public DecisionResult record(UUID undoId, List<Target> targets, Actor actor, Supplier<DecisionResult> decision) {
        List<UUID> ids = Target.findingIds(targets);
        repository.saveBefore(undoId, ids, actor.id(), clock.instant());
        DecisionResult result = decision.get();
        repository.saveAfter(undoId, ids);
        return result;
    }

    public void requireUndoable(UUID undoId, Actor actor) {
        if (repository
                .findTime(undoId, actor.id())
                .filter(clock.instant().minus(TERM)::isBefore)
                .isEmpty()) {
            throw MerlonException.of(
                    ErrorKind.NOT_FOUND,
                    "there is nothing to undo: the action has been undone, is more than a day old, or is not yours");
        }
    }

    /** Keeps rows beyond their term, so that an undo that has started as a job can finish. */
    public void prune() {
        repository.deleteBefore(clock.instant().minus(TERM.multipliedBy(2)));
    }
}
