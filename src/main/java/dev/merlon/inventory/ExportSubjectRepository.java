package dev.merlon.inventory;

import dev.merlon.catalog.AccessScopeSql;
import dev.merlon.identity.AccessScope;
import dev.merlon.infra.sql.Conditions;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

@Repository
@Transactional(readOnly = true)
class ExportSubjectRepository {
    private final JdbcClient jdbc;

    ExportSubjectRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    List<ExportSubject> findRepositories(AccessScope access, @Nullable String branch) {
        Conditions where = new Conditions();
        AccessScopeSql.restrict(where, access, "id");
        String ref = branch == null ? "'b:' || coalesce(default_branch, '')" : where.bind("b:" + branch);
        return jdbc.sql("""
                select id as subject_id, %s as ref, id as repository_id, name, false as is_image
                from repository_view where %s order by name""".formatted(ref, where))
                .params(where.parameters())
                .query(mapperFor(access))
                .list();
    }

    /** Of several release lines, it prefers that of the default branch, and then the one that was scanned last. */
    Optional<ExportSubject> findImage(List<String> names, AccessScope access, @Nullable String branch) {
        Conditions where = new Conditions()
                .and("subject_type = 'IMAGE' and retired_at is null and pull_request = ''")
                .in("subject_name", names)
                .and("ref = ?", branch == null ? null : "b:" + branch);
        AccessScopeSql.restrict(where, access, "repository_id");
        return jdbc.sql("""
                select subject_id, ref, repository_id, subject_name as name, true as is_image
                from scan_stream_view left join repository_view on repository_view.id = repository_id
                where %s order by ref in ('b:', 'b:' || coalesce(default_branch, '')) desc, scanned_at desc, subject_id, ref
                limit 1""".formatted(where))
                .params(where.parameters())
                .query(mapperFor(access))
                .optional();
    }

    private static RowMapper<ExportSubject> mapperFor(AccessScope access) {
        return (row, index) -> new ExportSubject(
                row.getObject("subject_id", UUID.class),
                row.getString("ref"),
                row.getObject("repository_id", UUID.class),
                row.getString("name"),
                row.getBoolean("is_image"),
                access.teamLimit());
    }
}
