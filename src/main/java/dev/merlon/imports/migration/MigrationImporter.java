package dev.merlon.imports.migration;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashBasedTable;
import com.google.common.collect.Iterables;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Table;
import dev.merlon.audit.AuditService;
import dev.merlon.domain.migration.PeerExport;
import dev.merlon.domain.migration.PeerFinding;
import dev.merlon.findings.decisions.Decider;
import dev.merlon.findings.decisions.MigratedDecisions;
import dev.merlon.findings.decisions.TriageService;
import dev.merlon.findings.migration.MigratedRecord;
import dev.merlon.findings.migration.MigratedRecordRepository;
import dev.merlon.findings.migration.MigratedReportRepository;
import dev.merlon.findings.migration.MigratedReportRepository.Dated;
import dev.merlon.findings.state.FindingIdSet;
import dev.merlon.findings.state.FindingStateUpdater;
import dev.merlon.identity.Permission;
import dev.merlon.imports.migration.DestinationFinder.Destination;
import dev.merlon.imports.migration.DestinationFinder.Destinations;
import dev.merlon.imports.migration.MigratedTriageWriter.Change;
import dev.merlon.imports.request.ImportContext;
import dev.merlon.imports.request.ImportRequest;
import dev.merlon.imports.staging.IdentityHasher;
import dev.merlon.imports.staging.ObservationEncoder;
import dev.merlon.infra.crypto.CurrentKeys;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.tenancy.SubjectLocks;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/**
 * The step of an import that stores a peer's export. Each of the peer's findings leaves a record, so a repeat writes only
 * what has changed there. What no real scan has reported waits in a migrated stream for a {@link TakeOver}.
 */
@Service
@Transactional(propagation = Propagation.MANDATORY)
public class MigrationImporter {
    private final MigratedRecordRepository records;
    private final MigratedReportRepository findings;
    private final DestinationFinder destinationFinder;
    private final MigratedReportWriter.Factory reportWriters;
    private final MigratedTriageWriter triageWriter;
    private final TriageService triage;
    private final FindingStateUpdater states;
    private final SubjectLocks locks;
    private final AuditService audit;
    private final UnversionedProjects unversioned;
    private final CurrentKeys keys;

    MigrationImporter(
            MigratedRecordRepository records,
            MigratedReportRepository findings,
            DestinationFinder destinationFinder,
            MigratedReportWriter.Factory reportWriters,
            MigratedTriageWriter triageWriter,
            TriageService triage,
            FindingStateUpdater states,
            SubjectLocks locks,
            AuditService audit,
            UnversionedProjects unversioned,
            CurrentKeys keys) {
        this.records = records;
        this.findings = findings;
        this.destinationFinder = destinationFinder;
        this.reportWriters = reportWriters;
        this.triageWriter = triageWriter;
        this.triage = triage;
        this.states = states;
        this.locks = locks;
        this.audit = audit;
        this.unversioned = unversioned;
        this.keys = keys;
    }

    /** Rejects a request that may not migrate. Returns it with the export's repository, if it names none itself. */
    public static ImportRequest complete(ImportRequest request, PeerExport export) {
        if (!request.caller().has(Permission.IMPORT) || !request.caller().has(Permission.TRIAGE)) {
            throw MerlonException.forbidden("an export of " + export.peer()
                    + " brings findings and decisions, so it needs the scopes import and triage");
        }
        if (request.caller().teamIds() != null) {
            throw MerlonException.forbidden("an export of " + export.peer() + " needs a token with no limit to teams");
        }
        if (Decider.of(request.caller()).needsApproval()) {
            throw MerlonException.forbidden(MigratedDecisions.NEEDS_APPROVE);
        }
        if (request.isPullRequest() || !request.path().isEmpty()) {
            throw MerlonException.badField(
                    request.isPullRequest() ? "pullRequest" : "path",
                    "does not apply to an export of " + export.peer());
        }
        if (request.repository() == null && export.repository().isEmpty()) {
            throw MerlonException.badField("repository", "is required, since the export names no project");
        }
        return request.repository() == null ? request.inRepository(export.repository()) : request;
    }

    /** Stores the export. The caller holds the repository's lock. */
    public MigrationSummary apply(PeerExport export, ImportContext context) {
        UUID repositoryId = requireNonNull(context.repositoryId());
        IdentityHasher hasher = new IdentityHasher(keys.hashingKey());
        String unversionedBranch = unversioned.branchIn(repositoryId);
        Map<String, IncomingFinding> byPeerId = new LinkedHashMap<>();
        for (PeerFinding finding : export.findings()) {
            IncomingFinding incoming = IncomingFinding.of(finding, export.peer(), unversionedBranch, context, hasher);
            byPeerId.put(incoming.peerId(), incoming);
        }
        ListMultimap<String, MigratedRecord> stored =
                Multimaps.index(records.findByPeerIds(repositoryId, byPeerId.keySet()), MigratedRecord::peerId);
        List<IncomingFinding> changed = new ArrayList<>();
        byPeerId.forEach((peerId, incoming) -> {
            List<MigratedRecord> earlier = stored.get(peerId);
            if (earlier.isEmpty()) {
                changed.add(incoming);
            } else if (earlier.stream().anyMatch(record -> record.digest() != incoming.digest())) {
                // It stays with its finding, even if the peer has moved it to another line.
                changed.add(incoming.inGroup(earlier.get(0).groupKey()));
            }
        });
        changed.stream()
                .filter(each -> each.source().firstSeenAt() == null)
                .forEach(each -> export.omissions()
                        .add(
                                "A first-seen date, which the export lacks. The finding is dated today",
                                each.source().label()));

        MigratedTriageWriter.Counts counts =
                changed.isEmpty() ? new MigratedTriageWriter.Counts(0, 0) : write(changed, stored, export, context);
        int carried = countLabels(changed);
        audit.recordMigration(
                context.request().caller().auditActor(),
                context.id(),
                Map.of("findings", carried, "decisions", counts.decisions(), "comments", counts.comments()));
        return new MigrationSummary(
                carried,
                countLabels(byPeerId.values()) - carried,
                counts.decisions(),
                counts.comments(),
                export.omissions().toList());
    }

