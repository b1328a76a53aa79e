package dev.merlon.console.findings;

import static java.util.Objects.requireNonNull;

import dev.merlon.console.Display;
import dev.merlon.console.Link;
import dev.merlon.findings.FindingStatus;
import dev.merlon.findings.query.Facet;
import dev.merlon.findings.query.FindingCriteria;
import dev.merlon.findings.query.FindingOrder;
import dev.merlon.findings.query.FindingOrder.SortBy;
import dev.merlon.findings.query.FindingQuery;
import dev.merlon.infra.errors.Validate;
import dev.merlon.infra.paging.SortOrder;
import dev.merlon.infra.web.request.QueryString;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What the URL of the findings screen asks for: the filters of {@code GET /findings}, an order and a grouping.
 *
 * @param link the URL without the position in the list, so it is the start for links to other filters
 */
public record FindingsFilter(Link link) {
    static final Set<String> NAMES = QueryString.namesOf(FindingCriteria.class);
    public static final List<Facet> GROUPINGS = List.of(Facet.RULE_ID, Facet.PACKAGE, Facet.REPOSITORY);

    private static final String[] STATE_FILTERS = {
        "status", "isResolved", "isFixed", "isAllowlisted", "isFalsePositive", "isArchived"
    };

    static FindingsFilter of(Link page) {
        return new FindingsFilter(page.at(Link.FINDINGS.path()).without("finding", "group", "limit", "nextToken"));
    }

    public static String label(Facet facet) {
        return facet == Facet.RULE_ID ? "Rule" : Display.label(facet);
    }

    /** Returns the filters alone. */
    Link filters() {
        return link.without("sortBy", "sort", "groupBy");
    }

    /** Keeps the order and the grouping. */
    Link withFilters(Link others) {
        return others.with("sortBy", link.value("sortBy"))
                .with("sort", link.value("sort"))
                .with("groupBy", link.value("groupBy"));
    }

    FindingCriteria criteria() {
        QueryString query = new QueryString(filters().query());
        query.rejectUnknown(NAMES);
        return query.toRecord(FindingCriteria.class);
    }

    FindingQuery query() {
        return criteria().toQueryOfOpenFindings();
    }

    public FindingOrder order() {
        SortBy by = link.values("sortBy").isEmpty()
                ? SortBy.PRIORITY
                : Validate.choice("sortBy", link.value("sortBy"), List.of(SortBy.values()));
        return FindingOrder.of(
                by,
                link.values("sort").isEmpty()
                        ? null
                        : Validate.choice("sort", link.value("sort"), List.of(SortOrder.values())));
    }

    public @Nullable Facet grouping() {
        return link.values("groupBy").isEmpty() ? null : Validate.choice("groupBy", link.value("groupBy"), GROUPINGS);
    }

    public boolean hasFilters() {
        return !filters().parameters().isEmpty();
    }

    /** Returns the filters of an action on all that the list shows. They spell out the default status. */
    public String queryOfAll() {
        return filters()
                .withAll("status", requireNonNull(query().get(FindingQuery.STATUSES)))
                .query();
    }

    /** Returns the filters that also apply to chosen rows: their branch or pull request, and the advisory in question. */
    public String queryOfRefs() {
        Link refs = Link.FINDINGS;
        for (String name : List.of("branch", "pullRequest", "workflow", "advisory")) {
            refs = refs.withAll(name, link.values(name));
        }
        return refs.query();
    }

    public boolean showsOnly(FindingStatus status) {
        return query().get(FindingQuery.STATUSES).equals(List.of(status));
    }

    public Link withStatus(FindingStatus status) {
        Link others = link.without(STATE_FILTERS);
        boolean isDefault = new FindingsFilter(others).showsOnly(status);
        return isDefault ? others : others.with("status", status);
    }

    public boolean isSelected(Facet facet, String value) {
        return valuesOf(facet).stream().anyMatch(value::equalsIgnoreCase);
    }

    public boolean isFilteredBy(Facet facet) {
        return !valuesOf(facet).isEmpty();
    }

    /** Adds the value to the facet's filter, or takes it out if it is there. */
    public Link toggled(Facet facet, String value) {
        Stream<String> others = valuesOf(facet).stream().filter(each -> !each.equalsIgnoreCase(value));
        return link.withAll(
                parameterOf(facet),
                (isSelected(facet, value) ? others : Stream.concat(others, Stream.of(value))).toList());
    }

    FindingsFilter narrowedTo(Facet facet, String value) {
        return new FindingsFilter(link.with(parameterOf(facet), value));
    }

    /** The names of rules and tools may have commas. In other filters, commas separate values. */
    private List<String> valuesOf(Facet facet) {
        List<String> values = link.values(parameterOf(facet));
        return facet == Facet.RULE_ID || facet == Facet.TOOL
                ? values
                : values.stream()
                        .flatMap(each -> Stream.of(each.split(",", -1)))
                        .toList();
    }

    private static String parameterOf(Facet facet) {
        return facet == Facet.TEAM ? "teamIds" : facet.toString();
    }
}
