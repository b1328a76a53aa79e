package dev.merlon.imports.migration;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashBasedTable;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Lists;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Table;
import dev.merlon.domain.PeerNames;
import dev.merlon.domain.migration.PeerScan;
import dev.merlon.domain.scan.Observation;
import dev.merlon.findings.migration.MigratedRecord;
import dev.merlon.findings.migration.MigratedReportRepository;
import dev.merlon.findings.migration.MigratedReportRepository.Stored;
import dev.merlon.findings.migration.MigratedStreamRepository;
import dev.merlon.findings.migration.MigratedStreamRepository.MigratedStream;
import dev.merlon.findings.owners.FindingLocation;
import dev.merlon.findings.owners.OwnerAssigner;
import dev.merlon.findings.reports.DescriptionRepository;
import dev.merlon.findings.reports.DescriptionRepository.Description;
import dev.merlon.findings.reports.FindingReport;
import dev.merlon.findings.reports.FindingReportRepository;
import dev.merlon.findings.reports.FindingReportRepository.Row;
import dev.merlon.findings.reports.FindingReportRepository.Source;
import dev.merlon.findings.reports.PolicyEnforcer;
import dev.merlon.findings.state.FindingIdSet;
import dev.merlon.findings.state.FindingStateRepository;
import dev.merlon.findings.state.FindingStateUpdater;
import dev.merlon.findings.streams.ScanStreamWriteRepository;
import dev.merlon.imports.migration.IncomingFinding.StreamKey;
import dev.merlon.imports.request.ImportContext;
import dev.merlon.imports.staging.ObservationEncoder;
import dev.merlon.infra.sql.BatchBuffer;
import dev.merlon.infra.sql.Columns;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Writes the streams and reports of one export's findings that no real scan has taken over. */
final class MigratedReportWriter {
    @Component
    record Factory(
            MigratedStreamRepository migratedStreams,
            ScanStreamWriteRepository streams,
            MigratedReportRepository migratedReports,
            FindingReportRepository reports,
            DescriptionRepository descriptions,
            FindingStateRepository stateRepository,
            FindingStateUpdater states,
            PolicyEnforcer policy,
            OwnerAssigner owners) {
        MigratedReportWriter start(String peer, ImportContext context, ObservationEncoder encoder) {
            return new MigratedReportWriter(this, peer, context, encoder);
        }
    }

    /** A report that the peer has closed. */
    private record Fix(UUID streamId, UUID findingId, Instant time) {}

    private static final int REPORTS_PER_STATEMENT = 1_000;

    private final Factory factory;
    private final String peer;
    private final ImportContext context;
    private final ObservationEncoder encoder;
    private final FindingIdSet changed = new FindingIdSet();
    private final List<Fix> fixes = new ArrayList<>();

    private MigratedReportWriter(Factory factory, String peer, ImportContext context, ObservationEncoder encoder) {
        this.factory = factory;
        this.peer = peer;
        this.context = context;
        this.encoder = encoder;
    }

    /**
     * Writes every report as open, and returns the findings whose states must be recomputed.
     *
     * @param waiting the peer's new and changed findings, by the finding that they belong to
     * @param records all records of those findings, as they are after this import
     */
    FindingIdSet write(ListMultimap<UUID, IncomingFinding> waiting, ListMultimap<UUID, MigratedRecord> records) {
        Table<UUID, UUID, Stored> stored = HashBasedTable.create();
        factory.migratedReports
                .findStored(waiting.keySet())
                .forEach(report -> stored.put(report.streamId(), report.findingId(), report));
        Map<UUID, MigratedStream> existing = Maps.uniqueIndex(
                factory.migratedStreams.findOf(requireNonNull(context.repositoryId())), MigratedStream::id);
        Map<StreamKey, ListMultimap<UUID, IncomingFinding>> byStream = new LinkedHashMap<>();
        waiting.forEach(
                (findingId, each) -> byStream.computeIfAbsent(each.stream(), absent -> ArrayListMultimap.create())
                        .put(findingId, each));
        byStream.forEach((stream, byFinding) -> {
            List<Row> rows = new ArrayList<>();
            Set<Description> descriptions = new HashSet<>();
            for (UUID findingId : byFinding.keySet()) {
                List<MigratedRecord> own = records.get(findingId).stream()
                        .filter(record -> record.streamId().equals(stream.id()))
                        .toList();
                Stored before = stored.get(stream.id(), findingId);
                List<MigratedRecord> open =
                        own.stream().filter(record -> record.fixedAt() == null).toList();
                if (own.isEmpty() || (open.isEmpty() && before != null && before.isClosed())) {
                    continue;
                }
                Observation observation =
                        GroupObservations.of(byFinding.get(findingId), before == null ? null : before.evidence(), open);
                FindingReport report = encoder.encode(observation, stream.scan().tool(), descriptions::add);
                rows.add(new Row(findingId, report.masked(context.scrubber()::maskJson, context.scrubber()::maskText)));
                if (open.isEmpty()) {
                    Instant last = Collections.max(Lists.transform(own, record -> requireNonNull(record.fixedAt())));
                    fixes.add(new Fix(stream.id(), findingId, last));
                }
            }
            if (!rows.isEmpty()) {
                saveStream(stream, existing.get(stream.id()));
                saveReports(stream, rows, descriptions);
            }
        });
        return changed;
    }

