package dev.merlon.console.exceptions;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.Maps;
import dev.merlon.audit.Audited;
import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.console.FindingLinks;
import dev.merlon.console.Form;
import dev.merlon.console.Pages;
import dev.merlon.domain.Kind;
import dev.merlon.findings.Actor;
import dev.merlon.findings.Finding;
import dev.merlon.findings.exceptions.ExceptionFilter;
import dev.merlon.findings.exceptions.ExceptionRequest;
import dev.merlon.findings.exceptions.ExceptionService;
import dev.merlon.findings.exceptions.ExceptionStatus;
import dev.merlon.findings.exceptions.ExpiringAllowlist;
import dev.merlon.findings.exceptions.ExpiringAllowlistService;
import dev.merlon.findings.exceptions.RequestedFinding;
import dev.merlon.findings.query.FindingQuery;
import dev.merlon.findings.query.FindingService;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.infra.errors.Validate;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.Pager;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.servlet.View;

/** Lists requests for exceptions, and lets people approve, reject and withdraw one. */
@Controller
class ExceptionPageController {
    private static final String PATH = "/app/exceptions";
    private static final int PAGE_SIZE = 50;

    /** The tabs that list requests. */
    private enum Tab {
        WAITING,
        MINE,
        DECIDED
    }

    private final ExceptionService exceptions;
    private final ExpiringAllowlistService allowlists;
    private final FindingService findings;
    private final AccessScopeResolver scopes;
    private final Pager pager;
    private final Pages pages;
    private final Clock clock;

    ExceptionPageController(
            ExceptionService exceptions,
            ExpiringAllowlistService allowlists,
            FindingService findings,
            AccessScopeResolver scopes,
            Pager pager,
            Pages pages,
            Clock clock) {
        this.exceptions = exceptions;
        this.allowlists = allowlists;
        this.findings = findings;
        this.scopes = scopes;
        this.pager = pager;
        this.pages = pages;
        this.clock = clock;
    }

    @GetMapping(PATH)
    @Requires(Permission.READ)
    View listPage(Form query, Caller caller) {
        Tab tab = requireNonNullElse(query.choice("show", Tab.class), Tab.WAITING);
        List<ExceptionStatus> statuses = switch (tab) {
            case WAITING -> List.of(ExceptionStatus.PENDING);
            case MINE -> List.of();
            case DECIDED -> List.of(ExceptionStatus.APPROVED, ExceptionStatus.REJECTED, ExceptionStatus.WITHDRAWN);
        };
        List<String> requesters = tab == Tab.MINE ? List.of(caller.accountId().toString()) : List.of();
        AccessScope access = accessOf(caller);
        Page<ExceptionRequest> requests = exceptions.page(
                new ExceptionFilter(statuses, List.of(), List.of(), requesters, List.of()),
                access,
                pager.request(query.page(PAGE_SIZE), List.of("exceptions", tab)));
        return pages.show(
                "exceptions/list",
                Map.of(
                        "tab", tab.name().toLowerCase(Locale.ROOT),
                        "requests", requests,
                        "firstFindings",
                                exceptions.labelFirstFindings(
                                        requests.map(ExceptionRequest::id).items(), access)));
    }

    @GetMapping(PATH + "/expiring")
    @Requires(Permission.READ)
    View expiringPage(Form query, Caller caller) {
        String days = Validate.choice(
                "days", requireNonNullElse(query.optional("days"), "14"), List.of("14", "30", "90", "365"));
        Page<ExpiringAllowlist> expiring = allowlists.page(
                clock.instant().plus(Duration.ofDays(Long.parseLong(days))),
                accessOf(caller),
                pager.request(query.page(PAGE_SIZE), List.of("expiring within", days)));
        return pages.show("exceptions/expiring", Map.of("days", days, "allowlists", expiring));
    }

    @GetMapping(PATH + "/{exceptionId}")
    @Requires(Permission.READ)
    View requestPage(@PathVariable String exceptionId, Form query, Caller caller) {
        AccessScope access = accessOf(caller);
        ExceptionRequest request = exceptions.get(exceptionId, access);
        Page<RequestedFinding> requested = exceptions.pageFindings(
                request.id(),
                access,
                pager.request(query.page(FindingLinks.MAX_IDS), List.of("findings of exception", request.id())));
        List<Finding> current = findings.findByIds(
                requested.map(each -> each.finding().findingId()).items(), FindingQuery.ALL, access);
        // A secret's lines are shown only on its own page.
        String code = request.counts().findings() == 1
                        && current.size() == 1
                        && !current.get(0).kind().has(Kind.Trait.LEAKED)
                ? Objects.toString(
                        findings.evidence(current.get(0)).get(0).facts().get("snippet"), "")
                : "";
        return pages.show(
                "exceptions/request",
                Map.of(
                        "view",
                        new ExceptionView(
                                request,
                                requested,
                                Maps.uniqueIndex(
                                        current, finding -> finding.id().value()),
                                code,
                                exceptions.hasLapsed(request))));
    }

    @PostMapping(PATH + "/{exceptionId}/approve")
    @Requires(Permission.APPROVE)
    @Audited("approve-exception")
    View approve(@PathVariable String exceptionId, Form form, Caller caller) {
        ExceptionRequest request =
                exceptions.approve(exceptionId, form.optional("comment"), accessOf(caller), Actor.of(caller));
        return request.counts().outdated() > 0
                ? Pages.redirect(
                        ExceptionRequest.pagePath(request.id()),
                        "Approved, except for what has changed since the request.")
                : Pages.redirect(PATH, "The request has been approved.");
    }

    @PostMapping(PATH + "/{exceptionId}/reject")
    @Requires(Permission.APPROVE)
    @Audited("reject-exception")
    View reject(@PathVariable String exceptionId, Form form, Caller caller) {
        exceptions.reject(exceptionId, form.optional("comment"), accessOf(caller), Actor.of(caller));
        return Pages.redirect(PATH, "The request has been rejected.");
    }

    @PostMapping(PATH + "/{exceptionId}/withdraw")
    @Requires(Permission.TRIAGE)
    @Audited("withdraw-exception")
    View withdraw(@PathVariable String exceptionId, Form form, Caller caller) {
        exceptions.withdraw(exceptionId, form.optional("comment"), accessOf(caller), Actor.of(caller));
        return Pages.redirect(PATH + "?show=mine", "Your request has been withdrawn.");
    }

    @GetMapping(PATH + "/{exceptionId}/reject")
    @Requires(Permission.APPROVE)
    View rejectDrawer(@PathVariable String exceptionId, Caller caller) {
        return pages.show("exceptions/reject", Map.of("request", exceptions.get(exceptionId, accessOf(caller))));
    }

    private AccessScope accessOf(Caller caller) {
        return scopes.resolve(caller, ScopeParameters.NONE);
    }
}
