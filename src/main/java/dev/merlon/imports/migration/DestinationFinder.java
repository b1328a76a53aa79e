package dev.merlon.imports.migration;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.SetMultimap;
import dev.merlon.domain.Ids;
import dev.merlon.domain.Kind;
import dev.merlon.findings.migration.MigratedGroupRepository;
import dev.merlon.findings.migration.MigratedGroupRepository.MigratedGroup;
import dev.merlon.findings.migration.MigratedReportRepository;
import dev.merlon.findings.migration.MigratedReportRepository.Dated;
import dev.merlon.findings.reports.FindingReport;
import dev.merlon.imports.migration.LooseMatcher.Candidate;
import dev.merlon.imports.request.ImportContext;
import dev.merlon.imports.staging.ObservationEncoder;
import dev.merlon.infra.StoredJson;
import dev.merlon.parsers.mapping.FilePath;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.springframework.stereotype.Service;

/**
 * Decides which findings each group of a peer's findings belongs to: the one that it went to before, those that a real
 * scan has already reported, or else a new one.
 */
@Service
class DestinationFinder {
    /** A finding is waiting if it has only migrated reports, because no scan has taken it over. */
    record Destination(UUID findingId, boolean isWaiting) {}

    /** The created findings do not exist yet. */
    record Destinations(ListMultimap<Long, Destination> byGroup, List<Dated> created) {}

    private record NewGroup(long key, List<IncomingFinding> findings, Kind kind, LooseIdentity identity) {}

    private final MigratedGroupRepository groups;
    private final MigratedReportRepository reports;

    DestinationFinder(MigratedGroupRepository groups, MigratedReportRepository reports) {
        this.groups = groups;
        this.reports = reports;
    }

    /** Also stores the groups that are new. */
    Destinations find(ListMultimap<Long, IncomingFinding> byGroup, ImportContext context, ObservationEncoder encoder) {
        UUID repositoryId = requireNonNull(context.repositoryId());
        ListMultimap<Long, Destination> destinations = ArrayListMultimap.create();
        for (MigratedGroup known : groups.find(repositoryId, byGroup.keySet())) {
            UUID successor = known.successorId();
            destinations.put(
                    known.groupKey(),
                    new Destination(requireNonNullElse(successor, known.findingId()), successor == null));
        }
        List<NewGroup> unknown = byGroup.keySet().stream()
                .filter(key -> !destinations.containsKey(key))
                .map(key -> describe(key, byGroup.get(key), context, encoder))
                .toList();
        SetMultimap<Integer, UUID> scanned = findScanned(unknown, repositoryId);

        List<Dated> created = new ArrayList<>();
        List<MigratedGroup> rows = new ArrayList<>();
        for (int index = 0; index < unknown.size(); index++) {
            NewGroup group = unknown.get(index);
            Set<UUID> reported = scanned.get(index);
            if (reported.isEmpty()) {
                Dated finding = newFinding(group);
                created.add(finding);
                destinations.put(group.key, new Destination(finding.id(), true));
                rows.add(new MigratedGroup(
                        group.key, finding.id(), null, group.identity.key(), StoredJson.text(group.identity)));
            } else {
                reported.forEach(id -> destinations.put(group.key, new Destination(id, false)));
                UUID first = reported.iterator().next();
                rows.add(new MigratedGroup(group.key, first, first, null, null));
            }
        }
        groups.insert(repositoryId, rows);
        return new Destinations(destinations, created);
    }

    private static NewGroup describe(
            long key, List<IncomingFinding> findings, ImportContext context, ObservationEncoder encoder) {
        String tool = findings.get(0).stream().scan().tool();
        FindingReport report = encoder.encode(GroupObservations.of(findings), tool, description -> {})
                .masked(context.scrubber()::maskJson, context.scrubber()::maskText);
        LooseIdentity identity = LooseIdentities.of(tool, report).get(0);
        return new NewGroup(
                key,
                findings,
                report.kind(),
                findings.get(0).source().isAtLastLine() ? identity.atLastLine() : identity);
    }

    /** An id starts with the time at which the finding was first seen, which metrics read from it. */
    private static Dated newFinding(NewGroup group) {
        Instant firstSeenAt = Collections.min(Lists.transform(group.findings, IncomingFinding::firstSeenAt));
        return new Dated(
                Ids.newId(firstSeenAt),
                group.kind,
                group.findings.get(0).stream().subjectId(),
                firstSeenAt);
    }

    /** Returns the real findings of each group, by its index. */
    private SetMultimap<Integer, UUID> findScanned(List<NewGroup> unknown, UUID repositoryId) {
        SetMultimap<Integer, UUID> found = LinkedHashMultimap.create();
        if (unknown.isEmpty()) {
            return found;
        }
        Set<Long> keys = unknown.stream().map(group -> group.identity.key()).collect(Collectors.toSet());
        Set<String> fileNames = unknown.stream()
                .map(group -> FilePath.nameOf(group.identity.path()))
                .collect(Collectors.toSet());
        List<UUID> findingIds = new ArrayList<>();
        List<Candidate> scanned = new ArrayList<>();
        Set<String> categories = new HashSet<>();
        reports.forEachScanned(repositoryId, fileNames, report -> {
            for (LooseIdentity identity : LooseIdentities.of(report)) {
                if (keys.contains(identity.key())) {
                    // A finding that is already another group's must not be taken for this one's too, by a loose match.
                    boolean isTaken = report.isMigrated() && !identity.isInImage();
                    scanned.add(new Candidate(findingIds.size(), identity, !report.isOpen() || isTaken, false));
                    findingIds.add(report.findingId());
                    categories.add(report.category());
                }
            }
        });
        List<Candidate> migrated = IntStream.range(0, unknown.size())
                .mapToObj(index -> {
                    List<IncomingFinding> findings = unknown.get(index).findings;
                    return new Candidate(
                            index,
                            unknown.get(index).identity,
                            findings.stream().allMatch(each -> each.fixedAt() != null),
                            findings.stream()
                                    .anyMatch(each -> categories.contains(
                                            each.stream().scan().category())));
                })
                .toList();
        LooseMatcher.link(migrated, scanned)
                .forEach(link -> found.put(
                        link.migrated().index(), findingIds.get(link.scanned().index())));
        return found;
    }
}
