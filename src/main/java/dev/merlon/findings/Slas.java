package dev.merlon.findings;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.model.Ids;
import dev.merlon.model.Severity;
import dev.merlon.platform.ApiException;
import dev.merlon.platform.Inputs;
import dev.merlon.tenancy.audit.Act;
import io.swagger.v3.oas.annotations.media.Schema;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Clock;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** The times within which findings are to be fixed. A finding's due date is worked out from them when it is read. */
@Service
@Transactional
public class Slas {
    private static final int MOST_DAYS = 36_500;

    /** The days for findings of a priority or a severity. {@code UNKNOWN} stands where one of the two is not named. */
    public record Sla(UUID id, PriorityLabel priority, Severity severity, int maxDaysToFix, boolean allowExtensions) {}

    /** An SLA as a caller sends it. */
    public record SlaSettings(
            @Nullable PriorityLabel priority,
            @Nullable Severity severity,

            @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable
            Integer maxDaysToFix,

            @Schema(description = "Kept for clients; Merlon itself grants no extension") @Nullable
            Boolean allowExtensions) {}

    private final JdbcClient jdbc;
    private final Clock clock;

    Slas(JdbcClient jdbc, Clock clock) {
        this.jdbc = jdbc;
        this.clock = clock;
    }

    /** Shortest first. */
    @Transactional(readOnly = true)
    public List<Sla> all() {
        return jdbc.sql("select * from sla order by days, id")
                .query((row, index) -> read(row))
                .list();
    }

    /** Replaces the SLA of the same priority and severity, if there is one. */
    public Sla set(SlaSettings given) {
        int days = Inputs.required("maxDaysToFix", given.maxDaysToFix());
        if (days < 0 || days > MOST_DAYS) {
            throw ApiException.badValue("maxDaysToFix", Integer.toString(days), "must be from 0 to " + MOST_DAYS);
        }
        String label = given.priority() == null || given.priority() == PriorityLabel.UNKNOWN
                ? null
                : given.priority().name();
        Integer rank = given.severity() == null || given.severity() == Severity.UNKNOWN
                ? null
                : given.severity().rank();
        if (given.priority() == null && given.severity() == null) {
            throw ApiException.badRequest(
                            "an SLA needs a priority or a severity; UNKNOWN makes it one for all other findings")
                    .with("name", "priority");
        }
        Sla stored = jdbc.sql("""
                insert into sla (id, priority_label, severity, days, allow_extensions) values (?, ?, ?, ?, ?)
                on conflict (tenant_id, priority_label, severity) do update
                set days = excluded.days, allow_extensions = excluded.allow_extensions returning *""")
                .param(Ids.at(clock.instant()))
                .param(label)
                .param(rank)
                .param(days)
                .param(Boolean.TRUE.equals(given.allowExtensions()))
                .query((row, index) -> read(row))
                .single();
        Act.on(stored.id());
        return stored;
    }

    public void delete(String id) {
        if (Ids.parse(id)
                        .map(parsed -> jdbc.sql("delete from sla where id = ?")
                                .param(parsed)
                                .update())
                        .orElse(0)
                == 0) {
            throw ApiException.notFound("SLA", id);
        }
    }

    private static Sla read(ResultSet row) throws SQLException {
        return new Sla(
                row.getObject("id", UUID.class),
                PriorityLabel.valueOf(requireNonNullElse(row.getString("priority_label"), "UNKNOWN")),
                Severity.ofRank(row.getInt("severity")),
                row.getInt("days"),
                row.getBoolean("allow_extensions"));
    }
}