    /**
     * Closes what the peer has closed, once those findings have a state. Metrics take a fix's time from the refresh, so
     * there is one for each day.
     */
    void closeFixed() {
        Map<Instant, List<Fix>> byDay = fixes.stream()
                .collect(Collectors.groupingBy(
                        fix -> fix.time.truncatedTo(ChronoUnit.DAYS), TreeMap::new, Collectors.toList()));
        for (List<Fix> sameDay : byDay.values()) {
            Instant last = Collections.max(Lists.transform(sameDay, Fix::time));
            Multimaps.index(sameDay, Fix::streamId)
                    .asMap()
                    .forEach((streamId, own) -> factory.migratedReports.close(
                            streamId, own.stream().map(Fix::findingId).toList(), last));
            factory.states.refreshAfterScan(
                    FindingIdSet.copyOf(Lists.transform(sameDay, Fix::findingId)), last, context.userId());
        }
    }

    private void saveStream(StreamKey stream, @Nullable MigratedStream existing) {
        PeerScan scan = stream.scan();
        String ref = existing == null ? stream.ref() : existing.ref();
        factory.streams.save(new ScanStreamWriteRepository.LatestScan(
                stream.id(),
                stream.subjectId(),
                scan.subject().type().name(),
                requireNonNullElse(scan.subject().name(), ""),
                context.repositoryId(),
                ref,
                ref.substring("b:".length()),
                "",
                "",
                "",
                scan.tool().isEmpty() ? peer.toLowerCase(Locale.ROOT) : scan.tool(),
                "",
                PeerNames.MIGRATED_PREFIX + scan.category(),
                "",
                context.id(),
                Columns.timestamp(context.startedAt()),
                null,
                null,
                "",
                scan.branch().isEmpty(),
                null,
                null));
        factory.migratedStreams.insertIfAbsent(
                requireNonNull(context.repositoryId()),
                stream.id(),
                scan.category(),
                scan.tool().isEmpty());
        if (existing != null && existing.isRetired()) {
            changed.addAll(factory.stateRepository.findReportedIn(List.of(stream.id())));
        }
    }

    private void saveReports(StreamKey stream, List<Row> rows, Set<Description> descriptions) {
        Source source = new Source(context.id(), stream.id(), false, context.startedAt());
        FindingIdSet written = new FindingIdSet();
        BatchBuffer.forEachBatch(
                rows, REPORTS_PER_STATEMENT, batch -> written.addAll(factory.reports.upsertReports(batch, source)));
        BatchBuffer.forEachBatch(
                descriptions,
                REPORTS_PER_STATEMENT,
                batch -> factory.descriptions.insertMissing(
                        stream.subjectId(), batch, context.scrubber()::maskSharedText));
        factory.policy.applyToImported(stream.subjectId(), stream.id(), written);
        changed.addAll(written);
        changed.addAll(factory.owners.assign(
                stream.subjectId(),
                context.repositoryId(),
                Lists.transform(rows, row -> FindingLocation.of(row.report()))));
    }
}
