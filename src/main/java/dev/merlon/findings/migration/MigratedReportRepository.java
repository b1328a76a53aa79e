package dev.merlon.findings.migration;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.domain.Kind;
import dev.merlon.findings.reports.ReportKeys;
import dev.merlon.findings.state.FindingIdRowMapper;
import dev.merlon.findings.state.FindingIdSet;
import dev.merlon.infra.sql.Columns;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Reads and writes findings and their reports in the ways that only a migration and a take-over need. */
@Repository
public class MigratedReportRepository {
    /** A finding and when it was first seen. */
    public record Dated(UUID id, Kind kind, UUID subjectId, Instant firstSeenAt) {}

    /** A migrated report. Its evidence is given only for a package or an image. */
    public record Stored(
            UUID findingId,
            UUID streamId,
            boolean isClosed,
            @Nullable String evidence) {}

    /**
     * What a real scan says about a finding.
     *
     * @param isMigrated whether some of a peer's findings already belong to it
     * @param secretHash the {@link ReportKeys#rule} of a secret whose value is known, or else {@link ReportKeys#NONE}
     */
    public record Scanned(
            UUID findingId,
            UUID subjectId,
            String tool,
            String category,
            boolean isOpen,
            boolean isMigrated,
            Kind kind,
            String ruleId,
            String path,
            int line,
            int lastLine,
            String details,
            String evidence,
            long secretHash) {}

    /** Receives a migrated stream's open report. The successor is null if no scan has reported the flaw. */
    public interface OpenReportHandler {
        void accept(UUID streamId, UUID findingId, @Nullable UUID successorId);
    }

    private static final int FETCH_SIZE = 2_000;
    private static final String BY_STREAMS_AND_IDS =
            "finding_id = any(array(select unnest(:ids))) and (stream_id in (select unnest(:streams))) is true";

    private final JdbcClient jdbc;

    MigratedReportRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Creates the findings that do not exist, and gives the others the earlier of their two dates. */
    public void insertOrBackdate(Collection<Dated> findings) {
        jdbc.sql("""
                        insert into finding (first_commit, id, kind, subject_id, created_at)
                        select '', id, kind, subject, cast(time as timestamptz)
                        from unnest(?, ?, ?, ?) given (id, kind, subject, time)
                        on conflict (tenant_id, id) do update set created_at = excluded.created_at
                        where excluded.created_at < finding.created_at""")
                .param(findings.stream().map(Dated::id).toArray(UUID[]::new))
                .param(findings.stream().map(each -> each.kind().toString()).toArray(String[]::new))
                .param(findings.stream().map(Dated::subjectId).toArray(UUID[]::new))
                .param(findings.stream()
                        .map(each -> each.firstSeenAt().toString())
                        .toArray(String[]::new))
                .update();
    }

    public List<Dated> findDated(Collection<UUID> findingIds) {
        return jdbc.sql("""
                        select found.* from unnest(?) given cross join lateral (
                            select id, kind, subject_id, created_at from finding where id = given offset 0) found""")
                .param(findingIds.toArray(UUID[]::new))
                .query((row, index) -> new Dated(
                        row.getObject("id", UUID.class),
                        Kind.ofId(row.getString("kind")),
                        row.getObject("subject_id", UUID.class),
                        Columns.instant(row, "created_at")))
                .list();
    }

    public List<Stored> findStored(Collection<UUID> findingIds) {
        return jdbc.sql("""
                        select found.* from unnest(?) given cross join lateral (
                            select finding_id, stream_id, presence = 'GONE' as is_closed,
                                   case when kind in ('dependency', 'container') then evidence end as evidence
                            from finding_report where finding_id = given offset 0) found""")
                .param(findingIds.toArray(UUID[]::new))
                .query((row, index) -> new Stored(
                        row.getObject("finding_id", UUID.class),
                        row.getObject("stream_id", UUID.class),
                        row.getBoolean("is_closed"),
                        row.getString("evidence")))
                .list();
    }

