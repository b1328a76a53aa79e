package dev.merlon.events;

import dev.merlon.catalog.AccessScopeSql;
import dev.merlon.infra.sql.Columns;
import dev.merlon.infra.sql.Conditions;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Removes old batches, and keeps a record of the last removed event of each repository, kind and type. */
@Repository
class EventRemovalRepository {
    record OldBatch(long position, UUID id, int size) {}

    private final JdbcClient jdbc;

    EventRemovalRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    /** Never returns the newest batch, so that a new poller of a quiet tenant has an id to start from. */
    List<OldBatch> findOldest(Instant before, int limit) {
        return jdbc.sql("""
                select position, id,
                       (select number from event where batch_id = batch.id order by number desc limit 1) as size
                from (select * from event_batch order by position limit ?) batch
                where time < ? and position < (select position from event_head) order by position""")
                .params(limit, Columns.timestamp(before))
                .query((row, index) -> new OldBatch(row.getLong(1), row.getObject(2, UUID.class), row.getInt(3)))
                .list();
    }

    void removeBatchesThrough(long position) {
        jdbc.sql("""
                with removed as (delete from event_batch where position <= ? returning id, position, time)
                insert into event_removal (repository_id, kind, type, position, time, number)
                select distinct on (repository_id, kind, type) repository_id, kind, type, position, time, number
                from removed
                cross join lateral (
                    select repository_id, kind, type, max(number) as number from event where batch_id = removed.id
                    group by repository_id, kind, type) last
                order by repository_id, kind, type, position desc
                on conflict (tenant_id, repository_id, kind, type) do update
                set position = excluded.position, time = excluded.time, number = excluded.number
                """).param(position).update();
    }

    /** Keeps fixes and reopenings, because the findings filter {@code scanId} reads them without their batch. */
    void deleteEvents(List<UUID> batchIds, int afterNumber, int throughNumber) {
        jdbc.sql("""
                delete from event
                where batch_id = any(?) and number > ? and number <= ?
                  and case when type in ('new-fix', 'new-pull-request-fix') then false
                           when type in ('new-finding', 'new-pull-request-finding') then not exists (
                               select from (select * from event fix where finding_id = event.finding_id offset 0) fix
                               where type in ('new-fix', 'new-pull-request-fix') and batch_id < event.batch_id)
                           else true end""")
                .params(batchIds.toArray(UUID[]::new), afterNumber, throughNumber)
                .update();
    }

    /** The position of the newest removed batch, or 0. */
    long lastPosition() {
        return jdbc.sql("select coalesce((select position from event_removal order by position desc limit 1), 0)")
                .query(Long.class)
                .single();
    }

    /** The time of the query's newest removed event. Filters by branch, owner and team are assumed to match. */
    Optional<Instant> lastTime(EventQuery query, @Nullable EventId after) {
        Conditions where = new Conditions()
                .and(AccessScopeSql.isSample("repository_id", false))
                .and("kind = any(?)", EventRepository.texts(query.kinds()))
                .and("type = any(?)", EventRepository.texts(query.types()))
                .and("""
                        time >= time_of_id(?) and exists (
                            select from finding_state_view state
                            where finding_id = ? and state.kind = event_removal.kind
                              and state.repository_id is not distinct from event_removal.repository_id)
                        """, query.findingId());
        AccessScopeSql.restrict(where, query.scope().withoutTeams(), "repository_id");
        if (after != null) {
            where.and("(position, number) > (%s, %s)"
                    .formatted(where.bind(after.position()), where.bind(after.number())));
        }
        return jdbc.sql("select time from event_removal where " + where + " order by position desc limit 1")
                .params(where.parameters())
                .query((row, index) -> Columns.instant(row, "time"))
                .optional();
    }
}
