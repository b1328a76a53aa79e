package dev.merlon.backup;

import dev.merlon.platform.Release;
import dev.merlon.platform.embedded.StartupRefusal;
import dev.merlon.platform.sql.Columns;
import java.io.IOException;
import java.io.OutputStream;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.springframework.jdbc.core.RowCallbackHandler;

/** Copies every table as it was at one moment. It holds up no writer, only a migration. */
final class Snapshot {
    private final Database database;

    Snapshot(Database database) {
        this.database = database;
    }

    Manifest writeTo(BackupWriter writer) throws IOException, SQLException {
        List<Database.Table> tables = freeze();
        Instant takenAt = database.sql("select date_trunc('milliseconds', now()) as time")
                .query((row, index) -> Columns.instant(row, "time"))
                .single();
        byte[] proof = database.sql("select master_key_proof from installation")
                .query((row, index) -> row.getBytes(1))
                .optional()
                .orElseThrow(Snapshot::notMerlons);
        List<String> tenants = database.texts("select id from tenant order by id");
        List<Manifest.Table> written = new ArrayList<>();
        for (Database.Table table : tables) {
            written.add(writer.add(table.name(), table.columns(), out -> copy(table, tenants, out)));
        }
        Manifest manifest = new Manifest(
                Manifest.FORMAT,
                Release.VERSION,
                takenAt,
                migrations(),
                Base64.getEncoder().encodeToString(proof),
                tenants.size(),
                written,
                sequences());
        writer.finish(manifest);
        return manifest;
    }

    /** A table that is truncated or rewritten looks empty to older snapshots, so the locks come before the first query. */
    private List<Database.Table> freeze() throws SQLException {
        List<String> names = database.tableNames();
        if (!names.containsAll(List.of("installation", Migrations.HISTORY))) {
            throw notMerlons();
        }
        database.begin();
        database.execute("set transaction isolation level repeatable read, read only");
        database.execute("lock table " + Database.quoted(names) + " in access share mode");
        if (!database.tableNames().equals(names)) {
            throw new StartupRefusal("The database is being migrated.", "Try again once the server has started.");
        }
        return database.tables();
    }

    private long copy(Database.Table table, List<String> tenants, OutputStream out) throws IOException, SQLException {
        String copy = "copy (select %s from %s) to stdout"
                .formatted(Database.quoted(table.columns()), Database.quoted(table.name()));
        if (!table.isSealed()) {
            return database.copier().copyOut(copy, out);
        }
        long rows = 0;
        for (String tenant : tenants) {
            database.sql("select set_config('merlon.tenant', ?, true)")
                    .param(tenant)
                    .query()
                    .singleValue();
            rows += database.copier().copyOut(copy, out);
        }
        return rows;
    }

    private List<Manifest.Migration> migrations() {
        return database.sql("select version, checksum from " + Migrations.HISTORY
                        + " where success and type = 'SQL' and version is not null order by installed_rank")
                .query((row, index) -> new Manifest.Migration(row.getString("version"), row.getInt("checksum")))
                .list();
    }

    private Map<String, Long> sequences() {
        Map<String, Long> values = new TreeMap<>();
        database.sql("""
                select sequencename, last_value from pg_sequences
                where schemaname = current_schema() and last_value is not null""").query((RowCallbackHandler) row -> values.put(row.getString(1), row.getLong(2)));
        return values;
    }

    private static StartupRefusal notMerlons() {
        return new StartupRefusal(
                "No Merlon server has run on this database, so there is nothing to back up.",
                "Run this with the server's MERLON_DATA_DIR or its SPRING_DATASOURCE_URL.");
    }
}
