package dev.merlon.console.packages;

import dev.merlon.advisories.matching.AdvisoryLookupService;
import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.Repository;
import dev.merlon.catalog.RepositoryService;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.console.Display;
import dev.merlon.console.Form;
import dev.merlon.console.Link;
import dev.merlon.console.Pages;
import dev.merlon.domain.Kind;
import dev.merlon.domain.packages.CveIds;
import dev.merlon.findings.query.Facet;
import dev.merlon.findings.query.FacetService;
import dev.merlon.findings.query.FacetValue;
import dev.merlon.findings.query.FindingCriteria;
import dev.merlon.findings.query.FindingQuery;
import dev.merlon.findings.query.FindingService;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.Pager;
import dev.merlon.inventory.InventoryService;
import dev.merlon.inventory.OccurrenceFilter;
import dev.merlon.inventory.PackageOccurrence;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.servlet.View;

/** Answers "where do we run this package?". */
@Controller
class PackagePageController {
    static final String PATH = "/app/packages";

    private static final int PAGE_SIZE = 100;
    private static final int MAX_VULNERABLE = 10;

    private final InventoryService inventory;
    private final RepositoryService repositories;
    private final FindingService findings;
    private final FacetService facets;
    private final AdvisoryLookupService advisories;
    private final AccessScopeResolver scopes;
    private final Pager pager;
    private final Pages pages;

    PackagePageController(
            InventoryService inventory,
            RepositoryService repositories,
            FindingService findings,
            FacetService facets,
            AdvisoryLookupService advisories,
            AccessScopeResolver scopes,
            Pager pager,
            Pages pages) {
        this.inventory = inventory;
        this.repositories = repositories;
        this.findings = findings;
        this.facets = facets;
        this.advisories = advisories;
        this.scopes = scopes;
        this.pager = pager;
        this.pages = pages;
    }

    @GetMapping(PATH)
    @Requires(Permission.READ)
    View searchPage(Form query, Caller caller) {
        AccessScope wider = scopes.resolve(caller, ScopeParameters.NONE);
        String repositoryId = query.optional("repositoryIds");
        Repository repository = repositoryId == null ? null : repositories.get(repositoryId, wider);
        AccessScope access = repository == null ? wider : wider.narrowedTo(Set.of(repository.id()), false);
        String name = query.optional("q");
        if (name != null && (CveIds.isCve(name.toUpperCase(Locale.ROOT)) || advisories.exists(name, wider))) {
            return Pages.redirect(
                    Link.to(AdvisoryPageController.PATH).with("q", name).url());
        }
        Page<PackageOccurrence> found = new Page<>(List.of(), "");
        String rangeError = "";
        try {
            found = search(query, access);
        } catch (MerlonException rejected) {
            if (!"range".equals(rejected.context().get("name"))) {
                throw rejected;
            }
            rangeError = Display.sentence(rejected);
        }
        FindingQuery open = FindingCriteria.NONE.toQueryOfOpenFindings();
        long openFindings = name == null ? 0 : findings.count(open.with(FindingQuery.PACKAGES, List.of(name)), access);
        List<FacetValue> mostVulnerable = name != null
                ? List.of()
                : facets.count(
                        Facet.PACKAGE, open.with(FindingQuery.KINDS, Set.of(Kind.DEPENDENCY)), access, MAX_VULNERABLE);
        return pages.show(
                "packages/search",
                Map.of("view", new PackageSearchView(repository, found, rangeError, openFindings, mostVulnerable)));
    }

    /** Versions compare only within one package, so with a range the text must be a whole name. */
    private Page<PackageOccurrence> search(Form query, AccessScope access) {
        String name = query.optional("q");
        String range = name == null ? null : query.optional("range");
        boolean isWholeName = range != null || query.isChecked("exact");
        OccurrenceFilter filter = new OccurrenceFilter(
                isWholeName ? Stream.ofNullable(name).toList() : List.of(),
                isWholeName ? null : name,
                List.of(),
                range,
                null,
                List.of(),
                List.of(),
                query.values("repositoryIds"),
                List.of(),
                List.of(),
                null);
        boolean onlyActive = !query.isChecked("removed");
        return inventory.page(
                filter,
                onlyActive,
                access,
                pager.request(query.page(PAGE_SIZE), List.of("packages", filter, onlyActive)));
    }
}
