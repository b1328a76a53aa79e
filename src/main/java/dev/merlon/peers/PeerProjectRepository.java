package dev.merlon.peers;

import dev.merlon.catalog.AccessScopeSql;
import dev.merlon.domain.PeerNames;
import dev.merlon.identity.AccessScope;
import dev.merlon.infra.sql.Columns;
import dev.merlon.infra.sql.Conditions;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

@Repository
@Transactional(readOnly = true)
class PeerProjectRepository {
    private static final String PROJECTS = """
            (select project.*, current.ref, last_import_at is null or exists (
                        select from scan_stream_view stream
                        where stream.repository_id = project.repository_id and stream.ref = current.ref
                          and category = '%s' and retired_at is null) as is_active
             from peer_project project join repository_view on repository_view.id = repository_id
             cross join lateral (select 'b:' || coalesce(nullif(branch, ''), default_branch, '') as ref) current) project
            """.formatted(PeerNames.BOM_CATEGORY);

    private static final RowMapper<PeerProject> ROW = (row, index) -> new PeerProject(
            row.getObject("id", UUID.class),
            row.getObject("repository_id", UUID.class),
            row.getString("name"),
            row.getString("version"),
            row.getString("branch"),
            row.getString("ref"),
            row.getBoolean("is_latest"),
            row.getBoolean("is_active"),
            row.getInt("components"),
            row.getBoolean("was_unchecked"),
            Optional.ofNullable(row.getObject("last_import_at", OffsetDateTime.class))
                    .map(OffsetDateTime::toInstant)
                    .orElse(null));

    private final JdbcClient jdbc;

    PeerProjectRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Finds a project by its own id or its former one. */
    Optional<PeerProject> findById(UUID id) {
        return find(new Conditions().and("id = ? or former_id = ?", id), "").stream()
                .findFirst();
    }

    Optional<PeerProject> findVersion(UUID repositoryId, String version) {
        return find(new Conditions().and("repository_id = ?", repositoryId).and("version = ?", version), "").stream()
                .findFirst();
    }

    /** Returns a repository's projects, oldest first. */
    List<PeerProject> findVersions(UUID repositoryId) {
        return find(new Conditions().and("repository_id = ?", repositoryId), "order by id");
    }

    /** @param search text that the name must contain, or empty */
    PeerProjectService.ProjectPage page(
            AccessScope access, String search, boolean onlyActive, long offset, long limit) {
        Conditions where = new Conditions()
                .and("strpos(name_key, ?) > 0", PeerNameRepository.keyOf(search))
                .and(onlyActive ? "is_active" : "true");
        AccessScopeSql.restrict(where, access, "repository_id");
        long total = jdbc.sql("select count(*) from " + PROJECTS + " where " + where)
                .params(where.parameters())
                .query(Long.class)
                .single();
        String page = "order by name_key, id desc offset " + where.bind(offset) + " limit " + where.bind(limit);
        return new PeerProjectService.ProjectPage(find(where, page), total);
    }

    @Transactional
    void insert(UUID id, UUID repositoryId, String name, String version, String branch) {
        jdbc.sql("""
                insert into peer_project (id, repository_id, name, name_key, version, branch)
                values (?, ?, ?, ?, ?, ?)""")
                .params(id, repositoryId, name, PeerNameRepository.keyOf(name), version, branch)
                .update();
    }

    @Transactional
    void recordImport(UUID id, int components, boolean isUnchecked, Instant time) {
        jdbc.sql("update peer_project set components = ?, was_unchecked = ?, last_import_at = ? where id = ?")
                .params(components, isUnchecked, Columns.timestamp(time), id)
                .update();
    }

    /** A repository has at most one latest version. */
    @Transactional
    void setLatest(PeerProject project, boolean isLatest) {
        jdbc.sql("""
                update peer_project set is_latest = :latest and id = :id
                where repository_id = :repository and (id = :id or (:latest and is_latest))""")
                .param("id", project.id())
                .param("repository", project.repositoryId())
                .param("latest", isLatest)
                .update();
    }

    /** Takes the former id away from any other project, as after that was renamed on the old server. */
    @Transactional
    void setFormerId(UUID id, UUID formerId) {
        jdbc.sql("update peer_project set former_id = null where former_id = ? and id <> ?")
                .params(formerId, id)
                .update();
        jdbc.sql("update peer_project set former_id = ? where id = ?")
                .params(formerId, id)
                .update();
    }

    @Transactional
    void delete(UUID id) {
        jdbc.sql("delete from peer_project where id = ?").param(id).update();
    }

    private List<PeerProject> find(Conditions where, String order) {
        return jdbc.sql("select * from " + PROJECTS + " where " + where + " " + order)
                .params(where.parameters())
                .query(ROW)
                .list();
    }
}
