package dev.merlon.peers;

import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ThreadLocalRandom;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

@Repository
@Transactional(readOnly = true)
class PeerContextRepository {
    /**
     * Merlon's ids start far above DefectDojo's own. A job that still sends an id of the old server then gets an error,
     * where it would otherwise upload into another product. They are random, so a restored backup reuses none.
     */
    static final int FIRST_ID = 1_000_000_000;

    private static final String CONTEXTS =
            "select id, repository_id, name_key, engagement, scan_type, title, branch, is_product_wide from peer_context ";

    private final JdbcClient jdbc;

    PeerContextRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Finds a test or an engagement by its own id or its former one. */
    Optional<PeerContext> findById(int id, boolean isTest) {
        return jdbc
                .sql(CONTEXTS + "where (id = ? or former_id = ?) and engagement <> '' and (scan_type <> '') = ?")
                .params(id, id, isTest)
                .query(PeerContext.class)
                .list()
                .stream()
                .findFirst();
    }

    Optional<PeerContext> find(UUID repositoryId, String engagement, String scanType, String title) {
        return jdbc.sql(CONTEXTS + "where repository_id = ? and engagement = ? and scan_type = ? and title = ?")
                .params(repositoryId, engagement, scanType, title)
                .query(PeerContext.class)
                .optional();
    }

    /**
     * Finds the product's tests with this scan type and title that have streams of their own. It leaves out migrated
     * tests, whose findings a scan takes over from any category.
     */
    List<PeerContext> findSeparateTests(UUID repositoryId, String scanType, String title) {
        return jdbc.sql(CONTEXTS + "where repository_id = ? and scan_type = ? and title = ?"
                        + " and not is_product_wide and former_id is null")
                .params(repositoryId, scanType, title)
                .query(PeerContext.class)
                .list();
    }

    @Transactional
    PeerContext findOrCreate(UUID repositoryId, String product, String engagement, String scanType, String title) {
        Optional<PeerContext> found = find(repositoryId, engagement, scanType, title);
        while (found.isEmpty()) {
            int id = ThreadLocalRandom.current().nextInt(FIRST_ID, Integer.MAX_VALUE);
            jdbc.sql("""
                    insert into peer_context (id, repository_id, name_key, engagement, scan_type, title)
                    values (?, ?, ?, ?, ?, ?) on conflict do nothing""")
                    .params(id, repositoryId, PeerNameRepository.keyOf(product), engagement, scanType, title)
                    .update();
            found = find(repositoryId, engagement, scanType, title);
        }
        return found.get();
    }

    @Transactional
    void recordUpload(int id, String branch, boolean isProductWide) {
        jdbc.sql("update peer_context set branch = ?, is_product_wide = ? where id = ?")
                .params(branch, isProductWide, id)
                .update();
    }

    /** Takes the former id away from any other test or engagement, as after that was renamed on the old server. */
    @Transactional
    void setFormerId(PeerContext context, int formerId) {
        jdbc.sql("""
                update peer_context set former_id = case when id = :id then :former end
                where id = :id or (former_id = :former and (scan_type <> '') = :isTest)""")
                .param("id", context.id())
                .param("former", formerId)
                .param("isTest", !context.scanType().isEmpty())
                .update();
    }
}
