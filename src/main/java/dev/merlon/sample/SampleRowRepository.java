package dev.merlon.sample;

import dev.merlon.findings.Actor;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.sql.Columns;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/**
 * Deletes the sample's rows from every table. Nothing else in Merlon deletes a repository or a finding's history, so no
 * service offers that. Most tables are found by their columns, which covers a table that is added later.
 */
@Repository
class SampleRowRepository {
    /** The columns by which a row belongs to the sample. A table is matched by the first that it has. */
    private static final List<String> KEY_COLUMNS = List.of("finding_id", "stream_id", "subject_id", "repository_id");

    private static final String TABLES_BY_KEY = """
            select distinct on (polrelid) polrelid::regclass::text as name, attname::text as key
            from pg_policy join pg_attribute on attrelid = polrelid
            where polname = 'own_tenant' and pg_table_is_visible(polrelid) and attname::text = any(:columns)
            order by polrelid, array_position(:columns, attname::text)""";

    /**
     * A bulk action, a request or a pentest's application may have covered something real too, and then only its sample
     * part goes. A service account keeps the ids, which are its limit and will never name another repository.
     */
    private static final String SHARED_RECORDS = """
            with removed as (
                delete from exception_request
                where id in (select request_id from exception_target where finding_id = any(:finding_id))
                  and not exists (select from exception_target where request_id = id and finding_id <> all(:finding_id))
                returning id)
            delete from notice_announcement where item_id in (select id from removed);
            delete from proposal where finding_ids <@ :finding_id;
            delete from due_date_change where finding_ids <@ :finding_id;
            update pentest_application
            set repository_ids = array(select kept from unnest(repository_ids) kept where kept <> all(:repository_id))
            where repository_ids && :repository_id;
            delete from campaign_member where campaign_id = any(:objects);
            delete from campaign where id = any(:objects);
            delete from investigation where id = any(:objects);
            delete from revoked_account where id = any(:objects)""";

    /**
     * Feeds never showed the sample's events, so no client has their ids. Merlon's own followers may stand at one of their
     * positions, and move back to the last real one. The projections start again from the findings.
     */
    private static final String EVENTS = """
            delete from event
            where batch_id in (select id from event_batch where repository_ids && :repository_id)
              and repository_id = any(:repository_id);
            delete from event_batch where repository_ids <@ :repository_id;
            update event_batch set (types, kinds, repository_ids) = (
                select array_agg(distinct type), array_agg(distinct kind), array_agg(distinct repository_id)
                from event where batch_id = event_batch.id)
            where repository_ids && :repository_id;
            update webhook
            set after_event = 'evt_' || lpad(%1$s::text, 14, '0') || right(after_event, 10)
            where %1$s <> substr(after_event, 5, 14)::bigint;
            update webhook set skipped_until = %3$s where skipped_until <> %3$s;
            update notice_rule set after_position = %2$s where after_position <> %2$s;
            update event_head set (position, time) = (select position, time from event_batch order by position desc limit 1)
            where exists (select from event_batch);
            delete from event_head where not exists (select from event_batch) and not exists (select from event_removal);
            delete from manager_position""".formatted(
                    lastPositionUpTo("substr(after_event, 5, 14)::bigint"),
                    lastPositionUpTo("after_position"),
                    lastPositionUpTo("skipped_until"));

    private static final String REPOSITORIES = """
            with removed as (delete from repository where id = any(:repository_id) returning owner_id)
            delete from repository_namespace
            where id in (select owner_id from removed) and not exists (
                select from repository where owner_id = repository_namespace.id and id <> all(:repository_id))""";

    private final JdbcClient jdbc;

    SampleRowRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Stores the name as that of a former account, which is where histories look for it. */
    void addActorName(Actor actor) {
        jdbc.sql("insert into revoked_account (id, name) values (?, ?)")
                .params(actor.id(), actor.name())
                .update();
    }

    /** Returns the repositories themselves, and their images, cloud accounts and sites. */
    List<UUID> findSubjects(Set<UUID> repositoryIds) {
        return List.of(ids(
                "select unnest(:ids) union select subject_id from scan_stream where repository_id = any(:ids)",
                repositoryIds.toArray(UUID[]::new)));
    }

    /** The caller holds the locks of the subjects and of the projections. */
    void deleteAll(Set<UUID> repositoryIds, List<UUID> objectIds) {
        UUID[] repositories = repositoryIds.toArray(UUID[]::new);
        UUID[] subjects = findSubjects(repositoryIds).toArray(UUID[]::new);
        Map<String, UUID[]> ids = Map.of(
                "objects", objectIds.toArray(UUID[]::new),
                "repository_id", repositories,
                "subject_id", subjects,
                "stream_id", ids("select id from scan_stream where subject_id = any(:ids)", subjects),
                "finding_id", ids("select id from finding where subject_id = any(:ids)", subjects));
        // A job goes through its findings by their numbers, so none of them may go missing.
        if (jdbc.sql("select exists (select from action_target where finding_id = any(:finding_id))")
                .params(ids)
                .query(Boolean.class)
                .single()) {
            throw MerlonException.conflict(
                    "a large action on sample findings is still running; try again when it has ended");
        }
        jdbc.sql(SHARED_RECORDS).params(ids).update();

        List<Map.Entry<String, String>> tables = jdbc.sql(TABLES_BY_KEY)
                .param("columns", KEY_COLUMNS.toArray(String[]::new))
                .query((row, index) -> Map.entry(row.getString("name"), row.getString("key")))
                .list();
        // The states go first, so that their triggers find the counts to take them from.
        tables.stream()
                .sorted(Comparator.comparingInt(table -> KEY_COLUMNS.indexOf(table.getValue())))
                .forEach(table -> jdbc.sql(
                                "delete from %1$s where %2$s = any(:%2$s)".formatted(table.getKey(), table.getValue()))
                        .params(ids)
                        .update());

        jdbc.sql(REPOSITORIES).params(ids).update();
    }

    void deleteActionItemsOf(UUID teamId) {
        jdbc.sql("delete from action_item where team_id = ?").param(teamId).update();
    }

    /** Call this last, because the tenant's other writers cannot commit from then until this transaction does. */
    void deleteEventBatches(Set<UUID> repositoryIds) {
        // A follower stores a position under the lock on its row, so none can store one that is about to go.
        jdbc.sql("select from webhook for update").query().listOfRows();
        jdbc.sql("select from notice_rule for no key update").query().listOfRows();
        // With this lock, no batch commits between the deletion of the newest batches and the change to the head.
        jdbc.sql("select from event_head for update").query().listOfRows();
        jdbc.sql(EVENTS)
                .param("repository_id", repositoryIds.toArray(UUID[]::new))
                .update();
    }

    private UUID[] ids(String query, UUID[] given) {
        return jdbc.sql(query)
                .param("ids", given)
                .query(Columns.FIRST_ID)
                .list()
                .toArray(UUID[]::new);
    }

    private static String lastPositionUpTo(String limit) {
        return """
                greatest(0, (select max(position) from event_batch where position <= %1$s),
                         (select max(position) from event_removal where position <= %1$s))""".formatted(limit);
    }
}
