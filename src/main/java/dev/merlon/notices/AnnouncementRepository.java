package dev.merlon.notices;

import dev.merlon.catalog.AccessScopeSql;
import dev.merlon.domain.Kind;
import dev.merlon.findings.query.FindingQuery;
import dev.merlon.findings.query.FindingQuerySql;
import dev.merlon.findings.query.FindingRepository;
import dev.merlon.identity.AccessScope;
import dev.merlon.infra.sql.Columns;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/**
 * Finds what a rule has yet to announce, and records it in the same statement. Each item has a version, such as its due
 * date. A record is kept only for as long as its item could be announced twice. The caller holds the lock on the rule's row.
 */
@Repository
class AnnouncementRepository {
    private static final int TOPICS_PER_FETCH = 20;

    /** How a rule tells whether it has announced a match. */
    private enum Memory {
        /** The matches are events. A finding is announced again with a greater version. */
        EVENTS("finding_id", false),
        /** As before, but the matches are all that hold now. So a finding that stops matching, and returns, is new. */
        FINDINGS("finding_id", true),
        /** The matches are all that hold now, and each date of a finding is announced once, be it earlier or later. */
        DATES("cast(md5(concat(finding_id, version)) as uuid)", true);

        final String itemId;
        final boolean forgetsOthers;

        Memory(String itemId, boolean forgetsOthers) {
            this.itemId = itemId;
            this.forgetsOthers = forgetsOthers;
        }
    }

    /**
     * Takes a query for states that also has the columns {@code version} and {@code requester_id}, the rule's id, the two
     * fields of a {@link Memory}, and the condition that leaves out sample data. A finding can have several requesters,
     * since each of its advisories has its own allowlist.
     */
    private static final String ANNOUNCE_FINDINGS = """
            with matches as materialized (
                select finding_id, version, owner_set_id, requester_id, %3$s as item_id from (%1$s) found where %5$s),
            unannounced as materialized (
                select * from matches
                where not exists (
                    select from notice_announcement announced
                    where rule_id = %2$s and item_id = matches.item_id and announced.version >= matches.version offset 0)),
            recorded as (
                insert into notice_announcement (rule_id, item_id, version)
                select %2$s, item_id, max(version) from unannounced group by item_id
                on conflict (tenant_id, rule_id, item_id) do update set version = excluded.version),
            forgotten as (
                delete from notice_announcement
                where %4$s and rule_id = %2$s and item_id = any(array(
                    select item_id from notice_announcement where rule_id = %2$s except select item_id from matches))),
            fresh as (
                select distinct on (finding_id, requester_id) finding_id, owner_set_id, requester_id
                from unannounced order by finding_id, requester_id, version desc)
            select array_agg(finding_id) as item_ids, assignee, requester_id,
                   coalesce((select team_ids from owner_set_view where id = owner_set_id limit 1), '{}') as team_ids
            from (select *, row_number() over () / 10000 as part,
                         (select assignee from finding_assignee_view where id = finding_id) as assignee
                  from fresh) assigned
            group by owner_set_id, assignee, requester_id, part""";

    /** A finding's first appearance has version 0, on however many branches. Each return or new advisory has a later one. */
    private static final String NEW_FINDING_EVENTS = """
            (select finding_id as candidate_id, branch as event_branch, pull_request as event_pull_request,
                    case when reason is null or reason = 'reached the default branch' then 0 else position end as version,
                    cast(null as uuid) as requester_id
             from new_finding_event_view where position > %s and position <= %s offset 0) events""";

    private static final String EXPIRING_ALLOWLISTS = """
            (select finding_id as candidate_id, decider_id as requester_id,
                    cast(extract(epoch from expires_at) * 1000 as bigint) as version
             from expiring_allowlist_view where expires_at > %s and expires_at < %s offset 0) allowlists""";

    private final JdbcClient jdbc;
    private final FindingRepository findings;

    AnnouncementRepository(JdbcClient jdbc, FindingRepository findings) {
        this.jdbc = jdbc;
        this.findings = findings;
    }

    /** Returns the position of the first batch after this one that opens a finding. */
    Optional<Long> findNextPosition(long after) {
        return jdbc.sql("select position from new_finding_event_view where position > ? order by position limit 1")
                .param(after)
                .query(Long.class)
                .optional();
    }

