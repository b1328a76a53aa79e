package dev.merlon.actions;

import dev.merlon.findings.decisions.Decision;
import dev.merlon.findings.decisions.Target;
import dev.merlon.tickets.TicketRequest;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A decision, or else a request for tickets. A job stores it as JSON, so the components must keep their names.
 *
 * @param undoId the id under which to keep what the decision replaces, or null not to keep it
 */
public record FindingAction(
        ActionType type,
        @Nullable Decision decision,
        @Nullable TicketRequest ticket,
        @Nullable UUID undoId) {
    /** Refreshing an image takes time for each of its advisories, and one image may have thousands. */
    private static final int MAX_ADVISORIES_PER_CHUNK = 50_000;

    /** Returns how many findings one transaction takes. A ticket costs several statements, and a decision shares them. */
    int chunkSize() {
        return type == ActionType.TICKET ? 100 : 1_000;
    }

    /** Returns as many of the first targets as one transaction takes, and at least one if there are any. */
    List<Target> firstChunkOf(List<Target> targets) {
        int size = 0;
        long advisories = 0;
        while (size < Math.min(targets.size(), chunkSize())) {
            advisories += targets.get(size).advisoryCount();
            if (size > 0 && advisories > MAX_ADVISORIES_PER_CHUNK) {
                break;
            }
            size++;
        }
        return targets.subList(0, size);
    }

    FindingAction mapText(UnaryOperator<String> change) {
        return new FindingAction(
                type,
                decision == null ? null : decision.mapText(change),
                ticket == null ? null : ticket.mapText(change),
                undoId);
    }

    FindingAction undoableBy(UUID id) {
        return new FindingAction(type, decision, ticket, id);
    }
}
