package dev.merlon.imports.migration;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Lists;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.findings.decisions.TriageService;
import dev.merlon.findings.migration.MigratedGroupRepository;
import dev.merlon.findings.migration.MigratedGroupRepository.Waiting;
import dev.merlon.findings.migration.MigratedReportRepository;
import dev.merlon.findings.migration.MigratedStreamRepository;
import dev.merlon.findings.migration.MigratedStreamRepository.MigratedStream;
import dev.merlon.findings.migration.Succession;
import dev.merlon.findings.migration.SuccessionService;
import dev.merlon.findings.state.FindingIdSet;
import dev.merlon.imports.closing.MigratedFindingCloser;
import dev.merlon.imports.matching.Matches;
import dev.merlon.imports.migration.TakeOverMatcher.Pair;
import dev.merlon.imports.streams.TargetStream;
import dev.merlon.infra.sql.BatchBuffer;
import dev.merlon.tenancy.SubjectLocks;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/**
 * Lets one real scan take over the migrated findings that it reports, and close those that it covers and lacks.
 *
 * <p>A new result takes the id of its migrated finding. Where the two are not one to one, as with an image and its
 * packages, the result gets the migrated finding's history instead, and that finding is archived as merged.
 */
public final class TakeOver {
    @Component
    public record Factory(
            MigratedStreamRepository streams,
            MigratedGroupRepository groups,
            MigratedReportRepository reports,
            SuccessionService successions,
            MigratedFindingCloser closer,
            TriageService triage,
            SubjectLocks locks) {
        /** Gives the scan's new results the ids of their migrated findings. Call it before the results are written. */
        public TakeOver start(TargetStream target, Matches matches) {
            UUID repositoryId = target.context().repositoryId();
            TakeOver takeOver =
                    new TakeOver(this, target, repositoryId == null ? List.of() : streams.findOf(repositoryId));
            if (!takeOver.streams.isEmpty()) {
                takeOver.adopt(matches);
            }
            return takeOver;
        }
    }

    private static final int SUCCESSIONS_PER_BATCH = 5_000;

    private final Factory factory;
    private final TargetStream target;
    private final List<MigratedStream> streams;

    /** The migrated findings that keep their ids, and the pairs in which they do not. */
    private final FindingIdSet adopted = new FindingIdSet();

    private final List<Pair> handedOn = new ArrayList<>();

    /** The migrated streams in which the scan has found some of its own results. */
    private final Set<UUID> overlapping = new HashSet<>();

    /** The open findings of the migrated streams that the scan lacks. */
    private final Map<UUID, FindingIdSet> missingByStream = new HashMap<>();

    private TakeOver(Factory factory, TargetStream target, List<MigratedStream> streams) {
        this.factory = factory;
        this.target = target;
        this.streams = streams;
    }

    /**
     * Retires the migrated reports that the scan's own replace. Returns the findings whose states must be recomputed.
     *
     * @param stored the findings that the scan's stream keeps. A pull request's lacks those of its base.
     * @param findingOf returns the finding of the result with a number, or null if it has none
     */
    public FindingIdSet finish(FindingIdSet stored, IntFunction<@Nullable UUID> findingOf) {
        if (streams.isEmpty()) {
            return new FindingIdSet();
        }
        Map<UUID, UUID> successors = new HashMap<>();
        FindingIdSet replaced = new FindingIdSet();
        adopted.stream().filter(stored::contains).forEach(replaced::add);
        FindingIdSet merged = new FindingIdSet();
        Set<Succession> successions = new LinkedHashSet<>();
        for (Pair pair : handedOn) {
            UUID migratedId = pair.migrated().group().findingId();
            UUID successorId = findingOf.apply(pair.number());
            if (successorId != null && stored.contains(successorId) && !successorId.equals(migratedId)) {
                successions.add(new Succession(migratedId, successorId));
                if (!stored.contains(migratedId)
                        && successors.putIfAbsent(migratedId, successorId) == null
                        && pair.migrated().isOpen()) {
                    merged.add(migratedId);
                }
            }
        }
        List<MigratedStream> onRef = streamsToVisit();
        sortOpenReports(onRef, stored, replaced, merged);
        replaced.forEach(id -> successors.put(id, id));
        if (successors.isEmpty() && merged.isEmpty() && successions.isEmpty()) {
            return new FindingIdSet();
        }

        lockSubjects(onRef);
        FindingIdSet changed = new FindingIdSet();
        BatchBuffer.forEachBatch(successions, SUCCESSIONS_PER_BATCH, factory.successions::handOn);
        successions.forEach(each -> changed.add(each.successorId()));
        factory.groups.setSuccessors(successors, target.context().startedAt());
        List<UUID> streamIds = Lists.transform(onRef, MigratedStream::id);
        FindingIdSet deleted = factory.reports.delete(streamIds, replaced);
        factory.triage.migratedDecisions().forgetRatings(deleted);
        changed.addAll(deleted);
        changed.addAll(factory.reports.markMerged(streamIds, merged));
        factory.streams.retireEmpty(streamIds, target.context().startedAt());
        return changed;
    }