    private MigratedTriageWriter.Counts write(
            List<IncomingFinding> changed,
            ListMultimap<String, MigratedRecord> stored,
            PeerExport export,
            ImportContext context) {
        // 1. Find each one's findings in Merlon, and create those that are missing.
        ObservationEncoder encoder = new ObservationEncoder(keys);
        Destinations destinations =
                destinationFinder.find(Multimaps.index(changed, IncomingFinding::groupKey), context, encoder);
        ListMultimap<UUID, IncomingFinding> byFinding =
                MultimapBuilder.linkedHashKeys().arrayListValues().build();
        ListMultimap<UUID, IncomingFinding> waiting =
                MultimapBuilder.linkedHashKeys().arrayListValues().build();
        for (IncomingFinding each : changed) {
            Set<UUID> ids = new LinkedHashSet<>(Lists.transform(stored.get(each.peerId()), MigratedRecord::findingId));
            for (Destination destination : destinations.byGroup().get(each.groupKey())) {
                ids.add(destination.findingId());
                if (destination.isWaiting()) {
                    waiting.put(destination.findingId(), each);
                }
            }
            ids.forEach(id -> byFinding.put(id, each));
        }
        Map<UUID, Dated> dated = createAndBackdate(byFinding, destinations.created());

        // 2. Store the records, then the reports, and then the decisions and comments.
        ListMultimap<UUID, MigratedRecord> before =
                Multimaps.index(records.findOfFindings(byFinding.keySet()), MigratedRecord::findingId);
        List<Change> changes = new ArrayList<>();
        byFinding.forEach((id, each) -> {
            List<MigratedRecord> earlier = stored.get(each.peerId());
            UUID streamId =
                    earlier.isEmpty() ? each.stream().id() : earlier.get(0).streamId();
            changes.add(new Change(
                    each,
                    each.toRecord(id, streamId),
                    requireNonNull(dated.get(id)).kind()));
        });
        records.save(requireNonNull(context.repositoryId()), Lists.transform(changes, Change::record));
        ListMultimap<UUID, MigratedRecord> after = withChanges(before, changes);
        MigratedReportWriter reports = reportWriters.start(export.peer(), context, encoder);
        FindingIdSet toRefresh = reports.write(waiting, after);
        triage.migratedDecisions().forgetRatings(toRefresh);
        MigratedTriageWriter.Counts counts = triageWriter.write(changes, before, after, context, export.omissions());

        // 3. Compute the states, which also writes their events.
        toRefresh.addAll(byFinding.keySet());
        states.refreshAfterScan(toRefresh, context.startedAt(), context.userId());
        reports.closeFixed();
        states.removeMergedFromPullRequests(subjectsOf(dated.values()), context.userId());
        return counts;
    }

    /** Also locks the findings' subjects. */
    private Map<UUID, Dated> createAndBackdate(ListMultimap<UUID, IncomingFinding> byFinding, List<Dated> created) {
        Map<UUID, Dated> dated = new HashMap<>();
        for (Dated finding : Iterables.concat(findings.findDated(byFinding.keySet()), created)) {
            Instant earliest =
                    Collections.min(Lists.transform(byFinding.get(finding.id()), IncomingFinding::firstSeenAt));
            dated.put(finding.id(), new Dated(finding.id(), finding.kind(), finding.subjectId(), earliest));
        }
        locks.lock(subjectsOf(dated.values()));
        findings.insertOrBackdate(dated.values());
        return dated;
    }

    private static ListMultimap<UUID, MigratedRecord> withChanges(
            ListMultimap<UUID, MigratedRecord> before, List<Change> changes) {
        Table<UUID, String, MigratedRecord> latest = HashBasedTable.create();
        Iterables.concat(before.values(), Lists.transform(changes, Change::record))
                .forEach(record -> latest.put(record.findingId(), record.peerId(), record));
        return Multimaps.index(latest.values(), MigratedRecord::findingId);
    }

    private static Set<UUID> subjectsOf(Collection<Dated> findings) {
        return findings.stream().map(Dated::subjectId).collect(Collectors.toSet());
    }

    /** One of DefectDojo's web findings is here once for each of its URLs. */
    private static int countLabels(Collection<IncomingFinding> findings) {
        return findings.stream()
                .map(each -> each.source().label())
                .collect(Collectors.toSet())
                .size();
    }
}
