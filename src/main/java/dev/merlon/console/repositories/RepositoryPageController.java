package dev.merlon.console.repositories;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ListMultimap;
import dev.merlon.audit.Audited;
import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.Repository;
import dev.merlon.catalog.RepositoryService;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.catalog.owners.CodeOwnersService;
import dev.merlon.catalog.owners.Team;
import dev.merlon.catalog.owners.TeamService;
import dev.merlon.console.Form;
import dev.merlon.console.Option;
import dev.merlon.console.Pages;
import dev.merlon.findings.metrics.FindingCounts;
import dev.merlon.findings.metrics.MetricsService;
import dev.merlon.findings.streams.LastScan;
import dev.merlon.findings.streams.LastScanService;
import dev.merlon.findings.streams.LastScanService.Selection;
import dev.merlon.findings.streams.ScanActivity;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.imports.ScanStreamService;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.Pager;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.servlet.View;

/** The list of repositories, one repository's overview, and the tools' last scans. */
@Controller
class RepositoryPageController {
    private static final int PAGE_SIZE = 50;

    private final RepositoryService repositories;
    private final MetricsService metrics;
    private final TeamService teams;
    private final CodeOwnersService codeOwners;
    private final LastScanService lastScans;
    private final ScanStreamService streams;
    private final AccessScopeResolver scopes;
    private final Pager pager;
    private final Pages pages;

    RepositoryPageController(
            RepositoryService repositories,
            MetricsService metrics,
            TeamService teams,
            CodeOwnersService codeOwners,
            LastScanService lastScans,
            ScanStreamService streams,
            AccessScopeResolver scopes,
            Pager pager,
            Pages pages) {
        this.repositories = repositories;
        this.metrics = metrics;
        this.teams = teams;
        this.codeOwners = codeOwners;
        this.lastScans = lastScans;
        this.streams = streams;
        this.scopes = scopes;
        this.pager = pager;
        this.pages = pages;
    }

    @GetMapping(RepositoryLinks.LIST)
    @Requires(Permission.READ)
    View listPage(Form query, Caller caller) {
        AccessScope access = scopes.resolve(caller, ScopeParameters.NONE);
        List<String> teamIds = query.values("teamIds");
        boolean isArchived = query.isChecked("archived");
        Page<Repository> found = repositories.listByName(
                scopes.narrowToTeams(access, teamIds),
                query.optional("q"),
                isArchived,
                pager.request(
                        query.page(PAGE_SIZE), List.of("repositories by name", query.text("q"), teamIds, isArchived)));
        List<Team> visibleTeams = teams.findWithinLimit(access);
        return pages.show(
                "repositories/list",
                Map.of(
                        "rows",
                        new Page<>(toRows(found.items(), visibleTeams, access), found.nextToken()),
                        "teams",
                        visibleTeams.stream()
                                .map(team -> new Option(team.id().toString(), team.name()))
                                .toList()));
    }

    @GetMapping(RepositoryLinks.LIST + "/{repositoryId}")
    @Requires(Permission.READ)
    View overviewPage(@PathVariable String repositoryId, Form query, Caller caller) {
        AccessScope access = scopes.resolve(caller, ScopeParameters.NONE);
        Repository repository = repositories.get(repositoryId, access);
        AccessScope own = access.narrowedTo(Set.of(repository.id()), false);
        return pages.show(
                "repositories/overview",
                Map.of(
                        "row",
                                toRows(List.of(repository), teams.findWithinLimit(access), access)
                                        .get(0),
                        "scans", listScans(query, own, repository.id()),
                        "withImports", scopes.narrowToWholeRepositories(own),
                        "codeOwners",
                                codeOwners
                                        .find(repository.id())
                                        .map(CodeOwnersService.File::content)
                                        .orElse("")));
    }

    @GetMapping(RepositoryLinks.SCANS)
    @Requires(Permission.READ)
    View scansPage(Form query, Caller caller) {
        AccessScope access = scopes.resolve(caller, ScopeParameters.NONE);
        return pages.show(
                "repositories/scans",
                Map.of(
                        "scans",
                        listScans(query, access, "all"),
                        "withImports",
                        scopes.narrowToWholeRepositories(access)));
    }

    @PostMapping(RepositoryLinks.SCANS + "/{streamId}/retire")
    @Requires(Permission.IMPORT)
    @Audited("retire-stream")
    View retireStream(@PathVariable String streamId, Caller caller) {
        UUID repositoryId = streams.retire(
                        streamId,
                        scopes.narrowToWholeRepositories(scopes.resolve(caller, ScopeParameters.NONE)),
                        caller)
                .repositoryId();
        return Pages.redirect(
                repositoryId == null ? RepositoryLinks.SCANS : RepositoryLinks.of(repositoryId),
                "The scan has been retired. Findings that no other scan reports are archived.");
    }

    private Page<LastScan> listScans(Form query, AccessScope access, Object list) {
        Selection selection = requireNonNullElse(query.choice("scans", Selection.class), Selection.DEFAULT_BRANCH);
        return lastScans.list(
                selection, access, pager.request(query.page(PAGE_SIZE), List.of("last scans", list, selection)));
    }

    private List<RepositoryRow> toRows(List<Repository> listed, List<Team> visibleTeams, AccessScope access) {
        List<UUID> ids = listed.stream().map(Repository::id).toList();
        Map<UUID, FindingCounts> counts = metrics.countOnDefaultBranches(ids, access);
        ListMultimap<UUID, Team> owners = teams.ownersAmong(visibleTeams, ids);
        Map<UUID, ScanActivity> activity = lastScans.summarize(ids);
        return listed.stream()
                .map(each -> new RepositoryRow(
                        each, requireNonNull(counts.get(each.id())), owners.get(each.id()), activity.get(each.id())))
                .toList();
    }
}
