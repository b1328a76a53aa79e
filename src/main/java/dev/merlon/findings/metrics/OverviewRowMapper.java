package dev.merlon.findings.metrics;

import dev.merlon.catalog.owners.Team;
import dev.merlon.domain.Severity;
import dev.merlon.findings.metrics.OverviewCounts.Day;
import dev.merlon.findings.metrics.OverviewCounts.Figures;
import dev.merlon.findings.metrics.OverviewCounts.TeamFigures;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.jdbc.core.RowCallbackHandler;

/** Collects the rows of {@link OverviewRepository}'s query. */
final class OverviewRowMapper implements RowCallbackHandler {
    /** The sums of one day, one team or everything, by the names that the query gives them. */
    private static final class Sums {
        private final Map<String, Long> byName = new HashMap<>();

        void add(String name, long findings) {
            byName.merge(name, findings, Long::sum);
        }

        long get(String name) {
            return byName.getOrDefault(name, 0L);
        }

        long open(Severity severity) {
            return get("open_" + severity.rank());
        }

        long fixed() {
            return get("fixed") + get("fixed_in_time") + get("fixed_late");
        }

        Figures toFigures() {
            return new Figures(
                    Stream.of(Severity.values()).mapToLong(this::open).sum(),
                    get("overdue") + get("due_from_today") > 0,
                    get("overdue"),
                    get("new"),
                    fixed(),
                    get("fixed_in_time"),
                    get("fixed_late"));
        }
    }

    private final Sums total = new Sums();
    private final Sums unowned = new Sums();
    private final Map<LocalDate, Sums> byDay = new HashMap<>();
    private final Map<UUID, Sums> byTeam = new HashMap<>();

    @Override
    public void processRow(ResultSet row) throws SQLException {
        String name = row.getString("name");
        long findings = row.getLong("findings");
        if (!row.getBoolean("is_by_owner")) {
            byDay.computeIfAbsent(row.getObject("day", LocalDate.class), day -> new Sums())
                    .add(name, findings);
            return;
        }
        total.add(name, findings);
        Array teamIds = row.getArray("team_ids");
        List<UUID> teams = teamIds == null ? List.of() : List.of((UUID[]) teamIds.getArray());
        teams.forEach(team -> byTeam.computeIfAbsent(team, id -> new Sums()).add(name, findings));
        if (teams.isEmpty()) {
            unowned.add(name, findings);
        }
    }

    OverviewCounts build(DateRange period, List<Team> teams) {
        Figures figures = total.toFigures();
        long openBefore = figures.open() - total.get("backlog");
        long open = openBefore;
        List<Day> days = new ArrayList<>();
        for (LocalDate date = period.first(); !date.isAfter(period.last()); date = date.plusDays(1)) {
            Sums day = byDay.getOrDefault(date, new Sums());
            open += day.get("backlog");
            days.add(new Day(date, day.get("new"), day.fixed(), open));
        }
        Map<Severity, Long> bySeverity = new EnumMap<>(Severity.class);
        Stream.of(Severity.values()).forEach(severity -> bySeverity.put(severity, total.open(severity)));
        return new OverviewCounts(
                figures,
                openBefore,
                days,
                bySeverity,
                total.get("exploited"),
                rank(teams),
                unowned.toFigures().open() > 0);
    }

    private List<TeamFigures> rank(List<Team> teams) {
        return teams.stream()
                .map(team -> new TeamFigures(
                        team.id(),
                        team.name(),
                        byTeam.getOrDefault(team.id(), new Sums()).toFigures()))
                .filter(team -> team.figures().open()
                                + team.figures().firstSeen()
                                + team.figures().fixed()
                        > 0)
                .sorted(Comparator.comparingLong(
                                (TeamFigures team) -> -team.figures().overdue())
                        .thenComparingLong(team -> -team.figures().open())
                        .thenComparing(TeamFigures::name))
                .toList();
    }
}
