package dev.merlon.findings.metrics;

import dev.merlon.domain.Severity;
import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** Counts the findings that some streams have or had, and what one import did to them. */
@Repository
@Transactional(readOnly = true)
public class StreamCountRepository {
    private final JdbcClient jdbc;

    StreamCountRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** All of the streams must be on the ref. It checks no access. */
    public List<StreamCount> count(List<UUID> streamIds, String ref, UUID importId) {
        return jdbc.sql("""
                select severity, is_gone or is_fixed or is_archived as is_gone, is_allowlisted, is_verified,
                       (allowlist_type = 'USER_FALSE_POSITIVE') is true as is_false_positive,
                       case when is_added then 'ADDED'
                            when finding_id in (select finding_id from event_view
                                                where batch_id = :import and type = 'new-fix') then 'FIXED'
                            when finding_id in (select finding_id from event_view
                                                where batch_id = :import and type = 'new-finding') then 'REOPENED'
                            else 'NONE' end as change,
                       count(*) as count
                from (select finding_id, bool_and(first_import = :import) as is_added,
                             bool_and(presence = 'GONE') as is_gone
                      from finding_report where stream_id = any(:streams) group by finding_id) report
                cross join lateral (
                    select severity, is_fixed, is_archived, is_allowlisted, is_verified, allowlist_type
                    from finding_state where finding_id = report.finding_id and ref = :ref offset 0) state
                group by 1, 2, 3, 4, 5, 6""")
                .param("streams", streamIds.toArray(UUID[]::new))
                .param("ref", ref)
                .param("import", importId)
                .query((row, index) -> new StreamCount(
                        Severity.ofRank(row.getInt("severity")),
                        StreamCount.Change.valueOf(row.getString("change")),
                        row.getBoolean("is_gone"),
                        row.getBoolean("is_allowlisted"),
                        row.getBoolean("is_false_positive"),
                        row.getBoolean("is_verified"),
                        row.getLong("count")))
                .list();
    }
}
