package dev.merlon.console.repositories;

import com.google.common.collect.Maps;
import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.Repository;
import dev.merlon.catalog.RepositoryService;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.console.Form;
import dev.merlon.console.Pages;
import dev.merlon.findings.Finding;
import dev.merlon.findings.gate.GateFinding;
import dev.merlon.findings.query.FindingQuery;
import dev.merlon.findings.query.FindingService;
import dev.merlon.findings.streams.LastScanService;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.Pager;
import dev.merlon.pullrequests.PullRequestService;
import dev.merlon.pullrequests.PullRequestVerdict;
import dev.merlon.pullrequests.ScannedPullRequest;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.servlet.View;

/** A repository's pull requests, and what blocks one of them. */
@Controller
class PullRequestPageController {
    private static final String PATH = RepositoryLinks.LIST + "/{repositoryId}/pull-requests";
    private static final int PAGE_SIZE = 20;
    private static final int MAX_SCANS = 100;

    private final RepositoryService repositories;
    private final PullRequestService pullRequests;
    private final FindingService findings;
    private final LastScanService lastScans;
    private final AccessScopeResolver scopes;
    private final Pager pager;
    private final Pages pages;

    PullRequestPageController(
            RepositoryService repositories,
            PullRequestService pullRequests,
            FindingService findings,
            LastScanService lastScans,
            AccessScopeResolver scopes,
            Pager pager,
            Pages pages) {
        this.repositories = repositories;
        this.pullRequests = pullRequests;
        this.findings = findings;
        this.lastScans = lastScans;
        this.scopes = scopes;
        this.pager = pager;
        this.pages = pages;
    }

    @GetMapping(PATH)
    @Requires(Permission.READ)
    View listPage(@PathVariable String repositoryId, Form query, Caller caller) {
        AccessScope access = scopes.resolve(caller, ScopeParameters.NONE);
        Repository repository = repositories.get(repositoryId, access);
        Page<ScannedPullRequest> found = pullRequests.list(
                access.narrowedTo(Set.of(repository.id()), false),
                pager.request(query.page(PAGE_SIZE), List.of("pull requests", repository.id())));
        return pages.show("repositories/pullRequests", Map.of("repository", repository, "pullRequests", found));
    }

    @GetMapping(PATH + "/{number}")
    @Requires(Permission.READ)
    View verdictPage(@PathVariable String repositoryId, @PathVariable String number, Caller caller) {
        AccessScope access = scopes.resolve(caller, ScopeParameters.NONE);
        Repository repository = repositories.get(repositoryId, access);
        PullRequestVerdict verdict = pullRequests.get(repository, number, access);
        List<UUID> blocking = Stream.ofNullable(verdict.summary())
                .flatMap(summary -> summary.blocking().worst().stream())
                .map(GateFinding::id)
                .toList();
        Map<UUID, Finding> details = Maps.uniqueIndex(
                findings.findByIds(blocking, FindingQuery.ALL.with(FindingQuery.PULL_REQUEST, number), access),
                finding -> finding.id().value());
        return pages.show(
                "repositories/pullRequest",
                Map.of(
                        "view", new PullRequestView(repository, number, verdict, details),
                        "scans", new Page<>(lastScans.findOfPullRequest(repository.id(), number, MAX_SCANS), ""),
                        "withImports",
                                scopes.narrowToWholeRepositories(access.narrowedTo(Set.of(repository.id()), false))));
    }
}
