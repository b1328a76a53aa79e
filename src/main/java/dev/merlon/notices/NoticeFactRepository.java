package dev.merlon.notices;

import dev.merlon.catalog.AccessScopeSql;
import dev.merlon.domain.Severity;
import dev.merlon.findings.query.FindingQuery;
import dev.merlon.findings.query.FindingQuerySql;
import dev.merlon.findings.query.FindingRepository;
import dev.merlon.findings.state.FindingIdSet;
import dev.merlon.identity.AccessScope;
import dev.merlon.infra.sql.Columns;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Reads the facts that notices state. */
@Repository
class NoticeFactRepository {
    /** A finding, with what decides its place in a message. */
    record RankedFinding(UUID id, Severity severity, int score) {}

    /** A scan stream of a default branch, or of no repository, that is still expected to report. */
    record SilentStream(
            UUID id, @Nullable UUID repositoryId, String subject, String tool, String part, Instant scannedAt) {}

    private final JdbcClient jdbc;
    private final FindingRepository findings;

    NoticeFactRepository(JdbcClient jdbc, FindingRepository findings) {
        this.jdbc = jdbc;
        this.findings = findings;
    }

    /** Passes on those of the findings that match. It loads none of their text, since there may be very many. */
    void forEachMatch(FindingIdSet ids, FindingQuery query, AccessScope access, Consumer<RankedFinding> action) {
        ids.forEachBatch(batch -> {
            FindingQuerySql sql = findings.toSql(query, access);
            String matches = sql.matchesAmong("unnest(" + sql.bind(batch) + ") candidate_id");
            jdbc.sql("select finding_id, severity, priority_score from (" + matches + ") matches")
                    .params(sql.parameters())
                    .query((RowCallbackHandler) row -> action.accept(new RankedFinding(
                            row.getObject(1, UUID.class), Severity.ofRank(row.getInt(2)), row.getInt(3))));
        });
    }

    /** Returns when each finding's next allowlist ends, if that is before the given time. */
    Map<UUID, Instant> findExpiries(FindingIdSet ids, Instant before) {
        Map<UUID, Instant> expiries = new HashMap<>();
        ids.forEachBatch(batch -> jdbc.sql("""
                select id, expires_at from unnest(:ids) id
                cross join lateral (select min(expires_at) as expires_at from expiring_allowlist_view where finding_id = id) next
                where expires_at < :before""")
                .param("ids", batch)
                .param("before", Columns.timestamp(before))
                .query((RowCallbackHandler)
                        row -> expiries.put(row.getObject("id", UUID.class), Columns.instant(row, "expires_at"))));
        return expiries;
    }

    /** Returns a topic for each set of owners and assignee among the matching findings of a request for an exception. */
    List<Topic> findTopics(UUID requestId, UUID requesterId, FindingQuery query) {
        FindingQuerySql sql = findings.toSql(query, AccessScope.EVERYTHING);
        return jdbc.sql("""
                select distinct (select assignee from finding_assignee_view where id = finding_id) as assignee,
                       coalesce((select team_ids from owner_set_view where id = owner_set_id limit 1), '{}') as team_ids
                from (%s) matches""".formatted(matchesOfRequest(sql, requestId)))
                .params(sql.parameters())
                .query((row, index) -> new Topic(
                        List.of(requestId),
                        List.of((UUID[]) row.getArray("team_ids").getArray()),
                        row.getString("assignee"),
                        requesterId))
                .list();
    }

    /** Returns the most urgent of the matching findings of a request for an exception. */
    Optional<UUID> findMostUrgent(UUID requestId, FindingQuery query, AccessScope access) {
        FindingQuerySql sql = findings.toSql(query, access);
        return jdbc.sql("select finding_id from (%s) matches order by priority_score desc, finding_id limit 1"
                        .formatted(matchesOfRequest(sql, requestId)))
                .params(sql.parameters())
                .query(Columns.FIRST_ID)
                .optional();
    }

    /** Returns the streams that last reported before the given time, the longest silent first. */
    List<SilentStream> findSilentStreams(Instant before) {
        return jdbc.sql("""
                select stream.id, repository_id, tool, scanned_at,
                       case when subject_type = 'REPOSITORY' then repository_view.name else subject_name end as subject,
                       concat_ws(' ', nullif(path, ''), nullif(category, '')) as part
                from scan_stream_view stream left join repository_view on repository_view.id = repository_id
                where retired_at is null and scanned_at < ? and pull_request = '' and %s
                  and (repository_id is null or branch = coalesce(default_branch, ''))
                order by scanned_at, stream.id""".formatted(AccessScopeSql.isSample("repository_id", false)))
                .param(Columns.timestamp(before))
                .query((row, index) -> new SilentStream(
                        row.getObject("id", UUID.class),
                        row.getObject("repository_id", UUID.class),
                        row.getString("subject"),
                        row.getString("tool"),
                        row.getString("part"),
                        Columns.instant(row, "scanned_at")))
                .list();
    }

    private static String matchesOfRequest(FindingQuerySql sql, UUID requestId) {
        return sql.matchesAmong(
                "(select finding_id as candidate_id from exception_target_view where request_id = %s offset 0) requested"
                        .formatted(sql.bind(requestId)));
    }
}
