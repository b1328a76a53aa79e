package dev.merlon.findings.query;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.findings.Finding;
import dev.merlon.infra.paging.SortOrder;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The order of a list of findings. Ties are broken by id, which follows the time when a finding was first seen. */
public record FindingOrder(SortBy by, SortOrder direction) {
    public static final FindingOrder MOST_URGENT_FIRST = new FindingOrder(SortBy.PRIORITY, SortOrder.DESC);

    /** Without a direction, the earliest due date comes first, and the highest of anything else. */
    public static FindingOrder of(SortBy by, @Nullable SortOrder direction) {
        return new FindingOrder(
                by, requireNonNullElse(direction, by == SortBy.DUE_AT ? SortOrder.ASC : SortOrder.DESC));
    }

    /** What to sort by. {@code TIME} is when the finding was first seen. Findings without a due date come last. */
    public enum SortBy {
        TIME("time"),
        PRIORITY("priority"),
        SEVERITY("severity"),
        DUE_AT("dueAt");

        private final String label;

        SortBy(String label) {
            this.label = label;
        }

        @Override
        public String toString() {
            return label;
        }
    }

    /**
     * A parsed {@link #cursor}.
     *
     * @param tier the score or the severity's rank. In the order by due date, it is 1 for a finding without one.
     * @param dueAt only in the order by due date
     */
    record Position(int tier, UUID id, @Nullable Instant dueAt) {
        static Position parse(String cursor) {
            String[] parts = cursor.split(" ", 3);
            return new Position(
                    Integer.parseInt(parts[0]),
                    UUID.fromString(parts[1]),
                    parts.length > 2 ? Instant.parse(parts[2]) : null);
        }
    }

    /** Returns the finding's position in this order, so that the next page can start after it. */
    String cursor(Finding finding) {
        return switch (by) {
            case TIME -> "0 " + finding.id();
            case PRIORITY -> finding.priority().score() + " " + finding.id();
            case SEVERITY -> finding.priority().severity().rank() + " " + finding.id();
            case DUE_AT -> finding.dueAt() == null ? "1 " + finding.id() : "0 " + finding.id() + " " + finding.dueAt();
        };
    }
}
