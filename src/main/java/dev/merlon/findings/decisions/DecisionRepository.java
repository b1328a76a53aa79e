package dev.merlon.findings.decisions;

import dev.merlon.domain.Severity;
import dev.merlon.findings.PriorityLabel;
import dev.merlon.findings.history.FieldChange;
import dev.merlon.infra.Patch;
import dev.merlon.infra.sql.Columns;
import java.sql.Types;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Stores the decisions that are columns of {@code finding}: overrides, notes and assignees. */
@Repository
class DecisionRepository {
    static final String SEVERITY_OVERRIDE = "severityOverride";
    static final String PRIORITY_OVERRIDE = "priorityOverride";

    /** The rank of the worst severity that a scanner reports for the row named {@code finding}. Unrated is medium. */
    private static final String WORST_REPORTED = """
            (select max(coalesce(nullif(severity, 0), 3)) from finding_report
             where finding_id = finding.id and presence <> 'GONE')""";

    private final JdbcClient jdbc;

    DecisionRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    List<FieldChange> findOverrideChanges(List<Target> targets, Decision.SetOverrides overrides) {
        List<FieldChange> changes = new ArrayList<>();
        RowCallbackHandler compare = row -> {
            UUID id = row.getObject("finding_id", UUID.class);
            Severity severity =
                    Columns.optional(row, "severity_override", rank -> Severity.ofRank(Integer.parseInt(rank)));
            PriorityLabel priority = Columns.optional(row, "priority_override", PriorityLabel::valueOf);
            Stream.of(
                            change(
                                    id,
                                    SEVERITY_OVERRIDE,
                                    severity,
                                    overrides.severity(),
                                    row.getBoolean("extends_severity") || row.getBoolean("renews_severity")),
                            change(
                                    id,
                                    PRIORITY_OVERRIDE,
                                    priority,
                                    overrides.priority(),
                                    row.getBoolean("extends_priority") || row.getBoolean("renews_priority")),
                            change(id, "userNotes", row.getString("user_notes"), overrides.notes(), false))
                    .flatMap(Optional::stream)
                    .forEach(changes::add);
        };
        TargetSql.bind(jdbc.sql("""
                select finding_id, finding.*, uncovered.* from %s
                cross join lateral (
                    select severity_override, priority_override, user_notes,
                           :coversNew and %3$s >= greatest(severity_override_valid_below, severity_override + 1)
                               and severity_override_valid_below is not null as renews_severity,
                           :coversNew and %3$s >= priority_override_valid_below as renews_priority
                    from finding
                    where id = target.finding_id offset 0) finding
                cross join lateral (
                    select bool_or(not is_severity_overridden) as extends_severity,
                           bool_or(not is_priority_overridden) as extends_priority
                    from %s
                    where :coversNew and num_nonnulls(severity_override, priority_override) > 0) uncovered""".formatted(TargetSql.BOUND, TargetSql.SEEN_ADVISORIES, WORST_REPORTED)), targets)
                .param("coversNew", overrides.coversNewAdvisories())
                .query(compare);
        return changes;
    }

    private static <T> Optional<FieldChange> change(
            UUID id, String field, @Nullable T stored, Patch<T> patch, boolean wouldCoverMore) {
        boolean changes = !Objects.equals(stored, patch.value()) || (stored != null && wouldCoverMore);
        return patch.isGiven() && changes
                ? Optional.of(FieldChange.of(id, field, stored, patch.value()))
                : Optional.empty();
    }

