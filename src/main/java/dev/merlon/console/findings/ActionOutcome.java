package dev.merlon.console.findings;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.actions.ActionJob;
import dev.merlon.actions.ActionType;
import dev.merlon.actions.FindingActionService;
import dev.merlon.console.Display;
import dev.merlon.findings.decisions.DecisionResult;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * What the message after an action shows.
 *
 * @param runningJob null once the action has ended
 */
public record ActionOutcome(
        String text,
        @Nullable ActionJob runningJob,
        @Nullable UUID undoId,
        @Nullable UUID exceptionId) {
    static ActionOutcome of(ActionType type, FindingActionService.Outcome outcome) {
        if (outcome.job() != null) {
            return of(outcome.job());
        }
        DecisionResult result = outcome.result();
        String text = ActionText.outcome(type, outcome.matched(), result.changed(), result.requested());
        return new ActionOutcome(text, null, outcome.undoId(), result.exceptionId());
    }

    /** An undo does not withdraw the request that its action made for other findings. */
    ActionOutcome leavingRequest(@Nullable UUID request) {
        return request == null
                ? this
                : new ActionOutcome(text + " The request still stands.", runningJob, undoId, request);
    }

    /** An undoable action's job has its {@code undoId} as its id. */
    static ActionOutcome of(ActionJob job) {
        if (job.finishedAt() == null) {
            return new ActionOutcome("Working on " + Display.count(job.total(), "finding") + ".", job, null, null);
        }
        String text = ActionText.outcome(
                        job.action(), job.processed(), job.changed(), requireNonNullElse(job.requested(), 0L))
                + (job.error() == null ? "" : " Then it stopped: " + job.error() + ".");
        return new ActionOutcome(
                text, null, job.action().isUndoable() && job.changed() > 0 ? job.id() : null, job.exceptionId());
    }
}
