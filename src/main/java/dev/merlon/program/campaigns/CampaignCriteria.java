package dev.merlon.program.campaigns;

import static java.util.Objects.requireNonNullElse;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.google.common.collect.Lists;
import dev.merlon.findings.PriorityLabel;
import dev.merlon.findings.query.FindingCriteria;
import dev.merlon.findings.query.FindingOrder.SortBy;
import dev.merlon.findings.query.FindingQuery;
import dev.merlon.findings.query.FindingType;
import dev.merlon.infra.paging.SortOrder;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Which findings join a campaign. A finding must match every field that is set, and one value of each list.
 *
 * @param filters the filters of the findings routes, apart from those that have a field of their own here
 */
@Schema(name = "SelectionCriteria")
public record CampaignCriteria(
        List<FindingType> types,
        List<String> findingIds,
        List<PriorityLabel> priorityLabels,
        @Nullable Double minPriority,
        List<String> repositoryNames,
        List<String> teamIDs,
        List<String> teamNames,
        List<String> userNames,
        List<String> vulnerabilityCVEIds,
        List<String> vulnerabilityCWEIds,
        @Nullable Instant createdAfter,
        @Nullable Instant createdBefore,
        @Nullable Integer limitPerType,
        @Nullable String sortByColumns,
        @Nullable SortOrder sortByDirection,
        @Nullable UUID threatInvestigationId,
        @JsonUnwrapped FindingCriteria filters) {

    /** Returns criteria for every open finding, or for those of the threat investigation with this id. */
    static CampaignCriteria of(@Nullable UUID id) {
        List<String> any = List.of();
        return new CampaignCriteria(
                List.of(),
                any,
                List.of(),
                null,
                any,
                any,
                any,
                any,
                any,
                any,
                null,
                null,
                null,
                null,
                null,
                id,
                FindingCriteria.NONE);
    }

    /** Leaves out teams and users, which need a look-up: see {@link MembershipProjection}. */
    FindingQuery toQuery() {
        return filters.toQuery()
                .with(FindingQuery.KINDS, FindingType.kindsOf(types))
                .with(FindingQuery.FINDING_IDS, findingIds)
                .with(FindingQuery.PRIORITY_LABELS, priorityLabels)
                .with(FindingQuery.MIN_PRIORITY_SCORE, minPriority)
                .with(FindingQuery.REPOSITORY_NAMES, repositoryNames)
                .with(FindingQuery.CVES, vulnerabilityCVEIds)
                .with(FindingQuery.CWES, Lists.transform(vulnerabilityCWEIds, FindingCriteria::cweId))
                .with(FindingQuery.FIRST_SEEN_FROM, createdAfter)
                .with(FindingQuery.FIRST_SEEN_BEFORE, createdBefore);
    }

    /** Returns the sort keys that decide which findings fit within {@code limitPerType}, most important first. */
    List<SortBy> sortColumns() {
        String columns = requireNonNullElse(sortByColumns, "priority").toUpperCase(Locale.ROOT);
        return Stream.of(columns.split(",", -1)).map(SortBy::valueOf).toList();
    }

    /** Returns a copy for a token that is limited to repositories, without names and ids that it may not see. */
    CampaignCriteria withoutNames() {
        return new CampaignCriteria(
                types,
                List.of(),
                priorityLabels,
                minPriority,
                List.of(),
                List.of(),
                List.of(),
                List.of(),
                vulnerabilityCVEIds,
                vulnerabilityCWEIds,
                createdAfter,
                createdBefore,
                limitPerType,
                sortByColumns,
                sortByDirection,
                threatInvestigationId,
                FindingCriteria.NONE);
    }
}