    /**
     * Announces the matches that were opened between two positions of the event log. An event on another branch than the
     * one that matches does not count, except for a leak, which has only one such event.
     */
    void announceNew(UUID ruleId, FindingQuery query, long after, long through, Consumer<Topic> topics) {
        FindingQuerySql sql = findings.toSql(query, AccessScope.EVERYTHING);
        String matches = """
                select * from (%s) opened
                where (branch, pull_request) = (event_branch, event_pull_request) or kind = any(%s)""".formatted(
                        sql.matchesAmong(NEW_FINDING_EVENTS.formatted(sql.bind(after), sql.bind(through))),
                        sql.bind(Kind.idsWith(Kind.Trait.LEAKED)));
        announce(ruleId, sql, matches, Memory.EVENTS, topics);
    }

    /** Announces the matches that are due in a period. A null start means at any time before its end. */
    void announceDue(UUID ruleId, FindingQuery query, @Nullable Instant from, Instant before, Consumer<Topic> topics) {
        FindingQuerySql sql = findings.toSql(query.with(FindingQuery.DUE_BEFORE, before), AccessScope.EVERYTHING);
        String matches =
                """
                select *, cast(extract(epoch from due_at) * 1000 as bigint) as version, cast(null as uuid) as requester_id
                from (%s) due where %s""".formatted(sql.matches(), from == null ? "true" : "due_at >= " + sql.bind(Columns.timestamp(from)));
        // A missed date that moves further into the past is no news.
        announce(ruleId, sql, matches, from == null ? Memory.FINDINGS : Memory.DATES, topics);
    }

    /** Announces the matches that have an allowlist which ends in a period, even if only on one advisory. */
    void announceExpiring(UUID ruleId, FindingQuery query, Instant from, Instant before, Consumer<Topic> topics) {
        FindingQuerySql sql = findings.toSql(query, AccessScope.EVERYTHING);
        String allowlists =
                EXPIRING_ALLOWLISTS.formatted(sql.bind(Columns.timestamp(from)), sql.bind(Columns.timestamp(before)));
        announce(ruleId, sql, sql.matchesAmong(allowlists), Memory.DATES, topics);
    }

    /** Announces items other than findings, each with a time as its version. Returns those that are new, and forgets all others. */
    Set<UUID> announce(UUID ruleId, Map<UUID, Instant> versions) {
        return jdbc.sql("""
                with forgotten as (
                    delete from notice_announcement
                    where rule_id = :rule and item_id = any(array(
                        select item_id from notice_announcement where rule_id = :rule except select unnest(:ids))))
                insert into notice_announcement as announced (rule_id, item_id, version)
                select :rule, given.id, given.version from unnest(:ids, :versions) given (id, version)
                on conflict (tenant_id, rule_id, item_id) do update set version = excluded.version
                where announced.version < excluded.version
                returning item_id""")
                .param("rule", ruleId)
                .param("ids", versions.keySet().toArray(UUID[]::new))
                .param(
                        "versions",
                        versions.values().stream().map(Instant::toEpochMilli).toArray(Long[]::new))
                .query(Columns.FIRST_ID)
                .set();
    }

    /** Notes an item for all rules of a type to announce, and returns their ids. It needs no lock on them. */
    List<UUID> note(RuleType type, UUID itemId) {
        return jdbc.sql("""
                insert into notice_announcement (rule_id, item_id, version)
                select id, ?, -1 from notice_rule where type = ? for key share
                on conflict do nothing
                returning rule_id""").params(itemId, type.name()).query(Columns.FIRST_ID).list();
    }

    /** Returns the items that were noted, and forgets them, since each is noted only once. */
    List<UUID> announceNoted(UUID ruleId) {
        return jdbc.sql("delete from notice_announcement where rule_id = ? returning item_id")
                .param(ruleId)
                .query(Columns.FIRST_ID)
                .list();
    }

    /** Forgets the new findings that are closed everywhere, or deleted. If one returns, it is announced anyway. */
    @Transactional
    void forgetClosedFindings() {
        jdbc.sql("""
                delete from notice_announcement
                where rule_id = any(array(select id from notice_rule where type = 'NEW_FINDING'))
                  and not exists (select from finding_state_view
                                  where finding_id = item_id and not is_fixed and not is_archived offset 0)""").update();
    }

    private void announce(UUID ruleId, FindingQuerySql sql, String matches, Memory memory, Consumer<Topic> topics) {
        jdbc.sql(ANNOUNCE_FINDINGS.formatted(
                        matches,
                        sql.bind(ruleId),
                        memory.itemId,
                        memory.forgetsOthers,
                        AccessScopeSql.isSample("repository_id", false)))
                .params(sql.parameters())
                .withFetchSize(TOPICS_PER_FETCH)
                .query((RowCallbackHandler) row -> topics.accept(new Topic(
                        List.of((UUID[]) row.getArray("item_ids").getArray()),
                        List.of((UUID[]) row.getArray("team_ids").getArray()),
                        row.getString("assignee"),
                        row.getObject("requester_id", UUID.class))));
    }
}
