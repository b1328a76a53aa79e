package dev.merlon.console.packages;

import dev.merlon.advisories.matching.AdvisoryLookupService;
import dev.merlon.advisories.matching.AdvisoryMatchJob;
import dev.merlon.advisories.matching.AdvisoryReport;
import dev.merlon.advisories.matching.ReportedAdvisoryService;
import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.console.Form;
import dev.merlon.console.Link;
import dev.merlon.console.Pages;
import dev.merlon.domain.packages.Vulnerability;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.infra.paging.Pager;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.servlet.View;

/** Answers "who has this CVE?". */
@Controller
class AdvisoryPageController {
    static final String PATH = "/app/advisories";

    private static final int MAX_WIDESPREAD = 25;
    private static final int PAGE_SIZE = 50;
    private static final Pattern SURELY_AN_ID = Pattern.compile("(?i)(CVE|GHSA)-.*");

    private final AdvisoryLookupService advisories;
    private final ReportedAdvisoryService reported;
    private final AdvisoryMatchJob matching;
    private final AccessScopeResolver scopes;
    private final Pager pager;
    private final Pages pages;

    AdvisoryPageController(
            AdvisoryLookupService advisories,
            ReportedAdvisoryService reported,
            AdvisoryMatchJob matching,
            AccessScopeResolver scopes,
            Pager pager,
            Pages pages) {
        this.advisories = advisories;
        this.reported = reported;
        this.matching = matching;
        this.scopes = scopes;
        this.pager = pager;
        this.pages = pages;
    }

    @GetMapping(PATH)
    @Requires(Permission.READ)
    View searchPage(Form query, Caller caller) {
        AccessScope access = scopes.resolve(caller, ScopeParameters.NONE);
        String text = query.optional("q");
        if (text == null) {
            return pages.show(
                    "packages/advisories", Map.of("advisories", reported.findMostWidespread(access, MAX_WIDESPREAD)));
        }
        if (advisories.exists(text, access)) {
            return Pages.redirect(AdvisoryView.urlOf(text));
        }
        return SURELY_AN_ID.matcher(text).matches()
                ? pages.show("packages/advisories", Map.of("advisories", List.of()))
                : Pages.redirect(
                        Link.to(PackagePageController.PATH).with("q", text).url());
    }

    @GetMapping(PATH + "/{advisoryId}")
    @Requires(Permission.READ)
    View advisoryPage(@PathVariable String advisoryId, Form query, Caller caller) {
        AccessScope access = scopes.resolve(caller, ScopeParameters.NONE);
        // Read first, so that false means that the places are complete.
        boolean isMatching = matching.isPending();
        AdvisoryLookupService.ReportPage found = advisories.get(
                advisoryId, access, pager.request(query.page(PAGE_SIZE), List.of("advisory", advisoryId)));
        AdvisoryReport report = found.report();
        Vulnerability ofScanner =
                report.modifiedAt() == null ? reported.find(advisoryId, access).orElse(null) : null;
        // A scanner's alias is only shown. The places and the count are of the findings that have the ids of the
        // report.
        List<String> ids = Stream.of(List.of(report.id()), report.aliases(), report.downstream())
                .flatMap(List::stream)
                .distinct()
                .toList();
        return pages.show(
                "packages/advisory",
                Map.of(
                        "view",
                        new AdvisoryView(report, ofScanner, ids, reported.countOpen(ids, access)),
                        "nextToken",
                        found.nextToken(),
                        "isMatching",
                        isMatching));
    }
}
