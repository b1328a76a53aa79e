package dev.merlon.program.campaigns;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.findings.query.FindingQuery;
import dev.merlon.findings.query.FindingQuerySql;
import dev.merlon.findings.query.FindingRepository;
import dev.merlon.identity.AccessScope;
import dev.merlon.infra.paging.SortOrder;
import dev.merlon.infra.sql.Columns;
import dev.merlon.infra.sql.Conditions;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/**
 * Adds, updates and removes the members of a campaign. Each method returns the teams that it affected: true for a team
 * that gained an open member, and false for one that only lost members. Null for the changed findings means all.
 */
@Repository
class CampaignMembershipRepository {
    /** Copies the state of the findings that a query selects into {@code campaign_member}, where it differs. */
    private static final String UPSERT_MEMBERS = """
            with changed as materialized (
                select finding_id, state.*, old_teams, was_open
                from (%s) chosen
                cross join lateral (
                    select kind, repository_id, owner_set_id, resolved_at, is_allowlisted, created_at,
                           is_resolved and not is_allowlisted
                               and (not is_fixed or absence_reason is not null) as is_unverified,
                           coalesce((select nullif(team_ids, '{}') from owner_set_view
                                     where id = finding_state.owner_set_id limit 1),
                                    array[cast(:noTeam as uuid)]) as team_ids,
                           (follow_up ->> 'ticketState' = 'open') is true as has_open_ticket,
                           (follow_up @> '{"autofix": {"pullRequests": [{"status": "open"}]}}') is true
                               as has_open_pull_request
                    from (select * from finding_state_view where finding_id = chosen.finding_id offset 0) finding_state
                    cross join lateral (
                        select created_at, follow_up::jsonb from finding_view
                        where id = chosen.finding_id offset 0) finding
                    where is_primary offset 0) state
                left join lateral (
                    select team_ids as old_teams, resolved_at is null as was_open,
                           row(repository_id, owner_set_id, resolved_at, is_allowlisted, is_unverified, has_open_ticket,
                               has_open_pull_request)::text as old_state
                    from campaign_member
                    where campaign_id = :campaign and finding_id = chosen.finding_id offset 0) old on true
                where old_state is distinct from
                      row(repository_id, owner_set_id, resolved_at, is_allowlisted, is_unverified, has_open_ticket,
                          has_open_pull_request)::text
            ), stored as (
                insert into campaign_member (
                    campaign_id, finding_id, kind, repository_id, owner_set_id, team_ids, resolved_at, is_allowlisted,
                    is_unverified, has_open_ticket, has_open_pull_request, discovered_at, joined_at, updated_at,
                    in_progress_at)
                select :campaign, finding_id, kind, repository_id, owner_set_id, team_ids, resolved_at, is_allowlisted,
                       is_unverified, has_open_ticket, has_open_pull_request, created_at, :now, :now,
                       case when has_open_ticket or has_open_pull_request then cast(:now as timestamptz) end
                from changed
                on conflict (tenant_id, campaign_id, finding_id) do update
                set (repository_id, owner_set_id, team_ids, resolved_at, is_allowlisted, has_open_ticket,
                     has_open_pull_request, is_unverified, updated_at, in_progress_at)
                  = (excluded.repository_id, excluded.owner_set_id, excluded.team_ids, excluded.resolved_at,
                     excluded.is_allowlisted, excluded.has_open_ticket, excluded.has_open_pull_request,
                     excluded.is_unverified, excluded.updated_at,
                     coalesce(campaign_member.in_progress_at, excluded.in_progress_at)))
            select team_id, bool_or(is_gain) from (
                select team_id, true as is_gain from changed, unnest(team_ids) team_id
                where resolved_at is null and (was_open and team_id = any(old_teams)) is not true
                union all
                select team_id, false from changed, unnest(old_teams) team_id
                where was_open and (resolved_at is not null or team_id <> all(team_ids))) team_changes
            group by team_id""";

    private final JdbcClient jdbc;
    private final FindingRepository findings;
    private final Clock clock;

    CampaignMembershipRepository(JdbcClient jdbc, FindingRepository findings, Clock clock) {
        this.jdbc = jdbc;
        this.findings = findings;
        this.clock = clock;
    }

    Map<UUID, Boolean> refreshMembers(Campaign campaign, @Nullable List<UUID> changed) {
        Conditions where = new Conditions()
                .and("campaign_id = :campaign")
                .and("finding_id = any(?)", changed == null ? null : changed.toArray(UUID[]::new));
        return upsert(campaign, "select finding_id from campaign_member where " + where, where.parameters());
    }

