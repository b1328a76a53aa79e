package dev.merlon.notices;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.merlon.domain.Ids;
import dev.merlon.findings.state.FindingIdSet;
import dev.merlon.infra.sql.Columns;
import dev.merlon.infra.sql.Conditions;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** Stores the notices that have yet to be sent. */
@Repository
@Transactional
class OutboxRepository {
    private static final int NOTICES_PER_FETCH = 20;

    /** All that one rule has waiting for one destination, which becomes one message. */
    record Batch(Destination destination, UUID ruleId, List<UUID> noticeIds, FindingIdSet itemIds, int rejections) {}

    private final JdbcClient jdbc;

    OutboxRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    void add(Destination destination, UUID ruleId, FindingIdSet itemIds, Instant now) {
        itemIds.forEachBatch(ids -> jdbc.sql("""
                insert into notice (id, channel_id, rule_id, user_id, item_ids, created_at, rejections, not_before)
                values (:id, :channel, :rule, :user, :items, :now, 0, :now)""")
                .param("id", Ids.newId(now))
                .param("channel", destination.channelId())
                .param("rule", ruleId)
                .param("user", destination.userId())
                .param("items", ids)
                .param("now", Columns.timestamp(now))
                .update());
    }

    /** Returns the batch of the channel's oldest notice that is due. One that was never rejected always is. */
    Optional<Batch> findNext(UUID channelId, Instant now) {
        record Key(UUID ruleId, @Nullable UUID userId) {}
        return jdbc.sql("""
                select rule_id, user_id from notice
                where channel_id = ? and (rejections = 0 or not_before <= ?) order by id limit 1""")
                .params(channelId, Columns.timestamp(now))
                .query((row, index) -> new Key(row.getObject(1, UUID.class), row.getObject(2, UUID.class)))
                .optional()
                .map(key -> load(new Destination(channelId, key.userId()), key.ruleId()));
    }

    long countWaiting(UUID channelId) {
        return jdbc.sql("select count(*) from notice where channel_id = ?")
                .param(channelId)
                .query(Long.class)
                .single();
    }

    Multiset<UUID> countWaitingByChannel() {
        Multiset<UUID> counts = HashMultiset.create();
        jdbc.sql("select channel_id, count(*) from notice group by channel_id").query(row -> {
            counts.add(row.getObject("channel_id", UUID.class), row.getInt("count"));
        });
        return counts;
    }

    void remove(Batch batch) {
        jdbc.sql("delete from notice where channel_id = ? and id = any(?)")
                .param(batch.destination().channelId())
                .param(batch.noticeIds().toArray(UUID[]::new))
                .update();
    }

    int removeOlderThan(UUID channelId, Instant time) {
        return jdbc.sql("delete from notice where channel_id = ? and created_at < ?")
                .params(channelId, Columns.timestamp(time))
                .update();
    }

    void postpone(Batch batch, Instant until) {
        jdbc.sql("update notice set rejections = ?, not_before = ? where channel_id = ? and id = any(?)")
                .params(
                        batch.rejections() + 1,
                        Columns.timestamp(until),
                        batch.destination().channelId())
                .param(batch.noticeIds().toArray(UUID[]::new))
                .update();
    }

    /** Ends the wait of the channel's notices, and returns how many it has. */
    int makeDue(UUID channelId, Instant now) {
        return jdbc.sql("update notice set rejections = 0, not_before = ? where channel_id = ?")
                .params(Columns.timestamp(now), channelId)
                .update();
    }

    private Batch load(Destination destination, UUID ruleId) {
        Conditions where = new Conditions()
                .and("channel_id = ?", destination.channelId())
                .and("rule_id = ?", ruleId)
                .and("user_id = ?", destination.userId());
        List<UUID> noticeIds = new ArrayList<>();
        FindingIdSet itemIds = new FindingIdSet();
        AtomicInteger rejections = new AtomicInteger();
        jdbc.sql("select id, item_ids, rejections from notice where " + where)
                .params(where.parameters())
                .withFetchSize(NOTICES_PER_FETCH)
                .query((RowCallbackHandler) row -> {
                    noticeIds.add(row.getObject("id", UUID.class));
                    itemIds.addAll(List.of((UUID[]) row.getArray("item_ids").getArray()));
                    rejections.accumulateAndGet(row.getInt("rejections"), Math::max);
                });
        return new Batch(destination, ruleId, noticeIds, itemIds, rejections.get());
    }
}
