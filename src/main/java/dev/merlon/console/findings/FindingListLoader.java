package dev.merlon.console.findings;

import dev.merlon.domain.Severity;
import dev.merlon.findings.FindingStatus;
import dev.merlon.findings.query.Facet;
import dev.merlon.findings.query.FacetService;
import dev.merlon.findings.query.FacetValue;
import dev.merlon.findings.query.FindingOrder;
import dev.merlon.findings.query.FindingQuery;
import dev.merlon.findings.query.FindingService;
import dev.merlon.identity.AccessScope;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.PageParameters;
import dev.merlon.infra.paging.PageRequest;
import dev.merlon.infra.paging.Pager;
import java.util.List;
import org.springframework.stereotype.Component;

/** Reads the rows and the counts of the findings screen. */
@Component
class FindingListLoader {
    private final FindingService findings;
    private final FacetService facets;
    private final Pager pager;

    FindingListLoader(FindingService findings, FacetService facets, Pager pager) {
        this.findings = findings;
        this.facets = facets;
        this.pager = pager;
    }

    FindingList load(FindingsFilter filter, String wantedGroup, PageParameters paging, AccessScope access) {
        FindingQuery query = filter.query();
        List<FacetValue> statuses = facets.count(Facet.STATUS, query, access, FindingStatus.values().length);
        List<FacetValue> severities = facets.count(Facet.SEVERITY, query, access, Severity.values().length);
        // Each finding has one severity, which saves counting the matches again.
        List<Severity> wanted = query.get(FindingQuery.SEVERITIES);
        long total = (wanted.isEmpty() ? List.of(Severity.values()) : wanted)
                .stream()
                        .mapToLong(severity -> FindingList.countOf(severities, severity))
                        .sum();
        Facet grouping = filter.grouping();
        if (grouping == null) {
            return new FindingList(
                    total, statuses, severities, List.of(), "", filter, total, rows(filter, paging, access));
        }
        List<FacetValue> groups = facets.countWithin(grouping, query, access, FindingList.MAX_GROUPS).stream()
                .filter(group -> grouping == Facet.REPOSITORY
                        || !filter.isFilteredBy(grouping)
                        || filter.isSelected(grouping, group.value()))
                .toList();
        if (FindingList.countOf(groups, wantedGroup) == 0) {
            return new FindingList(total, statuses, severities, groups, "", filter, total, new Page<>(List.of(), ""));
        }
        FindingsFilter ofGroup = filter.narrowedTo(grouping, wantedGroup);
        long count = findings.count(ofGroup.query(), access);
        return new FindingList(
                total, statuses, severities, groups, wantedGroup, ofGroup, count, rows(ofGroup, paging, access));
    }

    /** Returns the title of the rule's most urgent finding, or empty text. */
    String findTitleOfRule(String ruleId, AccessScope access) {
        FindingQuery ofRule = FindingQuery.ALL.with(FindingQuery.RULE_IDS, List.of(ruleId));
        return findings.first(ofRule, access, FindingOrder.MOST_URGENT_FIRST, 1).stream()
                .findFirst()
                .map(finding -> finding.summary().title())
                .orElse("");
    }

    private Page<FindingRow> rows(FindingsFilter filter, PageParameters paging, AccessScope access) {
        PageRequest page = pager.request(paging, List.of("findings screen", filter.criteria(), filter.order()));
        return findings.page(filter.query(), access, filter.order(), page).map(FindingRow::of);
    }
}
