package dev.merlon.peers;

import dev.merlon.catalog.AccessScopeSql;
import dev.merlon.domain.PeerNames;
import dev.merlon.identity.AccessScope;
import dev.merlon.infra.sql.Columns;
import dev.merlon.infra.sql.Conditions;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** Finds the repository that a project's or a product's name means. */
@Repository
@Transactional(readOnly = true)
class PeerNameRepository {
    private final JdbcClient jdbc;

    PeerNameRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    static String keyOf(String name) {
        return name.toLowerCase(Locale.ROOT);
    }

    /** Prefers the repository that has had uploads under this name, and then one that is not archived. */
    List<UUID> findRepositories(String name, AccessScope access) {
        Conditions where = new Conditions();
        String key = where.bind(keyOf(name));
        String path = where.bind(keyOf(PeerNames.repository(name)));
        AccessScopeSql.restrict(where, access, "id");
        return jdbc.sql("""
                select id from (
                    select repository_id as id, 0 as rank from peer_project where name_key = %1$s
                    union select repository_id, 0 from peer_context where name_key = %1$s
                    union select id, case when is_archived then 2 else 1 end from repository_view where name_key = %2$s
                ) named
                where %3$s order by rank fetch first row with ties""".formatted(key, path, where))
                .params(where.parameters())
                .query(Columns.FIRST_ID)
                .list();
    }
}
