package dev.merlon.findings.migration;

import dev.merlon.infra.sql.Columns;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Stores which streams hold migrated findings. */
@Repository
public class MigratedStreamRepository {
    /**
     * A stream whose reports come from a peer's export.
     *
     * @param category the one that the same CI job's scans get on the peer's routes
     * @param isAnyTool whether the export does not say which tool found the findings
     * @param successorId the real stream that has taken over some of its findings
     */
    public record MigratedStream(
            UUID id,
            UUID subjectId,
            String ref,
            String tool,
            String category,
            boolean isAnyTool,
            boolean isRetired,
            @Nullable UUID successorId) {}

    private final JdbcClient jdbc;

    MigratedStreamRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Every import of a repository runs this, so it must stay one look-up by key where nothing was migrated. */
    public List<MigratedStream> findOf(UUID repositoryId) {
        return jdbc.sql("""
                        select * from migrated_stream
                        cross join lateral (
                            select subject_id, ref, tool, retired_for from scan_stream where id = stream_id offset 0) stream
                        where repository_id = ?""")
                .param(repositoryId)
                .query((row, index) -> new MigratedStream(
                        row.getObject("stream_id", UUID.class),
                        row.getObject("subject_id", UUID.class),
                        row.getString("ref"),
                        row.getString("tool"),
                        row.getString("category"),
                        row.getBoolean("is_any_tool"),
                        row.getString("retired_for") != null,
                        row.getObject("successor_id", UUID.class)))
                .list();
    }

    public void insertIfAbsent(UUID repositoryId, UUID streamId, String category, boolean isAnyTool) {
        jdbc.sql("""
                        insert into migrated_stream (repository_id, stream_id, category, is_any_tool) values (?, ?, ?, ?)
                        on conflict do nothing""").params(repositoryId, streamId, category, isAnyTool).update();
    }

    public void setSuccessor(UUID repositoryId, Collection<UUID> streamIds, UUID successorId) {
        jdbc.sql("update migrated_stream set successor_id = ? where repository_id = ? and stream_id = any(?)")
                .params(successorId, repositoryId)
                .param(streamIds.toArray(UUID[]::new))
                .update();
    }

    /** Retires those of the streams that have no open finding left. A stream that has stopped keeps its fixed findings. */
    public void retireEmpty(Collection<UUID> streamIds, Instant now) {
        jdbc.sql("""
                        update scan_stream set retired_for = 'STOPPED', retired_at = ?
                        where id = any(?) and retired_for is null and not exists (
                            select from finding_report
                            where stream_id = scan_stream.id and presence <> 'GONE' and absence_reason is null offset 0)""")
                .param(Columns.timestamp(now))
                .param(streamIds.toArray(UUID[]::new))
                .update();
    }
}
