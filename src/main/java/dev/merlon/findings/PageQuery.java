package dev.merlon.findings;

import dev.merlon.model.Severity;
import dev.merlon.platform.paging.SortOrder;
import dev.merlon.platform.sql.Conditions;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The SQL for the first standings that pass a sieve. It cuts them into runs, each of which one index holds in order,
 * takes the first of every run, and sorts those. So a page costs the same in a table of any size.
 *
 * <p>The index is chosen here, since the planner's statistics lag behind imports and know nothing of rare values. Three
 * devices hold it to the choice. Other conditions are hidden in {@code (…) is true}. A run's last key is written as a
 * range, which stays in the ORDER BY, so that no other index has the order. And the limit is a sub-select, which keeps
 * the planner from sorting what it takes for a few rows.
 */
final class PageQuery {
    /** Each run may give a whole page. Past this many repositories or sets of owners, it is cheaper to filter by them. */
    private static final int MOST_RUNS = 100;

    private static final UUID FIRST_ID = new UUID(0, 0);
    private static final UUID LAST_ID = new UUID(-1, -1);

    private final Sieve sieve;
    private final Conditions parameters;
    private final @Nullable List<UUID> ownerships;
    private final SortKey key;
    private final SortOrder order;
    private final SortKey.@Nullable Position after;

    /** The ownerships are those that {@link Sieve#ownerships} gives, or null if the sieve names no owner. */
    PageQuery(Sieve sieve, @Nullable List<UUID> ownerships, SortKey key, SortOrder order, @Nullable String cursor) {
        this.sieve = sieve;
        this.parameters = sieve.rest();
        this.ownerships = ownerships;
        this.key = key;
        this.order = order;
        this.after = cursor == null ? null : SortKey.Position.of(cursor);
    }

    String sql(long offset, int limit) {
        Conditions filter = sieve.withoutOwnersOrFollowUps()
                .and("ownership = any(?)", ownerships == null ? null : ownerships.toArray(UUID[]::new));
        String page = " limit " + parameters.bind(limit) + " offset " + parameters.bind(offset);
        String orderBy = " order by " + key.orderBy(order);
        if (!sieve.followedUp.isEmpty()) {
            return ofFollowUps(filter) + page;
        }
        String runs = runs(new Runs(filter, offset + limit));
        return (runs == null ? "select * from standing where " + filter.and(beyondCursor()) : runs) + orderBy + page;
    }

    /** Null where no index is known to be the best. */
    private @Nullable String runs(Runs runs) {
        if (sieve.ids != null) {
            return null;
        }
        Set<UUID> repositories = sieve.reach.repositoryIds();
        if (repositories != null && repositories.size() <= MOST_RUNS) {
            String named = runs.byKey(array(repositories), "repository_id = wanted");
            return sieve.reach.withoutRepository()
                    ? "select * from (%s union all %s) standing".formatted(named, runs.withoutRepository())
                    : named;
        }
        if (!sieve.branches.isEmpty()) {
            return runs.byKey(array("text", sieve.branches.toArray(String[]::new)), "branch = wanted");
        }
        if (!sieve.isOfShown) {
            return null;
        }
        if (ownerships != null && ownerships.size() <= MOST_RUNS) {
            return runs.byKey(array(ownerships), "is_shown and ownership = wanted");
        }
        if (!sieve.severities.isEmpty() && !SortKey.SCORE.equals(key.column())) {
            return runs.byValue(
                    SortKey.SEVERITY,
                    array(
                            "integer",
                            sieve.severities.stream().mapToInt(Severity::rank).toArray()));
        }
        if (!sieve.labels.isEmpty() && !SortKey.SEVERITY.equals(key.column())) {
            return runs.byValue(
                    SortKey.SCORE,
                    "array(select score from generate_series(0, 100) score where priority_label(score) in (%s))"
                            .formatted(parameters.bind(
                                    sieve.labels.stream().map(Enum::name).toList())));
        }
        return runs.byState();
    }

