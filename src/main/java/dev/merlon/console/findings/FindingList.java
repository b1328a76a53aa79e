package dev.merlon.console.findings;

import dev.merlon.findings.query.FacetValue;
import dev.merlon.infra.paging.Page;
import java.util.List;

/**
 * The results on the findings screen.
 *
 * @param groups empty unless the list is grouped. Then the rows are those of the one group that is open
 * @param openGroup that group's value, or empty text
 * @param rowFilter selects the rows, and so differs from the screen's filter within a group
 * @param rowCount how many findings it selects
 */
public record FindingList(
        long total,
        List<FacetValue> statuses,
        List<FacetValue> severities,
        List<FacetValue> groups,
        String openGroup,
        FindingsFilter rowFilter,
        long rowCount,
        Page<FindingRow> rows) {

    public static final int MAX_GROUPS = 200;

    public static long countOf(List<FacetValue> facet, Object value) {
        return facet.stream()
                .filter(each -> each.value().equals(value.toString()))
                .mapToLong(FacetValue::count)
                .sum();
    }
}
