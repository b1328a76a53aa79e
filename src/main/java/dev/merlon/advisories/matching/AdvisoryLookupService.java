package dev.merlon.advisories.matching;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.merlon.advisories.ThreatIntel;
import dev.merlon.advisories.ThreatIntelService;
import dev.merlon.advisories.osv.OsvStore;
import dev.merlon.domain.Kind;
import dev.merlon.domain.packages.CveIds;
import dev.merlon.domain.packages.Vulnerability;
import dev.merlon.findings.Finding;
import dev.merlon.findings.advisories.AdvisoryService;
import dev.merlon.findings.query.FindingOrder;
import dev.merlon.findings.query.FindingQuery;
import dev.merlon.findings.query.FindingService;
import dev.merlon.findings.query.Workflow;
import dev.merlon.identity.AccessScope;
import dev.merlon.infra.errors.ErrorKind;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.PageRequest;
import dev.merlon.infra.paging.SortOrder;
import dev.merlon.parsers.mapping.TextLimits;
import dev.merlon.parsers.osv.OsvAffected;
import dev.merlon.parsers.osv.OsvRating;
import dev.merlon.parsers.osv.OsvRecord;
import dev.merlon.parsers.packages.AdvisoryBuilder;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Looks up a flaw by any of its ids, and answers where a tenant has it. */
@Service
public class AdvisoryLookupService {
    /** The report has the repositories and images of one page of findings. */
    public record ReportPage(AdvisoryReport report, String nextToken) {}

    private static final FindingOrder OLDEST_FIRST = new FindingOrder(FindingOrder.SortBy.TIME, SortOrder.ASC);

    private final OsvStore store;
    private final ThreatIntelService intel;
    private final FindingService findings;
    private final AdvisoryService advisories;

    AdvisoryLookupService(
            OsvStore store, ThreatIntelService intel, FindingService findings, AdvisoryService advisories) {
        this.store = store;
        this.intel = intel;
        this.findings = findings;
        this.advisories = advisories;
    }

    /** Finds what the loaded records say of a flaw's packages. It is empty if they name none. */
    public Optional<KnownAdvisory> findKnown(String id) {
        List<OsvStore.Affected> affected = findAffected(store.findFlaw(id));
        return affected.isEmpty() ? Optional.empty() : Optional.of(new KnownAdvisory(store.contents(), affected));
    }

    /** Whether {@link #get} would find it. */
    public boolean exists(String id, AccessScope access) {
        return store.findFlaw(id).records().findAny().isPresent()
                || !findings.first(queryOf(Set.of(id)), access, OLDEST_FIRST, 1).isEmpty();
    }

    /** The places come from findings, so they include what only a scanner reports, and show each one's decision. */
    public ReportPage get(String givenId, AccessScope access, PageRequest page) {
        String id = Validate.name("advisoryId", givenId, TextLimits.LABEL);
        OsvStore.Flaw flaw = store.findFlaw(id);
        Set<String> ids = Streams.concat(
                        Stream.of(id),
                        flaw.same().stream().flatMap(record -> record.aliases().stream()),
                        flaw.records().map(OsvRecord::id))
                .map(each -> each.toUpperCase(Locale.ROOT))
                .collect(Collectors.toSet());
        Page<Finding> found = findings.page(queryOf(ids), access, OLDEST_FIRST, page);
        AffectedPlaces places = new AffectedPlaces();
        for (Finding finding : found.items()) {
            advisories.of(finding).stream()
                    .filter(advisory -> Stream.concat(Stream.of(advisory.id()), advisory.aliases().stream())
                            .anyMatch(each -> ids.contains(each.toUpperCase(Locale.ROOT))))
                    .forEach(advisory -> places.add(finding, advisory));
        }
        if (flaw.records().findAny().isEmpty() && found.items().isEmpty() && page.after() == null) {
            throw MerlonException.of(
                    ErrorKind.NOT_FOUND,
                    "no loaded advisory has the id " + Validate.quoted(id) + ", and no finding that this request may"
                            + " access has it; that does not show that nothing is affected");
        }
        return new ReportPage(describe(id, flaw, places), found.nextToken());
    }

