package dev.merlon.imports.migration;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import dev.merlon.domain.Kind;
import dev.merlon.domain.scan.Coverage;
import dev.merlon.findings.migration.MigratedGroupRepository;
import dev.merlon.findings.migration.MigratedGroupRepository.Waiting;
import dev.merlon.findings.migration.MigratedStreamRepository.MigratedStream;
import dev.merlon.imports.matching.Matches;
import dev.merlon.imports.migration.LooseMatcher.Candidate;
import dev.merlon.imports.request.ImportContext;
import dev.merlon.imports.staging.StagedResult;
import dev.merlon.imports.streams.TargetStream;
import dev.merlon.infra.StoredJson;
import dev.merlon.infra.sql.BatchBuffer;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the migrated findings that the new results of one scan are. It reads the database, but writes nothing. */
record TakeOverMatcher(
        MigratedGroupRepository groups, TargetStream target, Matches matches, List<MigratedStream> streams) {
    /** A result, by its number, and a migrated finding that is the same flaw. */
    record Pair(int number, Kind kind, Waiting migrated, LooseIdentity identity) {}

    private static final int RESULTS_PER_BATCH = 5_000;

    /** A tool's sibling run may follow the one that closed its findings, and then still takes them over. */
    private static final Duration SIBLING_DELAY = Duration.ofHours(6);

    /** Returns the pairs. Of those of one result, the best comes first. */
    List<Pair> findPairs() {
        String tool = target.scan().key().tool();
        ListMultimap<Long, Integer> numbersByKey = ArrayListMultimap.create();
        for (int number = 0; number < target.scan().results().size(); number++) {
            if (isUnknown(number)) {
                StagedResult result = target.result(number);
                int own = number;
                withDuplicates(result)
                        .flatMapToLong(each -> LooseIdentities.keysOf(tool, each.report()))
                        .distinct()
                        .forEach(key -> numbersByKey.put(key, own));
            }
        }
        List<Pair> pairs = new ArrayList<>();
        BatchBuffer<Long> batch = new BatchBuffer<>(RESULTS_PER_BATCH, keys -> pairs.addAll(pair(keys, numbersByKey)));
        numbersByKey.asMap().forEach((key, numbers) -> batch.add(key, numbers.size()));
        batch.flush();
        return withoutOutweighed(pairs);
    }

    /** A silenced result creates no finding, but suppresses one. */
    private boolean isUnknown(int number) {
        return matches.isNew(number) || matches.isUnpairedAndSilenced(number);
    }

    private List<Pair> pair(List<Long> keys, ListMultimap<Long, Integer> numbersByKey) {
        ImportContext context = target.context();
        Set<UUID> onRef = idsOf(stream -> stream.ref().equals(context.ref()));
        Set<UUID> ofSameJob =
                idsOf(stream -> stream.category().equals(context.request().category()));
        Set<UUID> nearby = idsOf(
                stream -> stream.ref().equals(context.ref()) || stream.ref().equals(context.baseRef()));
        List<Waiting> waiting = groups.findWaiting(
                requireNonNull(context.repositoryId()),
                keys,
                context.round().time().minus(SIBLING_DELAY));
        List<Candidate> migrated = new ArrayList<>();
        for (int index = 0; index < waiting.size(); index++) {
            Waiting each = waiting.get(index);
            LooseIdentity identity = StoredJson.read(requireNonNull(each.group().identity()), LooseIdentity.class);
            boolean isFree = each.group().successorId() == null || !Collections.disjoint(each.streamIds(), onRef);
            if (isFree || mayStandForMore(each, identity)) {
                boolean isPreferred = !Collections.disjoint(each.streamIds(), ofSameJob.isEmpty() ? nearby : ofSameJob);
                boolean isClosed = isFree ? !each.isOpen() : identity.type() == LooseIdentity.Type.PACKAGE;
                migrated.add(new Candidate(index, identity, isClosed, isPreferred));
            }
        }

        Set<Long> wanted = migrated.stream().map(each -> each.identity().key()).collect(Collectors.toSet());
        Map<Integer, Kind> kinds = new HashMap<>();
        List<Candidate> scanned = new ArrayList<>();
        wanted.stream()
                .flatMap(key -> numbersByKey.get(key).stream())
                .sorted()
                .distinct()
                .forEach(number -> {
                    StagedResult result = target.result(number);
                    kinds.put(number, result.report().kind());
                    withDuplicates(result)
                            .flatMap(each ->
                                    LooseIdentities.of(target.scan().key().tool(), each.report()).stream())
                            .filter(identity -> wanted.contains(identity.key()))
                            .forEach(identity -> scanned.add(new Candidate(number, identity, false, false)));
                });
        return LooseMatcher.link(migrated, scanned).stream()
                .filter(link ->
                        !link.isGuess() || mayGuess(waiting.get(link.migrated().index()), onRef))
                .map(link -> new Pair(
                        link.scanned().index(),
                        requireNonNull(kinds.get(link.scanned().index())),
                        waiting.get(link.migrated().index()),
                        link.migrated().identity()))
                .toList();
    }

    /** A pull request or another branch may have new code, which must not get an allowlist or an override by a guess. */
    private boolean mayGuess(Waiting migrated, Set<UUID> streamsOnRef) {
        ImportContext context = target.context();
        return !(migrated.isAllowlisted() || migrated.isOverridden())
                || (!context.isPullRequest()
                        && (context.ref().equals(context.defaultRef())
                                || !Collections.disjoint(migrated.streamIds(), streamsOnRef)));
    }

    /**
     * A secret that is closed in one file and open in another is one result, which must stay open. So the closed copy
     * is left out. A package's decisions are about single advisories, and are not affected.
     */
    private static List<Pair> withoutOutweighed(List<Pair> pairs) {
        Set<Integer> withOpenCopy = pairs.stream()
                .filter(pair -> pair.migrated.isOpen() && !pair.migrated.isAllowlisted())
                .map(Pair::number)
                .collect(Collectors.toSet());
        return pairs.stream()
                .filter(pair -> pair.kind.hasPackages()
                        || !(pair.migrated.isAllowlisted()
                                && pair.migrated.isClosedByHand()
                                && withOpenCopy.contains(pair.number)))
                .toList();
    }

    /** A package that names no manifest or image may be in several, and their scans do not all come on one day. */
    private boolean mayStandForMore(Waiting taken, LooseIdentity identity) {
        Instant takenAt = taken.takenAt();
        return identity.lacksLocation()
                && takenAt != null
                && takenAt.plus(Coverage.MAX_UNCOVERED).isAfter(target.context().startedAt());
    }

    /** A secret is one result wherever it occurs, but a peer has a finding for each place. */
    private Stream<StagedResult> withDuplicates(StagedResult result) {
        return matches.hasDuplicates(result)
                ? Stream.concat(Stream.of(result), matches.duplicatesOf(result).mapToObj(target::result))
                : Stream.of(result);
    }

    private Set<UUID> idsOf(Predicate<MigratedStream> filter) {
        return streams.stream().filter(filter).map(MigratedStream::id).collect(Collectors.toSet());
    }
}
