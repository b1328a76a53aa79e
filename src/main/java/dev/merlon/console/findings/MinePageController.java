package dev.merlon.console.findings;

import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.console.Link;
import dev.merlon.console.Pages;
import dev.merlon.findings.Finding;
import dev.merlon.findings.exceptions.ExceptionFilter;
import dev.merlon.findings.exceptions.ExceptionService;
import dev.merlon.findings.query.FindingOrder;
import dev.merlon.findings.query.FindingQuery;
import dev.merlon.findings.query.FindingService;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.identity.User;
import dev.merlon.infra.paging.Pager;
import dev.merlon.pullrequests.PullRequestService;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.servlet.View;

/** A developer's start page: what is theirs, what blocks their pull requests, and what became of their requests. */
@Controller
public class MinePageController {
    private static final int ROWS = 8;
    private static final int MAX_REQUESTS = 5;
    private static final int MAX_PULL_REQUESTS = 5;

    /** The most urgent of some findings, and the list that has all of them. */
    public record MySection(Link link, long total, List<FindingRow> rows) {}

    private final FindingService findings;
    private final ExceptionService exceptions;
    private final PullRequestService pullRequests;
    private final AccessScopeResolver scopes;
    private final Pager pager;
    private final Pages pages;

    MinePageController(
            FindingService findings,
            ExceptionService exceptions,
            PullRequestService pullRequests,
            AccessScopeResolver scopes,
            Pager pager,
            Pages pages) {
        this.findings = findings;
        this.exceptions = exceptions;
        this.pullRequests = pullRequests;
        this.scopes = scopes;
        this.pager = pager;
        this.pages = pages;
    }

    @GetMapping("/app/mine")
    @Requires(Permission.READ)
    View minePage(Caller caller) {
        User user = caller.requireUser();
        AccessScope access = scopes.resolve(caller, ScopeParameters.NONE);
        // All that a developer sees is their teams', and needs no filter.
        Link ofTeams = caller.isLimited() ? Link.FINDINGS : Link.FINDINGS.withAll("teamIds", user.teamIds());
        Map<String, Object> parameters = new HashMap<>();
        parameters.put(
                "assigned",
                section(Link.FINDINGS.with("assignee", user.email()).with("branchScope", "all"), ROWS, access));
        if (!user.teamIds().isEmpty()) {
            parameters.put("ofTeams", section(ofTeams, ROWS, access));
            parameters.put("overdue", section(ofTeams.with("isOverdue", true), 0, access));
            parameters.put("withFix", section(ofTeams.with("hasFix", true), 0, access));
        }
        parameters.put("blocked", pullRequests.findBlocked(access, MAX_PULL_REQUESTS));
        ExceptionFilter own = new ExceptionFilter(
                List.of(), List.of(), List.of(), List.of(user.id().toString()), List.of());
        parameters.put(
                "requests",
                exceptions.page(own, access, pager.first(MAX_REQUESTS)).items());
        return pages.show("findings/mine", parameters);
    }

    private MySection section(Link link, int rows, AccessScope access) {
        FindingQuery query = new FindingsFilter(link).query();
        List<Finding> first =
                rows == 0 ? List.of() : findings.first(query, access, FindingOrder.MOST_URGENT_FIRST, rows);
        return new MySection(
                link,
                findings.count(query, access),
                first.stream().limit(rows).map(FindingRow::of).toList());
    }
}
