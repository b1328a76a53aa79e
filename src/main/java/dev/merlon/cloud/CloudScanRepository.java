package dev.merlon.cloud;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Lists;
import dev.merlon.catalog.AccessScopeSql;
import dev.merlon.domain.Ids;
import dev.merlon.domain.TenantId;
import dev.merlon.domain.cloud.CloudAccount;
import dev.merlon.domain.cloud.CloudAuditSummary;
import dev.merlon.domain.cloud.CloudProvider;
import dev.merlon.identity.AccessScope;
import dev.merlon.imports.CloudAuditImported;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.PageRequest;
import dev.merlon.infra.paging.SortOrder;
import dev.merlon.infra.sql.Columns;
import dev.merlon.infra.sql.Conditions;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;
import tools.jackson.core.type.TypeReference;
import tools.jackson.databind.json.JsonMapper;

/** The records of cloud audits. Updates leave a finished scan as it is. */
@Repository
@Transactional
class CloudScanRepository {
    private static final String SEARCH_TEXT =
            "concat_ws(e'\\n', account_id, account_name, provider, array_to_string(regions, e'\\n'))";
    private static final JsonMapper JSON = JsonMapper.shared();
    private static final TypeReference<Map<String, CloudAuditSummary.Checks>> COVERAGE = new TypeReference<>() {};

    private final JdbcClient jdbc;
    private final Clock clock;

    CloudScanRepository(JdbcClient jdbc, Clock clock) {
        this.jdbc = jdbc;
        this.clock = clock;
    }

    Page<CloudScan> page(CloudScanFilter filter, AccessScope access, PageRequest page) {
        Conditions where = conditions(filter, access);
        SortOrder order = requireNonNullElse(filter.sort(), SortOrder.DESC);
        where.and("id " + order.afterOperator() + " ?", page.afterId());
        String rest = " order by id " + order + " limit " + where.bind(page.rowsToFetch()) + " offset "
                + where.bind(page.offset());
        return page.toPage(select(where, rest), scan -> scan.id().toString());
    }

    long count(CloudScanFilter filter, AccessScope access) {
        Conditions where = conditions(filter, access);
        return jdbc.sql("select count(*) from cloud_scan where " + where)
                .params(where.parameters())
                .query(Long.class)
                .single();
    }

    Optional<CloudScan> find(UUID id) {
        return select(new Conditions().and("id = ?", id), "").stream().findFirst();
    }

    Optional<UUID> findId(UUID importId, UUID streamId) {
        return jdbc.sql("select id from cloud_scan where import_id = ? and stream_id = ? limit 1")
                .params(importId, streamId)
                .query(UUID.class)
                .optional();
    }

    /** Inserts a queued scan, and returns its id. */
    UUID insert(
            CloudAccount account,
            CloudScan.Type type,
            String tool,
            String toolVersion,
            @Nullable UUID repositoryId,
            UUID userId,
            Instant now) {
        UUID id = Ids.newId(now);
        jdbc.sql("""
                insert into cloud_scan (id, user_id, created_at, updated_at, account_id, account_name, tool,
                                        tool_version, type, repository_id, provider, status, progress)
                values (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 'QUEUED', 0)""")
                .params(id, userId, Columns.timestamp(now), Columns.timestamp(now))
                .params(account.id(), account.name(), tool, toolVersion, type.name())
                .param(repositoryId)
                .param(Objects.toString(account.provider(), null))
                .update();
        return id;
    }

    /** Commits separately, so that progress is visible while the audit runs. Returns false if the scan has ended. */
    @Transactional(propagation = Propagation.REQUIRES_NEW)
    boolean updateProgress(UUID id, int progress) {
        String changes = "status = 'IN_PROGRESS', progress = :progress";
        return update(id, changes).param("progress", progress).update() > 0;
    }