    /** Adds the changed findings that match the query, as far as the campaign's limit for each kind allows. */
    Map<UUID, Boolean> addMatches(
            Campaign campaign, FindingQuery query, AccessScope access, @Nullable List<UUID> changed) {
        CampaignCriteria criteria = campaign.criteria();
        FindingQuerySql sql = findings.toSql(query, access);
        String matches;
        if (criteria.threatInvestigationId() != null) {
            // A finding can become affected without an event, so check all of the investigation's few findings.
            matches = sql.matchesAmong("""
                    (select distinct finding_id as candidate_id from investigation_hit
                     where investigation_id = %s and is_current) hits""".formatted(sql.bind(criteria.threatInvestigationId())));
        } else if (changed != null) {
            matches = sql.matchesAmong("unnest(" + sql.bind(changed.toArray(UUID[]::new)) + ") candidate_id");
        } else {
            matches = sql.matches();
        }
        // Loading the sample data changes no campaign that was there before.
        matches = """
                select * from (%s) matches
                where (repository_id = any(array(select id from sample_repository_view where created_at > %s))) is not true""".formatted(matches, sql.bind(Columns.timestamp(campaign.createdAt())));
        // A resolved finding joins only if the criteria name it by id.
        String chosen = """
                select * from (%s) matches
                where %s and not exists (select from campaign_member
                                         where campaign_id = :campaign and finding_id = matches.finding_id offset 0)""".formatted(matches, criteria.findingIds().isEmpty() ? "not is_resolved" : "true");
        if (criteria.limitPerType() != null) {
            chosen = """
                    select finding_id from (%s) ranked
                    where rank <= %s - coalesce(cast((
                        select jsonb_object_agg(kind, members)
                        from (select kind, count(*) as members from campaign_member
                              where campaign_id = :campaign group by kind) taken
                    ) ->> kind as integer), 0)""".formatted(rankWithinKind(chosen, criteria), sql.bind(criteria.limitPerType()));
        }
        return upsert(campaign, chosen, sql.parameters());
    }

    /** Removes the members, resolved or not, that do not match the query or are over the campaign's limit. */
    Map<UUID, Boolean> removeNonMatching(Campaign campaign, FindingQuery query, AccessScope access) {
        FindingQuerySql sql = findings.toSql(query, access);
        String matches = sql.matchesAmong(
                "(select finding_id as candidate_id from campaign_member where campaign_id = :campaign) members");
        return teamChanges(jdbc.sql("""
                with removed as (
                    delete from campaign_member where campaign_id = :campaign and finding_id = any(array(
                        select finding_id from campaign_member where campaign_id = :campaign
                        except select finding_id from (%s) ranked where rank <= :limit))
                    returning team_ids)
                select distinct unnest(team_ids), false from removed""".formatted(rankWithinKind(matches, campaign.criteria())))
                .params(sql.parameters())
                .param("campaign", campaign.id())
                .param("limit", requireNonNullElse(campaign.criteria().limitPerType(), Integer.MAX_VALUE)));
    }

    private static String rankWithinKind(String states, CampaignCriteria criteria) {
        SortOrder direction = requireNonNullElse(criteria.sortByDirection(), SortOrder.DESC);
        String order = criteria.sortColumns().stream()
                .map(by -> FindingQuerySql.sortColumn(by) + " " + direction)
                .collect(Collectors.joining(", "));
        return """
                select finding_id, kind, row_number() over (partition by kind order by %s, finding_id) as rank
                from (%s) states""".formatted(order, states);
    }

    private Map<UUID, Boolean> upsert(Campaign campaign, String chosen, Map<String, Object> parameters) {
        return teamChanges(jdbc.sql(UPSERT_MEMBERS.formatted("select finding_id from (" + chosen + ") selected"))
                .params(parameters)
                .param("campaign", campaign.id())
                .param("noTeam", ActionItemRepository.NO_TEAM)
                .param("now", Columns.timestamp(clock.instant())));
    }

    private static Map<UUID, Boolean> teamChanges(JdbcClient.StatementSpec statement) {
        Map<UUID, Boolean> teams = new HashMap<>();
        statement.query((RowCallbackHandler) row -> teams.put(row.getObject(1, UUID.class), row.getBoolean(2)));
        return teams;
    }
}
