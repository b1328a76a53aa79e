package dev.merlon.program.investigations;

import dev.merlon.advisories.matching.AdvisoryLookupService;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.domain.Ids;
import dev.merlon.domain.versions.VersionRange.Match;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.PageRequest;
import dev.merlon.infra.web.Reply;
import dev.merlon.inventory.InventoryCoverageRepository;
import dev.merlon.inventory.InventoryCoverageRepository.Target;
import dev.merlon.inventory.InventoryService;
import dev.merlon.inventory.PackageOccurrence;
import dev.merlon.program.campaigns.CampaignReply;
import dev.merlon.program.campaigns.CampaignService;
import dev.merlon.program.campaigns.CampaignSettings;
import dev.merlon.program.sync.ProjectionRunner;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Clock;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Service;

/** Opens threat investigations, and evaluates them against the current inventory and findings. */
@Service
public class InvestigationService {
    /** Limited because every investigation is re-evaluated after every import. */
    private static final int MAX_INVESTIGATIONS = 1000;

    /** An investigation with one page of its timeline. */
    public record Detail(InvestigationRecord investigation, Page<TimelineEvent> timeline) {}

    public record InvestigationOpened(
            InvestigationRecord threatInvestigation,

            @Schema(description = "True if one with the same ids and packages exists already. It is unchanged")
            boolean existing)
            implements Reply {}

    private final InvestigationRepository repository;
    private final ThreatMatchProjection matchProjection;
    private final AdvisoryLookupService advisories;
    private final InventoryService inventory;
    private final InventoryCoverageRepository coverage;
    private final ThreatMatchRepository matches;
    private final CampaignService campaigns;
    private final ProjectionRunner projections;
    private final Clock clock;

    InvestigationService(
            InvestigationRepository repository,
            ThreatMatchProjection matchProjection,
            AdvisoryLookupService advisories,
            InventoryService inventory,
            InventoryCoverageRepository coverage,
            ThreatMatchRepository matches,
            CampaignService campaigns,
            ProjectionRunner projections,
            Clock clock) {
        this.repository = repository;
        this.matchProjection = matchProjection;
        this.advisories = advisories;
        this.inventory = inventory;
        this.coverage = coverage;
        this.matches = matches;
        this.campaigns = campaigns;
        this.projections = projections;
        this.clock = clock;
    }

    public InvestigationOpened open(InvestigationRequest request, AccessScope access) {
        Investigation requested = request.toInvestigation(clock.instant());
        return projections.write(() -> {
            Optional<Investigation> existing =
                    repository.findByDedupKey(requested.dedupKey()).map(StoredInvestigation::definition);
            if (existing.isEmpty()) {
                if (repository.count() >= MAX_INVESTIGATIONS) {
                    throw MerlonException.conflict(
                            "a tenant may have " + MAX_INVESTIGATIONS + " investigations; delete an old one");
                }
                // The matches are written with plain SQL and refer to this row, so it must be flushed first.
                repository.saveAndFlush(new StoredInvestigation(requested));
                matchProjection.refresh(requested, AccessScope.EVERYTHING);
            }
            return new InvestigationOpened(
                    evaluate(existing.orElse(requested), access, coverage.findTargets(access)), existing.isPresent());
        });
    }

    public Page<InvestigationRecord> page(Caller caller, AccessScope access, PageRequest page) {
        return projections.read(() -> {
            List<Target> targets = coverage.findTargets(access);
            List<InvestigationRecord> results = repository.findNewestFirst(page.afterId()).stream()
                    .map(stored -> evaluate(stored.definition(), access, targets))
                    .filter(result -> isVisible(result, caller))
                    .limit(page.rowsToFetch())
                    .toList();
            return page.toPage(results, result -> result.id().toString());
        });
    }

    public Detail get(String id, Caller caller, AccessScope access, PageRequest page) {
        return projections.read(() -> {
            InvestigationRecord result = evaluate(load(id), access, coverage.findTargets(access));
            if (!isVisible(result, caller)) {
                throw notFound(id);
            }
            return new Detail(
                    result, TimelineEvent.page(result, campaigns.findByInvestigation(result.id(), access), page));
        });
    }