    private static FindingQuery queryOf(Set<String> ids) {
        return FindingQuery.ALL
                .with(FindingQuery.KINDS, Set.of(Kind.DEPENDENCY, Kind.CONTAINER))
                .with(FindingQuery.ADVISORIES, List.copyOf(ids))
                .with(FindingQuery.WORKFLOW, Workflow.PUSH)
                .with(FindingQuery.IS_FIXED, false)
                .with(FindingQuery.IS_ARCHIVED, false);
    }

    private AdvisoryReport describe(String id, OsvStore.Flaw flaw, AffectedPlaces places) {
        List<OsvStore.Affected> affected = findAffected(flaw);
        List<OsvRecord> standing = flaw.same().stream()
                .filter(record -> record.withdrawn() == null)
                .toList();
        List<OsvRecord> telling = standing.isEmpty() ? flaw.same() : standing;
        Vulnerability merged = AdvisoryBuilder.combine(
                telling.isEmpty()
                        ? List.of(new AdvisoryBuilder(id)
                                .severity(places.worstSeverity().toString()))
                        : telling.stream()
                                .map(record -> record.describe(ratingsOf(record, affected)))
                                .toList(),
                flaw.same().stream().map(OsvRecord::id).toList());
        Vulnerability.AdvisoryDetails details = requireNonNull(merged.account());
        List<String> cves = merged.ids().filter(CveIds::isCve).toList();
        ThreatIntel threats = intel.findByCves(cves);
        return new AdvisoryReport(
                merged.id(),
                merged.aliases(),
                flaw.same().stream()
                        .flatMap(record -> record.upstream().stream())
                        .filter(other -> merged.ids().noneMatch(other::equalsIgnoreCase))
                        .distinct()
                        .toList(),
                flaw.downstream().stream().map(OsvRecord::id).toList(),
                details.title(),
                details.description(),
                merged.severity(),
                details.cvss(),
                merged.cwes(),
                details.references(),
                threats.epss(cves).map(ThreatIntel.Epss::score).orElse(null),
                threats.isExploited(cves, null),
                times(flaw.same(), OsvRecord::published)
                        .min(Comparator.naturalOrder())
                        .orElse(null),
                flaw.records()
                        .map(OsvRecord::modified)
                        .max(Comparator.naturalOrder())
                        .orElse(null),
                standing.isEmpty()
                        ? times(flaw.same(), OsvRecord::withdrawn)
                                .max(Comparator.naturalOrder())
                                .orElse(null)
                        : null,
                affected.stream().flatMap(AdvisoryLookupService::describe).toList(),
                places.repositories(),
                places.images());
    }

    private List<OsvStore.Affected> findAffected(OsvStore.Flaw flaw) {
        return store.findAffectedBy(flaw.records().map(OsvRecord::id).toList());
    }

    private static List<OsvRating> ratingsOf(OsvRecord record, List<OsvStore.Affected> affected) {
        return affected.stream()
                .filter(each -> each.recordId().equals(record.id()))
                .flatMap(each -> each.entries().stream())
                .map(OsvAffected::rating)
                .toList();
    }

    private static Stream<AdvisoryReport.PackageRanges> describe(OsvStore.Affected affected) {
        return affected.entries().stream()
                .map(entry -> new AdvisoryReport.PackageRanges(
                        entry.ecosystem(),
                        entry.name(),
                        affected.recordId(),
                        entry.versions().intervals(),
                        entry.versions().versions()));
    }

    private static Stream<Instant> times(List<OsvRecord> records, Function<OsvRecord, @Nullable Instant> time) {
        return records.stream().flatMap(record -> Stream.ofNullable(time.apply(record)));
    }
}
