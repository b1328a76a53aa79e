package dev.merlon.findings.decisions;

import dev.merlon.infra.StoredJson;
import dev.merlon.infra.sql.Columns;
import java.util.ArrayList;
import java.util.List;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Copies the assignees, notes and overrides of migrated findings to the real findings that they are merged into. */
@Repository
class MergedFieldRepository {
    private static final String GIVEN = """
            json_to_recordset(cast(? as json)) given ("fromId" uuid, "fromNumber" integer, "toId" uuid, advisory json)
            cross join lateral (select * from finding where id = "fromId" offset 0) source""";

    private final JdbcClient jdbc;

    MergedFieldRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /**
     * Fills the fields that the real findings lack, and returns those findings. Of several migrated findings, the highest
     * override wins, and the assignee and the notes of the oldest.
     */
    List<UUID> copy(List<DecisionCopy> copies) {
        String rows = StoredJson.text(copies);
        List<UUID> changed = new ArrayList<>();
        changed.addAll(fill(rows, "assignee", "assignee", "created_at"));
        changed.addAll(fill(rows, "user_notes", "user_notes", "created_at"));
        changed.addAll(copyOverride(rows, "severity", "severity_override desc"));
        changed.addAll(copyOverride(rows, "priority", "priority_score(0, priority_override) desc"));
        return changed;
    }

    /** An override covers only the advisories that had the same one in a migrated finding. */
    private List<UUID> copyOverride(String rows, String name, String highestFirst) {
        String column = name + "_override";
        String columns = "%1$s, %1$s_valid_below".formatted(column);
        List<UUID> changed = fill(rows, column, columns, highestFirst + ", " + column + "_valid_below");
        jdbc.sql("""
                        update finding_advisory set is_%1$s_overridden = true
                        where ctid = any(array(
                            select target.row_id from %2$s
                            cross join lateral (
                                select ctid as row_id from finding_advisory
                                where finding_id = "toId" and number in (
                                    select cast(value as integer) from json_array_elements_text(given.advisory -> 'numbers'))
                                offset 0) target
                            where source.%1$s_override = (select %1$s_override from finding where id = "toId")
                              and exists (
                                  select from finding_advisory
                                  where finding_id = "fromId" and number = "fromNumber" and is_%1$s_overridden offset 0)))""".formatted(name, GIVEN)).param(rows).update();
        return changed;
    }

    /** Sets the columns together, on each real finding whose {@code column} is null. */
    private List<UUID> fill(String rows, String column, String columns, String bestFirst) {
        return jdbc.sql("""
                        with best as materialized (
                            select distinct on ("toId") "toId", %2$s from %4$s
                            where %1$s is not null order by "toId", %3$s, "fromId")
                        update finding set (%2$s) = (select %2$s from best where "toId" = finding.id)
                        where id = any(array(select "toId" from best)) and %1$s is null
                        returning id""".formatted(column, columns, bestFirst, GIVEN))
                .param(rows)
                .query(Columns.FIRST_ID)
                .list();
    }
}