    void finish(UUID id, CloudScan.Status status, CloudAuditImported results) {
        CloudAuditSummary audit = results.summary();
        update(id, """
                status = :status, failure_reason = :failure, progress = 100, ended_at = :now, import_id = :import,
                stream_id = :stream, regions = :regions, rules = :rules, summary = :summary, coverage = :coverage""")
                .param("status", status.name())
                .param("failure", results.failure())
                .param("import", results.importId())
                .param("stream", results.streamId())
                .param("regions", audit.regions().toArray(String[]::new))
                .param("rules", audit.rules().toArray(String[]::new))
                .param("summary", JSON.writeValueAsString(CloudScan.Summary.of(audit, results.findings())))
                .param("coverage", JSON.writeValueAsString(audit.types()))
                .update();
    }

    void abort(UUID id, CloudScan.Status status, String reason) {
        update(id, "status = :status, failure_reason = :reason, ended_at = :now")
                .params(Map.of("status", status.name(), "reason", reason))
                .update();
    }

    @Transactional(readOnly = true)
    List<CloudScan> findAll(List<UUID> ids) {
        return select(new Conditions().and("id = any(?)", ids.toArray(UUID[]::new)), "");
    }

    private JdbcClient.StatementSpec update(UUID id, String changes) {
        String statement = """
                update cloud_scan set updated_at = :now, started_at = coalesce(started_at, :now), %s
                where id = :id and status in ('QUEUED', 'IN_PROGRESS')""".formatted(changes);
        return jdbc.sql(statement).param("id", id).param("now", Columns.timestamp(clock.instant()));
    }

    private static Conditions conditions(CloudScanFilter filter, AccessScope access) {
        Conditions where = new Conditions()
                .in("status", Lists.transform(filter.status(), Enum::name))
                .in("type", Lists.transform(filter.scanType(), Enum::name))
                .in("provider", Lists.transform(filter.cloudProvider(), Enum::name))
                .in("account_id", Lists.transform(filter.accountId(), CloudAccount::key))
                .and("strpos(lower(" + SEARCH_TEXT + "), lower(?)) > 0", StringUtils.strip(filter.search()));
        if (!filter.region().isEmpty()) {
            List<String> regions = Lists.transform(filter.region(), StringUtils::toRootLowerCase);
            where.and("exists (select from unnest(regions) region where lower(region) in (?))", regions);
        }
        AccessScopeSql.restrict(where, access, "repository_id");
        return where;
    }

    private List<CloudScan> select(Conditions where, String rest) {
        return jdbc.sql("""
                select *, (select retired_at is not null from scan_stream_view where id = stream_id) as is_archived
                from cloud_scan where %s%s""".formatted(where, rest))
                .params(where.parameters())
                .query(CloudScanRepository::mapRow)
                .list();
    }

    private static CloudScan mapRow(ResultSet row, int index) throws SQLException {
        CloudProvider provider = Columns.optional(row, "provider", CloudProvider::valueOf);
        String summary = row.getString("summary");

        return new CloudScan(
                row.getObject("id", UUID.class),
                new TenantId(row.getObject("tenant_id", UUID.class)),
                new CloudAccount(provider, row.getString("account_id"), row.getString("account_name")),
                row.getObject("repository_id", UUID.class),
                row.getObject("user_id", UUID.class),
                row.getObject("import_id", UUID.class),
                row.getString("tool"),
                row.getString("tool_version"),
                CloudScan.Type.valueOf(row.getString("type")),
                CloudScan.Status.valueOf(row.getString("status")),
                row.getInt("progress"),
                row.getString("failure_reason"),
                row.getBoolean("is_archived"),
                Columns.instant(row, "created_at"),
                Columns.instant(row, "updated_at"),
                Columns.optionalInstant(row, "started_at"),
                Columns.optionalInstant(row, "ended_at"),
                Columns.strings(row, "regions"),
                Columns.strings(row, "rules"),
                summary == null ? CloudScan.Summary.EMPTY : JSON.readValue(summary, CloudScan.Summary.class),
                JSON.readValue(requireNonNullElse(row.getString("coverage"), "{}"), COVERAGE));
    }
}
