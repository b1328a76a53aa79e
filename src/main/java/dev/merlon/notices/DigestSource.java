package dev.merlon.notices;

import static dev.merlon.notices.NoticeTextBuilder.count;
import static dev.merlon.notices.NoticeTextBuilder.number;
import static java.util.Objects.requireNonNull;

import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.owners.Team;
import dev.merlon.catalog.owners.TeamService;
import dev.merlon.findings.metrics.CountBreakdown;
import dev.merlon.findings.metrics.DateRange;
import dev.merlon.findings.metrics.Metrics;
import dev.merlon.findings.metrics.MetricsService;
import dev.merlon.findings.query.Facet;
import dev.merlon.findings.query.FacetService;
import dev.merlon.findings.query.FindingOrder;
import dev.merlon.findings.query.FindingQuery;
import dev.merlon.findings.query.FindingService;
import dev.merlon.findings.state.FindingIdSet;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Permission;
import dev.merlon.identity.User;
import dev.merlon.infra.paging.PageRequest;
import dev.merlon.notices.messages.NoticeMessage;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.UnaryOperator;
import org.springframework.stereotype.Component;

/** Sums up the week. The item that it announces is the rule itself, and the version is the time of the digest. */
@Component
class DigestSource implements NoticeSource {
    private static final int DAYS = 7;
    private static final int LISTED_FINDINGS = 5;
    private static final int MAX_ASSIGNEES = 10_000;

    private final AnnouncementRepository announcements;
    private final MetricsService metrics;
    private final FindingService findings;
    private final FacetService facets;
    private final TeamService teams;
    private final AccessScopeResolver scopes;
    private final NoticeTextBuilder text;

    DigestSource(
            AnnouncementRepository announcements,
            MetricsService metrics,
            FindingService findings,
            FacetService facets,
            TeamService teams,
            AccessScopeResolver scopes,
            NoticeTextBuilder text) {
        this.announcements = announcements;
        this.metrics = metrics;
        this.findings = findings;
        this.facets = facets;
        this.teams = teams;
        this.scopes = scopes;
        this.text = text;
    }

    @Override
    public Set<RuleType> types() {
        return Set.of(RuleType.WEEKLY_DIGEST);
    }

    @Override
    public void collect(NoticeRule rule, Instant now, Consumer<Topic> topics) {
        RuleDefinition definition = rule.definition();
        Instant due = requireNonNull(definition.schedule()).latest(now);
        if (announcements.announce(rule.id(), Map.of(rule.id(), due)).isEmpty()) {
            return;
        }
        List<UUID> digest = List.of(rule.id());
        List<String> wanted = definition.filter().teamIds();
        topics.accept(new Topic(
                digest,
                teams.findAll().stream()
                        .filter(team -> isWanted(team, wanted))
                        .map(Team::id)
                        .toList(),
                null,
                null));
        if (definition.to().contains(Recipient.ASSIGNEE)) {
            facets.count(
                            Facet.ASSIGNEE,
                            definition.filter().toQueryOfOpenFindings().with(FindingQuery.IS_SAMPLE, false),
                            AccessScope.EVERYTHING,
                            MAX_ASSIGNEES)
                    .forEach(assignee -> topics.accept(new Topic(digest, List.of(), assignee.value(), null)));
        }
    }

    @Override
    public Optional<NoticeMessage> compose(NoticeRule rule, FindingIdSet itemIds, Audience audience, Instant now) {
        RuleDefinition definition = rule.definition();
        FindingQuery query = definition.filter().toMetricsQuery().with(FindingQuery.IS_SAMPLE, false);
        AccessScope access = audience.access();
        String title = "Weekly digest";
        User user = audience.user();
        // A person gets one digest: the widest that the rule gives them.
        if (user != null && !isForApprover(definition, user)) {
            if (definition.to().contains(Recipient.OWNING_TEAM)
                    && !user.teamIds().isEmpty()) {
                access = scopes.narrowToTeams(
                        access, user.teamIds().stream().map(UUID::toString).toList());
                title += " of your teams' findings";
            } else {
                List<String> assignees = definition.filter().assignee();
                if (!assignees.isEmpty() && assignees.stream().noneMatch(user.email()::equalsIgnoreCase)) {
                    return Optional.empty();
                }
                query = query.with(FindingQuery.ASSIGNEES, List.of(user.email()));
                title += " of your findings";
            }
        }
        LocalDate yesterday = LocalDate.ofInstant(now, ZoneOffset.UTC).minusDays(1);
        DateRange week = new DateRange(yesterday.minusDays(DAYS - 1), yesterday);
        Metrics measured = metrics.measure(query, access, week);
        FindingQuery open = query.with(FindingQuery.IS_RESOLVED, false);
        List<NoticeMessage.Item> items = findings
                .page(
                        open,
                        access,
                        FindingOrder.MOST_URGENT_FIRST,
                        new PageRequest(LISTED_FINDINGS, null, 0, UnaryOperator.identity()))
                .items()
                .stream()
                .map(finding -> text.item(
                        rule, finding, finding.dueAt() == null ? "" : "due " + NoticeTextBuilder.date(finding.dueAt())))
                .toList();
        return Optional.of(text.message(
                rule, title, summarize(measured, week), items, measured.open().total()));
    }

    private static boolean isWanted(Team team, List<String> idsOrSlugs) {
        return idsOrSlugs.isEmpty()
                || idsOrSlugs.stream()
                        .anyMatch(key -> key.equalsIgnoreCase(team.slug())
                                || key.equalsIgnoreCase(team.id().toString()));
    }

    private static boolean isForApprover(RuleDefinition definition, User user) {
        return definition.to().contains(Recipient.APPROVERS) && user.role().allows(Permission.APPROVE);
    }

    private static List<String> summarize(Metrics measured, DateRange week) {
        long opened =
                measured.days().stream().mapToLong(Metrics.DailyCounts::opened).sum();
        long fixed =
                measured.days().stream().mapToLong(Metrics.DailyCounts::fixed).sum();
        Metrics.AcceptedRisks accepted = measured.acceptedRisks();
        return List.of(
                "From " + week.first() + " to " + week.last() + ": " + number(opened) + " opened, " + number(fixed)
                        + " fixed",
                "Open now: " + describe(measured.open()),
                "Overdue: " + describe(measured.overdue()),
                "Allowlisted: " + number(accepted.total()) + ", of which "
                        + count(accepted.expiringWithin30Days(), "expires", "expire") + " within 30 days");
    }

    private static String describe(CountBreakdown counts) {
        return counts.total() == 0
                ? "none"
                : number(counts.total()) + " (" + NoticeTextBuilder.bySeverity(counts.bySeverity()) + ")";
    }
}