    /** Reads the reports of the repository's real streams, one for each finding and tool. It skips code in files with other names. */
    public void forEachScanned(UUID repositoryId, Collection<String> fileNames, Consumer<Scanned> action) {
        jdbc.sql("""
                        select distinct on (finding_id, tool) * from (
                            select id, subject_id, tool, category, scanned_at from scan_stream
                            where repository_id = :repository
                              and id not in (select stream_id from migrated_stream where repository_id = :repository)
                            offset 0) stream
                        cross join lateral (
                            select finding_id, presence <> 'GONE' as is_open, kind, rule_id, file_path, start_line, end_line, details,
                                   case when kind in ('dependency', 'container') then '{}' else evidence end as evidence,
                                   case when encrypted_value is not null then rule_hash end as secret_hash,
                                   exists (select from migrated_record where finding_id = finding_report.finding_id offset 0)
                                       as is_migrated
                            from finding_report
                            where stream_id = stream.id
                              and (file_path = '' or kind not in ('code', 'supplychain')
                                   or regexp_replace(file_path, '^.*/', '') in (select unnest(:names)))
                            offset 0) report
                        order by finding_id, tool, is_open desc, scanned_at desc""")
                .withFetchSize(FETCH_SIZE)
                .param("repository", repositoryId)
                .param("names", fileNames.toArray(String[]::new))
                .query((RowCallbackHandler) row -> action.accept(new Scanned(
                        row.getObject("finding_id", UUID.class),
                        row.getObject("subject_id", UUID.class),
                        row.getString("tool"),
                        row.getString("category"),
                        row.getBoolean("is_open"),
                        row.getBoolean("is_migrated"),
                        Kind.ofId(row.getString("kind")),
                        row.getString("rule_id"),
                        row.getString("file_path"),
                        row.getInt("start_line"),
                        row.getInt("end_line"),
                        row.getString("details"),
                        row.getString("evidence"),
                        requireNonNullElse(row.getObject("secret_hash", Long.class), ReportKeys.NONE))));
    }

    public void forEachOpen(Collection<UUID> streamIds, OpenReportHandler handler) {
        jdbc.sql("""
                        select given, finding_id,
                               (select successor_id from migrated_group where finding_id = report.finding_id limit 1)
                        from unnest(?) given cross join lateral (
                            select finding_id from finding_report
                            where stream_id = given and presence <> 'GONE' and absence_reason is distinct from 'MERGED'
                            offset 0) report""")
                .withFetchSize(FETCH_SIZE)
                .param(streamIds.toArray(UUID[]::new))
                .query((RowCallbackHandler) row -> handler.accept(
                        row.getObject(1, UUID.class), row.getObject(2, UUID.class), row.getObject(3, UUID.class)));
    }

    /** Closes reports at the time at which the peer closed them. */
    public void close(UUID streamId, Collection<UUID> findingIds, Instant time) {
        jdbc.sql("""
                        update finding_report
                        set presence = 'GONE', gone_at = :time, gone_commit = '', seen_at = :time, seen_commit = '',
                            seen_import = first_import, absence_reason = null
                        where\s""" + BY_STREAMS_AND_IDS)
                .param("time", Columns.timestamp(time))
                .param("ids", findingIds.toArray(UUID[]::new))
                .param("streams", new UUID[] {streamId})
                .update();
    }

    /** Deletes the migrated reports of findings that a real stream now reports. Returns those that had one. */
    public FindingIdSet delete(Collection<UUID> streamIds, FindingIdSet findings) {
        return FindingIdRowMapper.readInBatches(
                jdbc.sql("delete from finding_report where " + BY_STREAMS_AND_IDS + " returning finding_id")
                        .param("streams", streamIds.toArray(UUID[]::new)),
                findings);
    }

    /** Archives the migrated reports of findings that a real finding with another id now stands for. */
    public FindingIdSet markMerged(Collection<UUID> streamIds, FindingIdSet findings) {
        return FindingIdRowMapper.readInBatches(
                jdbc.sql("""
                                update finding_report
                                set presence = 'UNCONFIRMED', absence_reason = 'MERGED', gone_at = null, gone_commit = null
                                where %s returning finding_id""".formatted(BY_STREAMS_AND_IDS)).param("streams", streamIds.toArray(UUID[]::new)), findings);
    }
}