    public CampaignReply startCampaign(
            String id, CampaignSettings settings, ScopeParameters scope, AccessScope access) {
        return projections.write(() -> {
            Investigation investigation = load(id);
            if (investigation.hasNoSearchTerms()) {
                throw MerlonException.conflict(
                        "this investigation names no advisory and no package, so no finding could join");
            }
            return campaigns.createLocked(settings, investigation.info().title(), investigation.id(), scope, access);
        });
    }

    public void delete(String id) {
        projections.write(() -> {
            repository.deleteById(load(id).id());
            return id;
        });
    }

    private Investigation load(String id) {
        return Ids.parse(id)
                .flatMap(repository::findById)
                .orElseThrow(() -> notFound(id))
                .definition();
    }

    private InvestigationRecord evaluate(Investigation investigation, AccessScope access, List<Target> allTargets) {
        List<ThreatMatch> found = matches.find(investigation, access);
        boolean hasIds = !investigation.info().cveIds().isEmpty();
        List<ThreatMatch> inTenant = hasIds ? matches.find(investigation, AccessScope.EVERYTHING) : List.of();
        ThreatSearchTerms terms = new ThreatSearchTerms(investigation, inTenant, advisories::findKnown);
        List<PackageOccurrence> candidates = Stream.concat(
                        inventory.findMatching(terms.queries(), access).stream(),
                        inventory.findNamed(terms.advisoryPackages(), access).stream())
                .distinct()
                .sorted(Comparator.comparing(PackageOccurrence::id))
                .toList();
        Set<UUID> unconfirmed = coverage.findUnconfirmedRemovals(candidates);
        Map<Boolean, List<PackageOccurrence>> byCertainty =
                candidates.stream().collect(Collectors.partitioningBy(each -> terms.match(each) == Match.INSIDE));
        List<PackageOccurrence> affected = byCertainty.getOrDefault(true, List.of());
        List<PackageOccurrence> others = byCertainty.getOrDefault(false, List.of()).stream()
                .filter(each -> each.removedAt() == null || unconfirmed.contains(each.id()))
                .toList();
        List<ExposurePeriod> listed = affected.stream()
                .map(each -> ExposurePeriod.of(each, !unconfirmed.contains(each.id())))
                .toList();
        List<ExposurePeriod> reported = found.stream().map(ThreatMatch::period).toList();
        List<ExposurePeriod> periods =
                ThreatImpact.mergePeriods(listed, inventory.findInventoryStarts(affected), reported);
        List<Target> targets = withoutUnrelatedSample(allTargets, periods);
        Set<String> repositories = targets.stream()
                .map(Target::repositoryId)
                .filter(id -> !id.isEmpty())
                .collect(Collectors.toSet());
        List<InconclusiveRepo> inconclusive =
                ClearingRules.inconclusive(terms, targets, periods, listed, found, others);
        ThreatImpact impact = ThreatImpact.of(periods, reported, inconclusive, repositories);
        return InvestigationRecord.of(investigation, impact, inconclusive, !targets.isEmpty());
    }

    /** The sample data counts only for its own made-up threats, so it neither clears a real one nor leaves it in doubt. */
    private static List<Target> withoutUnrelatedSample(List<Target> targets, List<ExposurePeriod> periods) {
        Set<String> exposed = periods.stream().map(ExposurePeriod::repositoryId).collect(Collectors.toSet());
        boolean affectsSample =
                targets.stream().anyMatch(target -> target.isSample() && exposed.contains(target.repositoryId()));
        return targets.stream()
                .filter(target -> affectsSample || !target.isSample())
                .toList();
    }

    /** A token that is limited to repositories sees only the threats that affect or affected those. */
    private static boolean isVisible(InvestigationRecord result, Caller caller) {
        return !caller.isLimited() || !result.periods().isEmpty();
    }

    private static MerlonException notFound(String id) {
        return MerlonException.notFound("threat investigation", id);
    }
}
