package dev.merlon.findings.migration;

import dev.merlon.domain.migration.PeerDecision;
import dev.merlon.infra.StoredJson;
import dev.merlon.infra.sql.Columns;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Stores the peers' findings as they were last migrated, so that a repeat can tell what has changed. */
@Repository
public class MigratedRecordRepository {
    private static final String COLUMNS =
            "group_key, stream_id, digest, fixed_at, package_name, package_version, advisory_ids, decision, comment_hashes";

    private final JdbcClient jdbc;

    MigratedRecordRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    public List<MigratedRecord> findByPeerIds(UUID repositoryId, Collection<String> peerIds) {
        return jdbc.sql("""
                        select found.* from unnest(?) given cross join lateral (
                            select * from migrated_record where repository_id = ? and peer_id = given offset 0) found""")
                .param(peerIds.toArray(String[]::new))
                .param(repositoryId)
                .query((row, index) -> read(row))
                .list();
    }

    public List<MigratedRecord> findOfFindings(Collection<UUID> findingIds) {
        return jdbc.sql("""
                        select found.* from unnest(?) given cross join lateral (
                            select * from migrated_record where finding_id = given offset 0) found""")
                .param(findingIds.toArray(UUID[]::new))
                .query((row, index) -> read(row))
                .list();
    }

    public void save(UUID repositoryId, Collection<MigratedRecord> records) {
        jdbc.sql("""
                        insert into migrated_record (repository_id, peer_id, finding_id, %s)
                        select ?, "peerId", "findingId", "groupKey", "streamId", digest, "fixedAt", "packageName",
                               "packageVersion", "advisoryIds", cast(decision as text), "commentHashes"
                        from json_to_recordset(cast(? as json)) given (
                            "peerId" text, "findingId" uuid, "groupKey" bigint, "streamId" uuid, digest bigint,
                            "fixedAt" timestamptz, "packageName" text, "packageVersion" text, "advisoryIds" text[],
                            decision json, "commentHashes" bigint[])
                        on conflict (tenant_id, repository_id, peer_id, finding_id) do update
                        set (digest, fixed_at, advisory_ids, decision, comment_hashes)
                          = (excluded.digest, excluded.fixed_at, excluded.advisory_ids, excluded.decision,
                             excluded.comment_hashes)""".formatted(COLUMNS))
                .params(repositoryId, StoredJson.text(records))
                .update();
    }

    /** Gives each real finding the records of the migrated one, so that a repeat reaches it too. */
    public void copy(List<Succession> successions) {
        SuccessionSql.bind(jdbc.sql("""
                        insert into migrated_record (repository_id, peer_id, finding_id, %1$s)
                        select repository_id, peer_id, successor_id, %1$s from %2$s
                        cross join lateral (select * from migrated_record where finding_id = migrated_id offset 0) found
                        on conflict do nothing""".formatted(COLUMNS, SuccessionSql.ROWS)), successions)
                .update();
    }

    private static MigratedRecord read(ResultSet row) throws SQLException {
        return new MigratedRecord(
                row.getString("peer_id"),
                row.getObject("finding_id", UUID.class),
                row.getLong("group_key"),
                row.getObject("stream_id", UUID.class),
                row.getLong("digest"),
                Columns.optionalInstant(row, "fixed_at"),
                row.getString("package_name"),
                row.getString("package_version"),
                Columns.strings(row, "advisory_ids"),
                Columns.optional(row, "decision", json -> StoredJson.read(json, PeerDecision.class)),
                List.of((Long[]) row.getArray("comment_hashes").getArray()));
    }
}
