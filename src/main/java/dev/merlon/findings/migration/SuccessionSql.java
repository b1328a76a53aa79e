package dev.merlon.findings.migration;

import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;

/** Passes a list of {@link Succession}s to a statement. */
final class SuccessionSql {
    static final String ROWS = "unnest(:migrated, :successors) succession (migrated_id, successor_id)";

    private SuccessionSql() {}

    static JdbcClient.StatementSpec bind(JdbcClient.StatementSpec statement, List<Succession> successions) {
        return statement
                .param(
                        "migrated",
                        successions.stream().map(Succession::migratedId).toArray(UUID[]::new))
                .param(
                        "successors",
                        successions.stream().map(Succession::successorId).toArray(UUID[]::new));
    }
}
