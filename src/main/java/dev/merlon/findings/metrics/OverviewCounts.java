package dev.merlon.findings.metrics;

import dev.merlon.domain.Severity;
import java.time.LocalDate;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The numbers of the overview. Each counts findings of default branches or of no repository, once each, so a filter of
 * {@code /findings} selects exactly what it counts. {@link Metrics} counts every opening and fix instead.
 *
 * @param openBefore the backlog when the period began
 * @param openBySeverity the findings that are open now, worst first
 * @param exploited those of them that are known to be exploited
 * @param teams the teams that have anything to count, the most overdue findings first
 * @param hasUnowned whether an open finding belongs to no team
 */
public record OverviewCounts(
        Figures total,
        long openBefore,
        List<Day> days,
        Map<Severity, Long> openBySeverity,
        long exploited,
        List<TeamFigures> teams,
        boolean hasUnowned) {

    /** The first three are about now, and the others about the period. A fix counts only if it has lasted. */
    public record Figures(
            long open,
            boolean hasDueDates,
            long overdue,
            long firstSeen,
            long fixed,
            long fixedInTime,
            long fixedLate) {
        /** Of the fixes that had a due date, the percentage that met it. It is 100 only if all did. */
        public @Nullable Long percentInTime() {
            long judged = fixedInTime + fixedLate;
            return judged == 0 ? null : 100 * fixedInTime / judged;
        }
    }

    public record TeamFigures(UUID id, String name, Figures figures) {}

    /** {@code open} is the backlog at the end of the day. */
    public record Day(LocalDate date, long firstSeen, long fixed, long open) {}
}
