package dev.merlon.assets.cloud;

import static java.util.Objects.requireNonNull;

import dev.merlon.model.CloudAccount;
import dev.merlon.model.CloudProvider;
import dev.merlon.model.CloudResource;
import dev.merlon.model.Ids;
import dev.merlon.platform.sql.CopyRows;
import dev.merlon.reports.inventories.ExportedResource;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.TreeMap;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.LongStream;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import tools.jackson.databind.json.JsonMapper;

/** The stored inventories. An export is first staged, which takes no lock, and then applied under the account's turn. */
@Service
@Transactional(propagation = Propagation.MANDATORY)
public class CloudResources {
    static final String COLUMNS = "is_global, reference, id, name, type, region, tags, document";
    private static final int STAGED_COLUMNS = 10;
    private static final int ROWS_IN_MEMORY = 50;

    /** Fifty documents above this size could fill a small heap. */
    private static final int LARGE_DOCUMENT = 256 * 1024;

    private final JdbcTemplate connections;
    private final JdbcTemplate cursors;
    private final JdbcTemplate singleRows;
    private final JdbcClient jdbc;
    private final StagedGaps staged;

    CloudResources(JdbcTemplate connections) {
        this.connections = connections;
        this.jdbc = JdbcClient.create(connections);
        this.staged = new StagedGaps(jdbc);
        this.cursors = new JdbcTemplate(requireNonNull(connections.getDataSource()));
        cursors.setFetchSize(ROWS_IN_MEMORY);
        this.singleRows = new JdbcTemplate(requireNonNull(connections.getDataSource()));
        singleRows.setFetchSize(1);
    }

    /** Stages what the reader hands over, and gives the reader's result. */
    public <T> T stage(CloudProvider provider, Function<Consumer<ExportedResource>, T> reader) {
        jdbc.sql("""
                set local work_mem = '64MB';
                create temporary table exported (
                    n integer generated always as identity, key uuid, is_deleted boolean, is_global boolean, reference text,
                    id text, name text, type text, region text, tags text, document text) on commit drop""").update();
        ConnectionCallback<T> copy = connection -> {
            try (CopyRows rows = new CopyRows(connection, "exported (key, is_deleted, " + COLUMNS + ")")) {
                T result = reader.apply(entry -> write(provider, entry, rows));
                rows.finish();
                return result;
            }
        };
        T result = requireNonNull(connections.execute(copy));
        jdbc.sql("analyze exported (key, is_deleted)").update();
        return result;
    }

    /**
     * Stores the staged export. Entries for one resource are merged, and a resource that is as it was is not written.
     *
     * @param isWhole whether the resources that it lacks are gone
     * @return the regions that thereby lost all of their resources
     */
    public List<String> apply(CloudAccount account, boolean isWhole) {
        if (account.provider() == CloudProvider.AWS) {
            staged.completeAwsItems(account.id());
        } else if (account.provider() == CloudProvider.GCP && isWhole) {
            staged.addEmptyGcpPolicies();
        } else if (account.provider() == CloudProvider.GCP) {
            staged.keepGcpParts(account.id());
        }
        List<String> emptied = isWhole ? regionsNotStaged(account.id()) : List.of();
        jdbc.sql("""
                with parts as materialized (
                    select key, (array_agg(is_deleted order by n desc))[1] as is_gone,
                           (array_agg(n order by region <> '' desc, n desc))[1] as leader,
                           count(*) > 1 as is_split
                    from exported group by key),
                merged as (
                    select key, merged_members(array_agg(document order by n)) as document
                    from exported where key in (select key from parts where is_split) group by key),
                removed as (
                    delete from cloud_resource where account_id = :account and key = any(array(
                        (select key from cloud_resource where account_id = :account and :isWhole except select key from parts)
                        union all select key from parts where is_gone)))
                insert into cloud_resource (account_id, key, %1$s)
                select :account, key, is_global, reference, id, name, type, region, tags, coalesce(merged.document, exported.document)
                from exported join parts using (key) left join merged using (key)
                where n = leader and not is_gone
                on conflict (tenant_id, account_id, key) do update set (%1$s) = (%2$s) where (%3$s) <> (%2$s)""".formatted(
                                COLUMNS,
                                COLUMNS.replaceAll("\\w+", "excluded.$0"),
                                COLUMNS.replaceAll("\\w+", "cloud_resource.$0")))
                .param("account", account.id())
                .param("isWhole", isWhole)
                .update();
        return emptied;
    }

    /** Tells whether the account has the resource of a reference, at eight bytes a resource. */
    public Predicate<String> references(CloudProvider provider, String accountId) {
        LongStream.Builder read = LongStream.builder();
        RowCallbackHandler each = row -> read.add(row.getObject(1, UUID.class).getMostSignificantBits());
        cursors.query("select key from cloud_resource where account_id = ?", each, accountId);
        long[] keys = read.build().sorted().toArray();
        return reference -> Arrays.binarySearch(keys, key(provider, reference).getMostSignificantBits()) >= 0;
    }

    /** Reads on a connection of its own, so that the caller's may be taking rows meanwhile. */
    @Transactional(propagation = Propagation.REQUIRES_NEW, readOnly = true)
    public void forEach(String accountId, Consumer<ExportedResource> reader) {
        RowCallbackHandler each = row -> reader.accept(new ExportedResource(
                new CloudResource(
                        row.getString("reference"),
                        row.getString("id"),
                        row.getString("name"),
                        row.getString("type"),
                        row.getString("region"),
                        row.getBoolean("is_global")),
                JsonMapper.shared().readerForMapOf(String.class).readValue(row.getString("tags")),
                row.getString("document"),
                false));
        String rows = "select " + COLUMNS + " from cloud_resource where account_id = ? and octet_length(document) ";
        cursors.query(rows + "<= ?", each, accountId, LARGE_DOCUMENT);
        singleRows.query(rows + "> ?", each, accountId, LARGE_DOCUMENT);
    }

    /** A resource that is exported without its region is taken to be where it was. */
    private List<String> regionsNotStaged(String accountId) {
        return jdbc.sql("""
                select region from cloud_resource where account_id = :account and region <> '' and not is_global
                except select region from exported
                except select region from cloud_resource
                       where account_id = :account and key = any(array(select key from exported where region = ''))
                order by 1""")
                .param("account", accountId)
                .query((row, index) -> row.getString(1))
                .list();
    }

    private static UUID key(CloudProvider provider, String reference) {
        return Ids.named(provider == CloudProvider.AZURE ? reference.toLowerCase(Locale.ROOT) : reference);
    }

    private static void write(CloudProvider provider, ExportedResource entry, CopyRows rows) {
        CloudResource resource = entry.resource();
        rows.row(STAGED_COLUMNS)
                .uuid(key(provider, resource.reference()))
                .bool(entry.isDeleted())
                .bool(resource.isGlobal())
                .text(resource.reference())
                .text(resource.id())
                .text(resource.name())
                .text(resource.type())
                .text(resource.region())
                .bytes(JsonMapper.shared().writeValueAsBytes(new TreeMap<>(entry.tags())))
                .text(entry.document());
    }
}