    /**
     * Closes the migrated findings that the scan lacks, as far as it covers them. Call it after {@link #finish}.
     *
     * @param isChecked whether Merlon has matched a package that the scan lists to its own advisories
     */
    public FindingIdSet closeMissing(Predicate<PackageVersion> isChecked) {
        FindingIdSet changed = new FindingIdSet();
        List<MigratedStream> own = streams.stream()
                .filter(stream -> missingByStream.containsKey(stream.id()) && isOfSameTool(stream))
                .toList();
        if (own.isEmpty()) {
            return changed;
        }
        List<UUID> continued = own.stream()
                .map(MigratedStream::id)
                .filter(overlapping::contains)
                .toList();
        if (!continued.isEmpty()) {
            factory.streams.setSuccessor(requireNonNull(target.context().repositoryId()), continued, target.id());
        }
        MigratedFindingCloser.Run closer = factory.closer.start(target, isChecked);
        for (MigratedStream stream : own) {
            boolean isContinued = continued.contains(stream.id()) || target.id().equals(stream.successorId());
            changed.addAll(closer.close(stream, isContinued, requireNonNull(missingByStream.get(stream.id()))));
        }
        if (!changed.isEmpty()) {
            factory.streams.retireEmpty(
                    Lists.transform(own, MigratedStream::id), target.context().startedAt());
        }
        return changed;
    }

    private void adopt(Matches matches) {
        Set<UUID> onRef = streams.stream()
                .filter(stream -> stream.ref().equals(target.context().ref()))
                .map(MigratedStream::id)
                .collect(Collectors.toSet());
        String folder = target.paths().withRoot("");
        for (Pair pair : new TakeOverMatcher(factory.groups, target, matches, streams).findPairs()) {
            Waiting migrated = pair.migrated();
            UUID id = migrated.group().findingId();
            UUID successor = migrated.group().successorId();
            boolean mayKeepId = migrated.kind() == pair.kind()
                    && migrated.subjectId().equals(target.subjectId())
                    && (successor == null
                            || (successor.equals(id) && !Collections.disjoint(migrated.streamIds(), onRef)));
            if (mayKeepId && matches.adopt(pair.number(), id)) {
                adopted.add(id);
            } else {
                handedOn.add(pair);
            }
            // A scan of one folder does not continue a stream whose paths show that it scanned more than that folder.
            if (folder.isEmpty() || !pair.identity().path().startsWith(folder)) {
                overlapping.addAll(migrated.streamIds());
            }
        }
    }

    /** Other tools' streams matter only when the scan may share a package or a secret with them for the first time. */
    private List<MigratedStream> streamsToVisit() {
        boolean mayShare = target.previous() == null || !adopted.isEmpty() || !handedOn.isEmpty();
        return streams.stream()
                .filter(stream -> stream.ref().equals(target.context().ref()))
                .filter(stream -> mayShare || (!stream.isRetired() && isOfSameTool(stream)))
                .toList();
    }

    /** A scan of another branch may have taken a finding over first. This scan's results are then known, not new. */
    private void sortOpenReports(
            List<MigratedStream> onRef, FindingIdSet stored, FindingIdSet replaced, FindingIdSet merged) {
        if (onRef.isEmpty()) {
            return;
        }
        boolean isWholeRepository = target.paths().withRoot("").isEmpty();
        factory.reports.forEachOpen(Lists.transform(onRef, MigratedStream::id), (streamId, findingId, successorId) -> {
            if (stored.contains(findingId)) {
                replaced.add(findingId);
            } else if (merged.contains(findingId) || stored.contains(successorId)) {
                merged.add(findingId);
            } else {
                missingByStream
                        .computeIfAbsent(streamId, absent -> new FindingIdSet())
                        .add(findingId);
                return;
            }
            if (isWholeRepository) {
                overlapping.add(streamId);
            }
        });
    }

    /** The import holds the locks of its repository and of what it scanned, but a migrated finding may be in another. */
    private void lockSubjects(List<MigratedStream> onRef) {
        factory.locks.lock(Stream.concat(
                        handedOn.stream().map(pair -> pair.migrated().subjectId()),
                        onRef.stream()
                                .filter(stream -> overlapping.contains(stream.id()))
                                .map(MigratedStream::subjectId))
                .collect(Collectors.toSet()));
    }

    private boolean isOfSameTool(MigratedStream stream) {
        return stream.isAnyTool()
                || LooseIdentities.isSameTool(stream.tool(), target.scan().key().tool());
    }
}
