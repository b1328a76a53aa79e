package dev.merlon.advisories.matching;

import dev.merlon.advisories.ThreatIntel;
import dev.merlon.advisories.ThreatIntelService;
import dev.merlon.domain.Kind;
import dev.merlon.domain.Severity;
import dev.merlon.domain.packages.CveIds;
import dev.merlon.domain.packages.Vulnerability;
import dev.merlon.findings.FindingStatus;
import dev.merlon.findings.packages.PackageMerger;
import dev.merlon.findings.query.Facet;
import dev.merlon.findings.query.FacetService;
import dev.merlon.findings.query.FacetValue;
import dev.merlon.findings.query.FindingOrder;
import dev.merlon.findings.query.FindingQuery;
import dev.merlon.findings.query.FindingService;
import dev.merlon.identity.AccessScope;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import org.springframework.stereotype.Service;

/** Reads advisories from a tenant's findings, so it needs no loaded records. */
@Service
public class ReportedAdvisoryService {
    private static final FindingQuery OF_PACKAGES =
            FindingQuery.ALL.with(FindingQuery.KINDS, Set.of(Kind.DEPENDENCY, Kind.CONTAINER));

    private static final FindingQuery OPEN = OF_PACKAGES
            .with(FindingQuery.STATUSES, List.of(FindingStatus.OPEN))
            .with(FindingQuery.IS_ON_DEFAULT_BRANCH, true);

    private record Reported(String packageName, Vulnerability advisory) {}

    private final FindingService findings;
    private final FacetService facets;
    private final ThreatIntelService intel;

    ReportedAdvisoryService(FindingService findings, FacetService facets, ThreatIntelService intel) {
        this.findings = findings;
        this.facets = facets;
        this.intel = intel;
    }

    /** Lists the advisories that the most open dependencies and images of default branches have. */
    public List<WidespreadAdvisory> findMostWidespread(AccessScope access, int limit) {
        List<FacetValue> counted = facets.count(Facet.CVE, OPEN, access, limit);
        List<String> ids = counted.stream().map(FacetValue::value).toList();
        Map<String, Reported> reported = describe(ids, access);
        ThreatIntel threats =
                intel.findByCves(ids.stream().filter(CveIds::isCve).toList());
        return counted.stream()
                .map(value -> {
                    String id = value.value();
                    Reported example = reported.get(id);
                    Vulnerability.AdvisoryDetails details =
                            example == null ? null : example.advisory().account();
                    return new WidespreadAdvisory(
                            example != null
                                            && id.equalsIgnoreCase(
                                                    example.advisory().id())
                                    ? example.advisory().id()
                                    : id,
                            details == null ? "" : details.title(),
                            example == null ? "" : example.packageName(),
                            example == null
                                    ? Severity.UNKNOWN
                                    : example.advisory().severity(),
                            Boolean.TRUE.equals(threats.isExploited(
                                    List.of(id), details == null ? null : details.knownExploited())),
                            // Another tool may report it under a CVE id, and the facet counts that finding there.
                            CveIds.isCve(id) ? value.count() : countOpen(List.of(id), access));
                })
                .sorted(Comparator.comparingLong(WidespreadAdvisory::findings)
                        .reversed()
                        .thenComparing(WidespreadAdvisory::severity))
                .toList();
    }

    /** Counts the open dependencies and images of default branches that have an advisory with any of the ids. */
    public long countOpen(List<String> ids, AccessScope access) {
        return findings.count(OPEN.with(FindingQuery.CVES, ids), access);
    }

    /** Returns what the scanner of one of its findings says of an advisory. */
    public Optional<Vulnerability> find(String id, AccessScope access) {
        String key = id.toUpperCase(Locale.ROOT);
        return Optional.ofNullable(describe(List.of(key), access).get(key)).map(Reported::advisory);
    }

    /** Reads one finding at a time, until each of the ids, which are in upper case, has occurred. Most findings have several. */
    private Map<String, Reported> describe(List<String> ids, AccessScope access) {
        Map<String, Reported> described = new HashMap<>();
        Set<String> wanted = Set.copyOf(ids);
        for (String id : ids) {
            if (described.containsKey(id)) {
                continue;
            }
            FindingQuery query = OF_PACKAGES.with(FindingQuery.ADVISORIES, List.of(id));
            findings.first(query, access, FindingOrder.MOST_URGENT_FIRST, 1).stream()
                    .flatMap(finding -> PackageMerger.fromEvidence(findings.evidence(finding)).stream())
                    .flatMap(List::stream)
                    .forEach(used -> used.vulnerabilities()
                            .forEach(advisory -> advisory.ids()
                                    .map(each -> each.toUpperCase(Locale.ROOT))
                                    .filter(wanted::contains)
                                    .forEach(each -> described.putIfAbsent(
                                            each, new Reported(used.version().name(), advisory)))));
        }
        return described;
    }
}