    /**
     * A new value gets the limit {@code validBelow}. One that is sent again loses its limit if the sender has none. A finding
     * that has reached the limit already gets none, since its rating can then only have been raised.
     */
    void override(List<Target> targets, Decision.SetOverrides overrides, @Nullable Integer validBelow) {
        Patch<Integer> severity = overrides.severity().map(Severity::rank);
        Patch<String> priority = overrides.priority().map(Enum::name);
        boolean coversNew = overrides.coversNewAdvisories();
        severity.ifGiven(rank -> coverAdvisories(targets, "severity", rank, coversNew));
        priority.ifGiven(label -> coverAdvisories(targets, "priority", label, coversNew));
        jdbc.sql("""
                update finding
                set severity_override = case when :keepSeverity then severity_override else :severity end,
                    priority_override = case when :keepPriority then priority_override else :priority end,
                    user_notes = case when :keepNotes then user_notes else :notes end,
                    severity_override_valid_below = case
                        when :keepSeverity then severity_override_valid_below
                        when severity_override is distinct from :severity
                            then case when :severity is not null and (%1$s >= :validBelow) is not true then :validBelow end
                        when :validBelow is not null or not :coversNew then severity_override_valid_below end,
                    priority_override_valid_below = case
                        when :keepPriority then priority_override_valid_below
                        when priority_override is distinct from :priority
                            then case when :priority <> 'URGENT' and (%1$s >= :validBelow) is not true then :validBelow end
                        when :validBelow is not null or not :coversNew then priority_override_valid_below end
                where id = any(array(select unnest(:ids)))""".formatted(WORST_REPORTED))
                .param("validBelow", validBelow, Types.INTEGER)
                .param("coversNew", coversNew)
                .param("ids", Target.findingIds(targets).toArray(UUID[]::new))
                .param("keepSeverity", !severity.isGiven())
                .param("severity", severity.value(), Types.INTEGER)
                .param("keepPriority", !priority.isGiven())
                .param("priority", priority.value(), Types.VARCHAR)
                .param("keepNotes", !overrides.notes().isGiven())
                .param("notes", overrides.notes().value(), Types.VARCHAR)
                .update();
    }

    /**
     * Marks the advisories that an override is about to cover. A new value covers those that the decider saw, and no
     * others. The current value keeps the ones that it has.
     */
    private void coverAdvisories(List<Target> targets, String name, @Nullable Object value, boolean coversNew) {
        String isNewValue =
                "(select cast(%s_override as text) from finding where id = target.finding_id) is distinct from :value"
                        .formatted(name);
        TargetSql.bind(jdbc.sql("""
                update finding_advisory set is_%1$s_overridden = false
                where finding_id = any(array(select finding_id from %2$s where %3$s)) and is_%1$s_overridden;

                update finding_advisory set is_%1$s_overridden = true
                where ctid = any(array(
                    select seen.row_id from %2$s, lateral (select * from %4$s) seen
                    where :value is not null and (:coversNew or %3$s) and not is_%1$s_overridden))""".formatted(name, TargetSql.BOUND, isNewValue, TargetSql.SEEN_ADVISORIES)), targets)
                .param("value", Objects.toString(value, null), Types.VARCHAR)
                .param("coversNew", coversNew)
                .update();
    }

    List<FieldChange> findAssigneeChanges(List<UUID> ids, @Nullable String assignee) {
        return jdbc.sql("""
                select id, assignee from finding
                where id = any(array(select unnest(:ids))) and assignee is distinct from :assignee""")
                .param("ids", ids.toArray(UUID[]::new))
                .param("assignee", assignee, Types.VARCHAR)
                .query((row, index) ->
                        FieldChange.of(row.getObject(1, UUID.class), "assignee", row.getString(2), assignee))
                .list();
    }

    void assign(List<UUID> ids, @Nullable String assignee) {
        update(ids, "assignee = :assignee")
                .param("assignee", assignee, Types.VARCHAR)
                .update();
    }

    void refuseSuppressions(List<UUID> ids) {
        update(ids, "suppression_refused = true").update();
    }

    /** Every decision ends with this. A refresh looks for allowlists only on findings that have this time. */
    void markDecided(List<UUID> ids, Instant now) {
        update(ids, "decided_at = :now").param("now", Columns.timestamp(now)).update();
    }

    private JdbcClient.StatementSpec update(List<UUID> ids, String assignment) {
        return jdbc.sql("update finding set " + assignment + " where id = any(array(select unnest(:ids)))")
                .param("ids", ids.toArray(UUID[]::new));
    }
}
