package dev.merlon.findings.streams;

import dev.merlon.catalog.AccessScopeSql;
import dev.merlon.identity.AccessScope;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.PageRequest;
import dev.merlon.infra.sql.Columns;
import dev.merlon.infra.sql.Conditions;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Reads the live streams that users see, which leaves out the derived ones. */
@Repository
class LastScanRepository {
    private static final String LIVE_STREAMS = """
            scan_stream stream left join repository_view repository on repository.id = repository_id
            where retired_at is null and source_stream_id is null""";

    private static final String IS_OF_DEFAULT_BRANCH =
            "(pull_request = '' and (repository_id is null or branch = coalesce(default_branch, '')))";

    private final JdbcClient jdbc;

    LastScanRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    Page<LastScan> page(
            LastScanService.Selection selection, Instant staleBefore, AccessScope access, PageRequest page) {
        Conditions where = new Conditions();
        String isStale = IS_OF_DEFAULT_BRANCH + " and scanned_at < " + where.bind(Columns.timestamp(staleBefore));
        where.and(
                switch (selection) {
                    case DEFAULT_BRANCH -> IS_OF_DEFAULT_BRANCH;
                    case STALE -> isStale;
                    case OTHER_BRANCHES -> "pull_request = '' and not " + IS_OF_DEFAULT_BRANCH;
                });
        AccessScopeSql.restrict(where, access, "repository_id");
        String after = page.after();
        if (after != null) {
            String[] last = after.split(" ", 2);
            where.and("(scanned_at, stream.id) > (%s, %s)"
                    .formatted(
                            where.bind(Columns.timestamp(Instant.parse(last[0]))),
                            where.bind(UUID.fromString(last[1]))));
        }
        return page.toPage(
                select(where, isStale, page.rowsToFetch()), scan -> scan.scannedAt() + " " + scan.streamId());
    }

    List<LastScan> findOfPullRequest(UUID repositoryId, String number, int limit) {
        return select(
                new Conditions().and("repository_id = ?", repositoryId).and("ref = ?", "p:" + number), "false", limit);
    }

    Map<UUID, ScanActivity> summarize(List<UUID> repositoryIds, Instant staleBefore) {
        Map<UUID, ScanActivity> activity = new HashMap<>();
        jdbc.sql("""
                select repository_id, array_agg(distinct tool) as tools, max(scanned_at) as scanned_at,
                       count(*) filter (where scanned_at < ?) as stale
                from %s and repository_id = any(?) and %s group by repository_id""".formatted(LIVE_STREAMS, IS_OF_DEFAULT_BRANCH))
                .params(Columns.timestamp(staleBefore), repositoryIds.toArray(UUID[]::new))
                .query((RowCallbackHandler) row -> activity.put(
                        row.getObject("repository_id", UUID.class),
                        new ScanActivity(
                                Columns.strings(row, "tools"),
                                Columns.instant(row, "scanned_at"),
                                row.getInt("stale"))));
        return activity;
    }

    private List<LastScan> select(Conditions where, String isStale, int limit) {
        return jdbc.sql("""
                select stream.id as stream_id, repository_id, coalesce(repository.name, '') as repository_name,
                       case when subject_type = 'REPOSITORY' then '' else subject_name end as subject, branch, path,
                       tool, tool_version, category, commit_hash as commit, import_id, scanned_at, %s as is_stale
                from %s and %s order by scanned_at, stream.id limit %s""".formatted(isStale, LIVE_STREAMS, where, where.bind(limit)))
                .params(where.parameters())
                .query(LastScan.class)
                .list();
    }
}
