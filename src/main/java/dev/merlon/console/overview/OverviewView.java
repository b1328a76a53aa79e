package dev.merlon.console.overview;

import dev.merlon.console.Chart;
import dev.merlon.console.Link;
import dev.merlon.console.LinkedCount;
import dev.merlon.domain.Severity;
import dev.merlon.findings.FindingStatus;
import dev.merlon.findings.metrics.DateRange;
import dev.merlon.findings.metrics.OverviewCounts;
import dev.merlon.findings.metrics.OverviewCounts.Day;
import dev.merlon.findings.metrics.OverviewCounts.Figures;
import java.time.LocalDate;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * Pairs each number of the overview with the list of the findings that it counts.
 *
 * @param list the findings screen, with the overview's team and repository
 */
public record OverviewView(OverviewCounts counts, OverviewPeriod period, LocalDate today, Link list) {
    /** The figures of one team, or of all findings. */
    public record FigureLinks(String name, Figures figures, Link list, DateRange days) {
        public LinkedCount open() {
            return new LinkedCount(figures.open(), list);
        }

        public LinkedCount overdue() {
            return new LinkedCount(figures.overdue(), list.with("isOverdue", true));
        }

        public LinkedCount firstSeen() {
            return new LinkedCount(figures.firstSeen(), firstSeenIn(list, days));
        }

        public LinkedCount fixed() {
            return new LinkedCount(figures.fixed(), fixedIn(list, days));
        }

        public LinkedCount fixedLate() {
            return new LinkedCount(figures.fixedLate(), fixedIn(list, days).with("isFixedLate", true));
        }

        public String shareInTime() {
            return figures.percentInTime() == null ? "–" : figures.percentInTime() + "%";
        }
    }

    public FigureLinks total() {
        return new FigureLinks("", counts.total(), list, period.range());
    }

    public List<FigureLinks> teams() {
        return counts.teams().stream()
                .map(team ->
                        new FigureLinks(team.name(), team.figures(), list.with("teamIds", team.id()), period.range()))
                .toList();
    }

    /** Whether there is no finding to count, now or in the period. */
    public boolean isEmpty() {
        Figures total = counts.total();
        return total.open() + total.firstSeen() + total.fixed() + counts.openBefore() == 0;
    }

    public String openLabel() {
        LocalDate last = period.range().last();
        return last.equals(today) ? "Open now" : "Open on " + OverviewPeriod.describe(last);
    }

    public LinkedCount openAtStart() {
        return new LinkedCount(
                counts.openBefore(), list.with("openOn", period.range().first().minusDays(1)));
    }

    public LinkedCount openAtEnd() {
        return openOn(period.range().last());
    }

    public Map<Severity, LinkedCount> openBySeverity() {
        Map<Severity, LinkedCount> open = new EnumMap<>(Severity.class);
        counts.openBySeverity()
                .forEach((severity, count) ->
                        open.put(severity, new LinkedCount(count, list.with("severity", severity))));
        open.values().removeIf(each -> each.count() == 0);
        return open;
    }

    public LinkedCount exploited() {
        return new LinkedCount(counts.exploited(), list.with("isExploited", true));
    }

    public Chart backlogChart() {
        LocalDate eve = period.range().first().minusDays(1);
        Stream<Chart.Column> ends =
                period.steps().stream().map(step -> backlogColumn(step.last(), openOn(step.last())));
        return new Chart(
                Chart.Style.LINE,
                List.of("Open"),
                Stream.concat(Stream.of(backlogColumn(eve, openAtStart())), ends)
                        .toList());
    }

    public Chart flowChart() {
        return new Chart(
                Chart.Style.BARS,
                List.of("New", "Fixed"),
                period.steps().stream()
                        .map(step -> new Chart.Column(
                                period.axisLabel(step.first()),
                                OverviewPeriod.describe(step),
                                List.of(
                                        new LinkedCount(sum(step, Day::firstSeen), firstSeenIn(list, step)),
                                        new LinkedCount(sum(step, Day::fixed), fixedIn(list, step)))))
                        .toList());
    }

    private Chart.Column backlogColumn(LocalDate day, LinkedCount open) {
        return new Chart.Column(period.axisLabel(day), OverviewPeriod.describe(day), List.of(open));
    }

    private LinkedCount openOn(LocalDate day) {
        return new LinkedCount(
                sum(new DateRange(day, day), Day::open), day.equals(today) ? list : list.with("openOn", day));
    }

    private long sum(DateRange days, ToLongFunction<Day> value) {
        return counts.days().stream()
                .filter(day -> !day.date().isBefore(days.first()) && !day.date().isAfter(days.last()))
                .mapToLong(value)
                .sum();
    }

    private static Link firstSeenIn(Link list, DateRange days) {
        return list.withAll("status", List.of(FindingStatus.OPEN, FindingStatus.RESOLVED))
                .with("fromDate", days.first())
                .with("toDate", days.last());
    }

    private static Link fixedIn(Link list, DateRange days) {
        return list.with("fixedFrom", days.first()).with("fixedTo", days.last());
    }
}
