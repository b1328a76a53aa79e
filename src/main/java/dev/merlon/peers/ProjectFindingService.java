package dev.merlon.peers;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.EnumMultiset;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multiset;
import dev.merlon.domain.FindingId;
import dev.merlon.domain.Kind;
import dev.merlon.domain.Severity;
import dev.merlon.domain.SupplyChainDetails;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.domain.packages.Vulnerability;
import dev.merlon.domain.packages.VulnerablePackage;
import dev.merlon.findings.Finding;
import dev.merlon.findings.advisories.AdvisoryOccurrence;
import dev.merlon.findings.advisories.AdvisoryService;
import dev.merlon.findings.packages.PackageMerger;
import dev.merlon.findings.query.FindingQuery;
import dev.merlon.findings.query.FindingService;
import dev.merlon.findings.query.Workflow;
import dev.merlon.identity.AccessScope;
import dev.merlon.imports.AdvisoryAvailability;
import dev.merlon.infra.errors.MerlonException;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.springframework.stereotype.Service;

/** Reads what a project's branch has now: the advisories of its packages, and its licence findings. */
@Service
public class ProjectFindingService {
    private static final int BATCH_SIZE = 200;

    /** The counts leave out what is suppressed, except {@code suppressed} itself. */
    public record ProjectCounts(
            Multiset<Severity> bySeverity, int vulnerableComponents, int suppressed, Multiset<Severity> violations) {}

    private final FindingService findings;
    private final AdvisoryService advisories;
    private final PeerProjectService projects;
    private final AdvisoryAvailability availability;

    ProjectFindingService(
            FindingService findings,
            AdvisoryService advisories,
            PeerProjectService projects,
            AdvisoryAvailability availability) {
        this.findings = findings;
        this.advisories = advisories;
        this.projects = projects;
        this.availability = availability;
    }

    /** Passes on the project's findings, suppressed ones too, in an order that is the same at each call. */
    public void forEach(PeerProject project, AccessScope access, Consumer<ProjectFinding> action) {
        FindingQuery query = queryOf(project).with(FindingQuery.KINDS, Set.of(Kind.DEPENDENCY, Kind.CONTAINER));
        requireChecked(project);
        forEachBatch(query, access, batch -> {
            Map<UUID, Finding> byId =
                    Maps.uniqueIndex(batch, finding -> finding.id().value());
            ListMultimap<UUID, AdvisoryOccurrence> occurrences = ArrayListMultimap.create();
            advisories.forEachOccurrence(byId.keySet(), project.ref(), each -> occurrences.put(each.findingId(), each));
            byId.forEach((id, finding) ->
                    occurrences.get(id).forEach(advisory -> action.accept(new ProjectFinding(finding, advisory))));
        });
    }

    /** Passes on the findings of the licence policy, allowlisted ones too. */
    public void forEachViolation(PeerProject project, AccessScope access, Consumer<Finding> action) {
        FindingQuery query = queryOf(project)
                .with(FindingQuery.KINDS, Set.of(Kind.SUPPLY_CHAIN))
                .with(FindingQuery.SEARCH_TERMS, List.of(List.of(SupplyChainDetails.Category.LICENSE.toString())));
        forEachBatch(query, access, batch -> batch.forEach(action));
    }

    public ProjectCounts count(PeerProject project, AccessScope access) {
        Multiset<Severity> bySeverity = EnumMultiset.create(Severity.class);
        Multiset<Severity> violations = EnumMultiset.create(Severity.class);
        Set<PackageVersion> vulnerable = new HashSet<>();
        AtomicInteger suppressed = new AtomicInteger();
        forEach(project, access, finding -> {
            if (finding.isSuppressed()) {
                suppressed.incrementAndGet();
            } else {
                bySeverity.add(finding.severity());
                vulnerable.add(finding.advisory().version());
            }
        });
        forEachViolation(project, access, finding -> {
            if (!finding.state().isAllowlisted()) {
                violations.add(finding.priority().severity());
            }
        });
        return new ProjectCounts(bySeverity, vulnerable.size(), suppressed.get(), violations);
    }

    /** Returns the full text of a finding's advisories, by each of their ids. */
    public Map<String, Vulnerability.AdvisoryDetails> detailsOf(Finding finding) {
        Map<String, Vulnerability.AdvisoryDetails> details = new HashMap<>();
        for (List<VulnerablePackage> ofTool : PackageMerger.fromEvidence(findings.evidence(finding))) {
            for (VulnerablePackage vulnerable : ofTool) {
                for (Vulnerability advisory : vulnerable.vulnerabilities()) {
                    Optional.ofNullable(advisory.account())
                            .ifPresent(text -> advisory.ids().forEach(id -> details.putIfAbsent(id, text)));
                }
            }
        }
        return details;
    }

    /** Packages that nothing has checked have no findings, which would pass a CI job's thresholds. */
    private void requireChecked(PeerProject project) {
        if (!project.wasUnchecked()) {
            return;
        }
        if (projects.liveStreamsOf(project).stream().noneMatch(stream -> availability.canCheckAny(stream.id()))) {
            throw MerlonException.conflict("none of the project's packages could be checked against advisories, so its"
                    + " findings are not known. The operator must load the advisories of their ecosystem with PUT"
                    + " /operator/intel/osv, and the BOM must give each package's URL and version");
        }
        if (availability.isMatching()) {
            throw MerlonException.conflict(
                    "the project's packages are still being matched to newly loaded advisories; try again shortly");
        }
    }

    private static FindingQuery queryOf(PeerProject project) {
        // An empty list would pass a CI job's thresholds.
        if (!project.isActive()) {
            throw MerlonException.conflict("the project's last BOM has been retired, so its findings are no longer"
                    + " kept up to date; upload the BOM again");
        }
        return FindingQuery.ALL
                .with(
                        FindingQuery.REPOSITORY_IDS,
                        List.of(project.repositoryId().toString()))
                .with(FindingQuery.BRANCHES, List.of(project.ref().substring("b:".length())))
                .with(FindingQuery.WORKFLOW, Workflow.PUSH)
                .with(FindingQuery.IS_FIXED, false)
                .with(FindingQuery.IS_ARCHIVED, false);
    }

    private void forEachBatch(FindingQuery query, AccessScope access, Consumer<List<Finding>> action) {
        List<UUID> ids = findings.ids(query, access).stream().sorted().toList();
        for (int start = 0; start < ids.size(); ) {
            List<UUID> next = ids.subList(start, Math.min(start + BATCH_SIZE, ids.size()));
            int size = findings.countThatFit(next.stream().map(FindingId::new).toList());
            action.accept(findings.findByIds(next.subList(0, size), query, access));
            start += size;
        }
    }
}
