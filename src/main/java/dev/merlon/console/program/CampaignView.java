package dev.merlon.console.program;

import com.google.common.collect.Maps;
import dev.merlon.catalog.owners.Team;
import dev.merlon.console.Display;
import dev.merlon.console.Link;
import dev.merlon.findings.query.BranchScope;
import dev.merlon.findings.query.FindingType;
import dev.merlon.infra.StoredJson;
import dev.merlon.program.campaigns.Campaign;
import dev.merlon.program.campaigns.CampaignCriteria;
import dev.merlon.program.campaigns.CampaignMetrics;
import dev.merlon.program.campaigns.CampaignRecord;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Puts a campaign into words. */
public record CampaignView(CampaignRecord campaign) {
    static final String PATH = "/app/campaigns";

    public String url() {
        return PATH + "/" + campaign.id();
    }

    public CampaignMetrics.Counts counts() {
        return campaign.metrics().findingsAnalysis();
    }

    public long open() {
        return counts().findingsCount() - counts().findingsResolvedCount();
    }

    /** Its open findings, unless a status is added. */
    public Link findings() {
        return Link.FINDINGS.with("campaign", campaign.id());
    }

    public String status() {
        return campaign.status() == Campaign.Status.INACTIVE ? "Paused" : Display.label(campaign.status());
    }

    public String tone() {
        return switch (campaign.status()) {
            case ACTIVE -> "accent";
            case COMPLETED -> "success";
            case OVERDUE -> "danger";
            case INACTIVE, SCHEDULED -> "";
        };
    }

    /** Returns the criteria that are set, each as a label and its values. */
    public Map<String, String> criteria(List<Team> teams) {
        CampaignCriteria criteria = campaign.selectionCriteria();
        Map<String, String> teamNames =
                teams.stream().collect(Collectors.toMap(team -> team.id().toString(), Team::name));
        Map<String, List<?>> lists = new LinkedHashMap<>();
        lists.put(
                "Kinds",
                criteria.types().isEmpty()
                        ? List.of()
                        : FindingType.kindsOf(criteria.types()).stream()
                                .sorted()
                                .toList());
        lists.put("Priority", criteria.priorityLabels());
        lists.put("Lowest score", Stream.ofNullable(criteria.minPriority()).toList());
        lists.put(
                "Teams",
                Stream.concat(
                                criteria.teamIDs().stream().map(id -> teamNames.getOrDefault(id, id)),
                                criteria.teamNames().stream())
                        .toList());
        lists.put("People", criteria.userNames());
        lists.put("Repositories", criteria.repositoryNames());
        lists.put("Advisories", criteria.vulnerabilityCVEIds());
        lists.put("Weaknesses", criteria.vulnerabilityCWEIds());
        lists.put(
                "First seen after",
                Stream.ofNullable(criteria.createdAfter()).map(Display::date).toList());
        lists.put(
                "First seen before",
                Stream.ofNullable(criteria.createdBefore()).map(Display::date).toList());
        lists.put(
                "Most of each kind", Stream.ofNullable(criteria.limitPerType()).toList());
        lists.put("Chosen", criteria.findingIds().isEmpty() ? List.of() : List.of("One by one"));
        lists.put("Severity", criteria.filters().severity());
        lists.put(
                "Branches",
                criteria.filters().branchScope() == BranchScope.DEFAULT ? List.of("Default branches") : List.of());
        StoredJson.readMap(StoredJson.text(criteria.filters())).forEach((name, value) -> {
            if (!name.equals("severity") && !name.equals("branchScope")) {
                lists.put(labelOfFilter(name), value instanceof List<?> values ? values : List.of(value));
            }
        });
        lists.values().removeIf(List::isEmpty);
        return Maps.transformValues(
                lists,
                values -> values.stream()
                        .map(value -> value instanceof Enum<?> constant
                                ? Display.label(constant)
                                : value instanceof Boolean isSet ? (isSet ? "Yes" : "No") : value.toString())
                        .collect(Collectors.joining(", ")));
    }

    /** Turns {@code hasFix} into "Has fix". */
    private static String labelOfFilter(String name) {
        return name.equals("q")
                ? "Text"
                : StringUtils.capitalize(name.replaceFirst("Ids?$", "")
                        .replaceAll("[A-Z]", " $0")
                        .toLowerCase(Locale.ROOT));
    }
}