    /** Few findings have a ticket or a fix, so a list of those starts from their own index. */
    private String ofFollowUps(Conditions filter) {
        boolean byTime = key.column() == null;
        return """
                select standing.* from (%s and %s order by id %s offset 0) followed
                cross join lateral (select * from standing where finding_id = followed.id offset 0) standing
                where %s order by %s""".formatted(
                        sieve.followedUpFindings(),
                        byTime && after != null ? "id " + order.after() + " " + parameters.bind(after.id()) : "true",
                        order,
                        filter.and(beyondCursor()),
                        byTime ? "followed.id " + order : key.orderBy(order));
    }

    private String beyondCursor() {
        if (after == null) {
            return "true";
        }
        String id = parameters.bind(after.id());
        return key.column() == null
                ? "finding_id " + order.after() + " " + id
                : "(%s, finding_id) %s (%s, %s)"
                        .formatted(key.column(), order.after(), parameters.bind(after.value()), id);
    }

    private String array(Collection<UUID> ids) {
        return array("uuid", ids.toArray(UUID[]::new));
    }

    private String array(String type, Object values) {
        return "cast(" + parameters.bind(values) + " as " + type + "[])";
    }

    /** The ways to cut. Each gives a query with no order yet. */
    private final class Runs {
        private static final String IN_STATE = "is_shown and kind = wanted_kind and flags = wanted_state";

        private final Conditions filter;
        private final long longest;

        Runs(Conditions filter, long longest) {
            this.filter = filter;
            this.longest = longest;
        }

        /** These indexes hold only the order of time, so any other order reads each key's rows whole. */
        String byKey(String keys, String hasKey) {
            return ofKey(", unnest(" + keys + ") wanted", hasKey, "");
        }

        String withoutRepository() {
            return ofKey("", "repository_id is null", "repository_id " + order + ", ");
        }

        String byState() {
            return key.column() == null
                    ? of(
                            states(),
                            "is_shown and kind = wanted_kind and flags between wanted_state and wanted_state",
                            beyondCursor(),
                            "flags " + order + ", ")
                    : of(states(), IN_STATE, beyondCursor(), "");
        }

        /** One run for each state and each value of a column. The order is that of time, or of the same column. */
        String byValue(String column, String values) {
            String beyond = beyondCursor();
            if (after != null && key.column() != null) {
                String value = parameters.bind(after.value());
                beyond = "wanted %1$s= %2$s and finding_id %1$s case when wanted = %2$s then %3$s else %4$s end"
                        .formatted(
                                order.after(),
                                value,
                                parameters.bind(after.id()),
                                parameters.bind(order == SortOrder.ASC ? FIRST_ID : LAST_ID));
            }
            return of(
                    states() + ", unnest(" + values + ") wanted",
                    IN_STATE + " and " + column + " between wanted and wanted",
                    beyond,
                    key.column() == null ? column + " " + order + ", " : "");
        }

        private String ofKey(String keys, String hasKey, String leading) {
            return key.column() == null
                    ? of(
                            keys,
                            hasKey + " and kind between wanted_kind and wanted_kind",
                            beyondCursor(),
                            leading + "kind " + order + ", ")
                    : of(keys, hasKey + " and kind = wanted_kind", "(" + beyondCursor() + ") is true", "");
        }

        private String states() {
            return ", unnest(" + array("integer", sieve.states.values()) + ") wanted_state";
        }

        private String of(String keys, String isInRun, String beyond, String leading) {
            return """
                    select standing.* from unnest(%s) wanted_kind%s
                    cross join lateral (
                        select * from standing where %s and %s and %s and (%s) is true
                        order by %s%s limit (select cast(%s as bigint))) standing""".formatted(
                            array("text", sieve.kinds),
                            keys,
                            isInRun,
                            beyond,
                            sieve.seen,
                            filter,
                            leading,
                            key.orderBy(order),
                            parameters.bind(longest));
        }
    }
}
