package dev.merlon.console.findings;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.BiMap;
import com.google.common.collect.HashBiMap;
import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.catalog.owners.TeamService;
import dev.merlon.console.Form;
import dev.merlon.console.Pages;
import dev.merlon.findings.export.ExportFormat;
import dev.merlon.findings.export.ExportService;
import dev.merlon.findings.query.Facet;
import dev.merlon.findings.query.FacetService;
import dev.merlon.findings.query.FacetValue;
import dev.merlon.findings.views.SavedViewService;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.infra.errors.ErrorKind;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import dev.merlon.infra.paging.PageParameters;
import dev.merlon.infra.web.Download;
import jakarta.servlet.http.HttpServletResponse;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.servlet.View;

/** The findings screen: its list, the menus of its filters, and its export. */
@Controller
class FindingsPageController {
    private static final int PAGE_SIZE = 50;
    private static final int MAX_MENU_VALUES = 200;
    private static final int MAX_FILTER_LENGTH = 8000;

    private final FindingListLoader lists;
    private final FacetService facets;
    private final ExportService exports;
    private final SavedViewService views;
    private final TeamService teams;
    private final AccessScopeResolver scopes;
    private final Pages pages;

    FindingsPageController(
            FindingListLoader lists,
            FacetService facets,
            ExportService exports,
            SavedViewService views,
            TeamService teams,
            AccessScopeResolver scopes,
            Pages pages) {
        this.lists = lists;
        this.facets = facets;
        this.exports = exports;
        this.views = views;
        this.teams = teams;
        this.scopes = scopes;
        this.pages = pages;
    }

    /** The filter box sends its text as {@code filter}, which leads to the URL that has it as parameters. */
    @GetMapping("/app/findings")
    @Requires(Permission.READ)
    View findingsPage(Form form, Caller caller) {
        FindingsFilter filter = FindingsFilter.of(form.toLink().without("filter"));
        FilterText box = filterText(caller);
        if (form.has("filter")) {
            return Pages.redirect(filter.withFilters(
                            box.parse(Validate.optionalText("filter", form.text("filter"), MAX_FILTER_LENGTH)))
                    .url());
        }
        Map<String, Object> parameters = new HashMap<>(Map.of(
                "filter", filter, "text", box.format(filter.filters()), "views", views.findAllOf(caller.accountId())));
        try {
            PageParameters paging = form.page(requireNonNullElse(form.number("limit"), PAGE_SIZE));
            parameters.put(
                    "list",
                    lists.load(filter, form.text("group"), paging, scopes.resolve(caller, ScopeParameters.NONE)));
            return pages.show("findings/list", parameters);
        } catch (MerlonException error) {
            if (error.kind() != ErrorKind.INVALID && error.kind() != ErrorKind.NOT_FOUND) {
                throw error;
            }
            parameters.put("error", error);
            return pages.show("findings/list", error, parameters);
        }
    }

    @GetMapping("/app/findings/facets/{name}")
    @Requires(Permission.READ)
    View facetMenu(@PathVariable String name, Form form, Caller caller) {
        Facet facet = Validate.choice("facet", name, List.of(Facet.values()));
        FindingsFilter filter = FindingsFilter.of(form.toLink());
        List<FacetValue> values =
                facets.count(facet, filter.query(), scopes.resolve(caller, ScopeParameters.NONE), MAX_MENU_VALUES);
        return pages.show("findings/facetMenu", Map.of("facet", facet, "values", values, "filter", filter));
    }

    /** Many rules' ids are only numbers. A group asks for its title when it scrolls into view, so the page waits for none. */
    @GetMapping("/app/findings/rule")
    @Requires(Permission.READ)
    View ruleTitle(Form form, Caller caller) {
        String ruleId = form.text("ruleId");
        String title = lists.findTitleOfRule(ruleId, scopes.resolve(caller, ScopeParameters.NONE));
        return pages.show("findings/text", Map.of("text", title.equals(ruleId) ? "" : title));
    }

    @GetMapping("/app/findings/export")
    @Requires(Permission.READ)
    void export(Form form, Caller caller, HttpServletResponse response) {
        FindingsFilter filter = FindingsFilter.of(form.toLink());
        AccessScope access = scopes.resolve(caller, ScopeParameters.NONE);
        new Download(response, ExportFormat.CSV.contentType, ExportFormat.CSV.fileName)
                .send(file -> exports.export(filter.query(), access, filter.order(), ExportFormat.CSV, file::openText));
    }

    private FilterText filterText(Caller caller) {
        BiMap<String, String> slugs = HashBiMap.create();
        teams.findAll().stream()
                .filter(team -> caller.teamIds() == null || caller.teamIds().contains(team.id()))
                .forEach(team -> slugs.forcePut(team.id().toString(), team.slug()));
        return new FilterText(caller.requireUser().email(), slugs);
    }
}
