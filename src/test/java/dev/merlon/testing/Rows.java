package dev.merlon.testing;

import java.util.List;
import java.util.stream.Collectors;

/** What the shared database holds, as its superuser sees it. */
public final class Rows {
    /** They are named here so that no table becomes one by an oversight. */
    public static final List<String> GLOBAL_TABLES = List.of(
            "flyway_schema_history",
            "installation",
            "tenant",
            "tenant_host",
            "scheduled_tasks",
            "epss",
            "kev",
            "intel_source");

    private Rows() {}

    /** Every table but the global ones. */
    public static List<String> tenantTables() {
        return Server.shared().sql("select tablename from pg_tables where schemaname = current_schema()").stream()
                .filter(table -> !GLOBAL_TABLES.contains(table))
                .toList();
    }

    /** A tenant's rows as text, without the time at which each token was last used. */
    public static List<String> of(String tenantId) {
        return Server.shared().sql(query(tenantId));
    }

    /** The query for those rows, which suits any database with the same tables. */
    public static String query(String tenantId) {
        return tenantTables().stream()
                .map(table ->
                        "select '%1$s ' || (to_jsonb(t) - 'last_used_at')::text from %1$s t where tenant_id = '%2$s'"
                                .formatted(table, tenantId))
                .collect(Collectors.joining(" union all ", "", " order by 1"));
    }
}
