package dev.merlon.console.overview;

import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.Repository;
import dev.merlon.catalog.RepositoryService;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.catalog.owners.Team;
import dev.merlon.catalog.owners.TeamService;
import dev.merlon.console.Form;
import dev.merlon.console.Link;
import dev.merlon.console.Option;
import dev.merlon.console.Pages;
import dev.merlon.console.findings.FindingRow;
import dev.merlon.findings.Finding;
import dev.merlon.findings.metrics.MetricsService;
import dev.merlon.findings.metrics.OverviewCounts;
import dev.merlon.findings.query.FindingCriteria;
import dev.merlon.findings.query.FindingOrder;
import dev.merlon.findings.query.FindingService;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.Pager;
import dev.merlon.infra.web.request.QueryString;
import java.time.Clock;
import java.time.LocalDate;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.servlet.View;

@Controller
class OverviewPageController {
    private static final int URGENT_FINDINGS = 6;

    /** With more repositories than this, the filter is a text field and not a list. */
    private static final long MAX_LISTED_REPOSITORIES = 100;

    private final MetricsService metrics;
    private final FindingService findings;
    private final TeamService teams;
    private final RepositoryService repositories;
    private final AccessScopeResolver scopes;
    private final Pager pager;
    private final Pages pages;
    private final Clock clock;

    OverviewPageController(
            MetricsService metrics,
            FindingService findings,
            TeamService teams,
            RepositoryService repositories,
            AccessScopeResolver scopes,
            Pager pager,
            Pages pages,
            Clock clock) {
        this.metrics = metrics;
        this.findings = findings;
        this.teams = teams;
        this.repositories = repositories;
        this.scopes = scopes;
        this.pager = pager;
        this.pages = pages;
        this.clock = clock;
    }

    @GetMapping("/app/overview")
    @Requires(Permission.READ)
    View overviewPage(Form query, Caller caller) {
        LocalDate today = LocalDate.now(clock);
        OverviewPeriod period = OverviewPeriod.of(query.text("period").strip(), today);
        AccessScope access = scopes.resolve(caller, ScopeParameters.NONE);
        Set<UUID> ownTeams = access.teamLimit();
        List<Team> visibleTeams = teams.findAll().stream()
                .filter(team -> ownTeams == null || ownTeams.contains(team.id()))
                .sorted(Comparator.comparing(Team::name, String.CASE_INSENSITIVE_ORDER))
                .toList();
        Team team = chosenTeam(query.optional("team"), visibleTeams);
        String repository = query.optional("repository");

        // The filters are read as the findings screen will read them.
        Link list =
                Link.FINDINGS.with("teamIds", team == null ? null : team.id()).with("repository", repository);
        FindingCriteria criteria = new QueryString(list.query()).toRecord(FindingCriteria.class);
        AccessScope filtered = scopes.narrowToTeams(
                scopes.narrowToRepositories(access, List.of(), criteria.repository()), criteria.teamIds());
        OverviewCounts counts = metrics.overview(filtered, period.range(), team == null ? visibleTeams : List.of(team));
        List<Finding> urgent = findings.page(
                        criteria.toQueryOfOpenFindings(),
                        access,
                        FindingOrder.MOST_URGENT_FIRST,
                        pager.first(URGENT_FINDINGS))
                .items();

        OverviewFilters filters = new OverviewFilters(
                period.options(today),
                visibleTeams.stream()
                        .map(each -> new Option(each.slug(), each.name()))
                        .toList(),
                team,
                repositoryOptions(access, repository),
                repository);
        return pages.show(
                "overview/overview",
                Map.of(
                        "view",
                        new OverviewView(counts, period, today, list),
                        "filters",
                        filters,
                        "urgent",
                        urgent.stream().map(FindingRow::of).toList()));
    }

    private static @Nullable Team chosenTeam(@Nullable String slug, List<Team> visible) {
        return slug == null
                ? null
                : visible.stream()
                        .filter(team -> team.slug().equalsIgnoreCase(slug)
                                || team.id().toString().equals(slug))
                        .findFirst()
                        .orElseThrow(() -> MerlonException.notFound("team", slug));
    }

    private @Nullable List<Option> repositoryOptions(AccessScope access, @Nullable String chosen) {
        Page<Repository> first = repositories.list(access, null, pager.first(MAX_LISTED_REPOSITORIES));
        return !first.nextToken().isEmpty()
                ? null
                : Stream.concat(first.items().stream().map(Repository::name), Stream.ofNullable(chosen))
                        .distinct()
                        .sorted(String.CASE_INSENSITIVE_ORDER)
                        .map(name -> new Option(name, name))
                        .toList();
    }
}
