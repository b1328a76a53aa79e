package dev.merlon.imports.matching;

import static dev.merlon.imports.matching.CandidateSource.BASE;
import static dev.merlon.imports.matching.CandidateSource.ELSEWHERE;
import static dev.merlon.imports.matching.CandidateSource.GONE;
import static dev.merlon.imports.matching.CandidateSource.OWN;
import static java.util.stream.Collectors.toCollection;

import dev.merlon.domain.scan.HashedNames;
import dev.merlon.domain.scan.KnownFinding;
import dev.merlon.findings.reports.KnownReport;
import dev.merlon.findings.reports.KnownReportRepository;
import dev.merlon.findings.reports.ReportKeys;
import dev.merlon.findings.reports.ReportedCodeRepository;
import dev.merlon.findings.state.FindingIdSet;
import dev.merlon.imports.changes.Changes;
import dev.merlon.imports.changes.Side;
import dev.merlon.imports.staging.IdentityHasher;
import dev.merlon.imports.streams.StreamChanges;
import dev.merlon.imports.streams.TargetStream;
import dev.merlon.infra.crypto.CurrentKeys;
import dev.merlon.parsers.input.ParserMemoryBudget;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;
import org.springframework.data.util.Lazy;
import org.springframework.stereotype.Component;

/**
 * Decides which known finding each result of one scan is. {@link #run} lists the steps, from the strongest evidence to
 * the weakest. A step is a {@link MatchStrategy} on a {@link CandidateSource}, or one of {@link CodeMatcher}'s. Each
 * sees only the results and findings that are still unpaired. The results left at the end are new findings.
 */
public final class FindingMatcher {
    /** Matches scans. It reads the database, but writes nothing. */
    @Component
    public record Factory(KnownReportRepository reports, ReportedCodeRepository storedCode, CurrentKeys keys) {
        /**
         * Matches one scan.
         *
         * @param mayHaveMoved whether the scan shows that a finding has really left its file
         */
        public Matches match(TargetStream target, StreamChanges changes, Predicate<KnownFinding> mayHaveMoved) {
            return ParserMemoryBudget.track(() -> new FindingMatcher(this, target, changes, mayHaveMoved).run());
        }
    }

    private final TargetStream target;
    private final StreamChanges changes;
    private final Matches matches;
    private final MatchingMemory memory;
    private final CandidatePool candidates;
    private final ScanFacts scan;
    private final Map<CandidateSource, CodeMatcher> codeMatchers = new LinkedHashMap<>();

    /** The findings whose lines git has removed. Only a fingerprint or an edit in the same hunk can still pair them. */
    private final FindingIdSet removedByGit = new FindingIdSet();

    /** All results apart from duplicates. */
    private final List<ResultKeys> results = new ArrayList<>();

    /** The results that are not yet paired. */
    private final List<ResultKeys> pending;

    private FindingMatcher(
            Factory factory, TargetStream target, StreamChanges changes, Predicate<KnownFinding> mayHaveMoved) {
        this.target = target;
        this.changes = changes;
        this.matches = new Matches(target.scan().results().size());
        this.memory = new MatchingMemory(target.scan().results().size());
        target.results().map(ResultKeys::of).forEach(result -> {
            memory.claimPath(result);
            results.add(result);
        });
        this.candidates = new CandidatePool(factory.reports, target, matches, mayHaveMoved, memory);

        // A pull request's results go to its base first, so they are matched even if its own stream has them unchanged.
        boolean skipsUnchanged = target.previous() != null && !target.context().isPullRequest();
        Changes own = changesOf(OWN);
        LocationComparison comparison = skipsUnchanged
                ? new LocationComparison(
                        results,
                        result -> result.isCode()
                                && own.has(Side.NEW, result.keys().file()))
                : null;
        DuplicateResults.removeFrom(results, matches);
        HashedNames changed = comparison == null ? null : candidates.setAsideUnchangedLocations(comparison);
        Predicate<ResultKeys> isUnchanged =
                result -> changed != null && !changed.containsHash(result.keys().location());
        this.pending = results.stream().filter(isUnchanged.negate()).collect(toCollection(ArrayList::new));
        this.scan = new StoredScanFacts(
                target,
                isUnchanged,
                Lazy.of(() -> new MessageEvidence(results)),
                candidates,
                factory.storedCode,
                new IdentityHasher(factory.keys.hashingKey()));
    }

    private Matches run() {
        // 1. The lines that git did not change.
        if (changes.areUsable()) {
            followCode(changes.startsAtBase() ? BASE : OWN, CodeMatcher::matchUnchangedLines);
        }

        // 2. The same fingerprint or the same content, in the same file or at the same location.
        for (CandidateSource source : nearbySources()) {
            apply(MatchStrategy.FINGERPRINT, source);
            MatchStrategy.EXACT_CONTENT.forEach(
                    strategy -> apply(strategy, source, result -> !result.isCode(), known -> true));
            followCode(source, CodeMatcher::matchSameCode);
        }

        // 3. Code that was reformatted or moved, and manifests that were moved.
        for (CandidateSource source : nearbySources()) {
            followCode(source, CodeMatcher::matchReformattedAndMoved);
            followManifests(source);
        }

        // 4. The same fingerprint in another file. An incomplete scan cannot tell a move from a copy.
        if (target.isComplete()) {
            apply(List.of(MatchStrategy.MOVED_FINGERPRINT), List.of(OWN, BASE));
        }

        // 5. The same fingerprint or content at the same location, in any stream.
        codeMatchers.values().forEach(matcher -> matcher.removedByGit().forEach(removedByGit::add));
        apply(MatchStrategy.EXACT_CONTENT, nearbySources());
        Predicate<ResultKeys> hasExactKeys = result -> result.isCode()
                || result.hasUniqueFingerprint()
                || result.keys().hasContent();
        candidates.loadFromOtherStreams(pending, hasExactKeys);
        apply(MatchStrategy.EXACT, List.of(ELSEWHERE));

        // 6. Code that was edited. Only after that may a result reopen a finding.
        nearbySources().forEach(source -> followCode(source, CodeMatcher::matchEdits));
        apply(MatchStrategy.EXACT, List.of(GONE));

        // 7. The same package version, where one of the two reports names no manifest.
        boolean hasDependencies = pending.stream().anyMatch(ResultKeys::isDependency);
        apply(MatchStrategy.NO_MANIFEST, List.of(OWN, BASE, ELSEWHERE, GONE));

        // 8. The same fingerprint in another file of another branch.
        if (target.isComplete()) {
            apply(MatchStrategy.MOVED_FINGERPRINT, ELSEWHERE);
        }

        // 9. The same message at the same location, where one of the two reports has no content or version.
        nearbySources().forEach(this::matchLoosely);
        candidates.loadFromOtherStreams(
                pending.stream().filter(hasExactKeys.negate()).toList(), result -> true);
        if (hasDependencies) {
            apply(MatchStrategy.NO_VERSION, List.of(ELSEWHERE));
            candidates.dropCoexistingVersions();
        }
        matchLoosely(ELSEWHERE);
        apply(MatchStrategy.SAME_POSITION, GONE, FindingMatcher::mayReopenByMessage, known -> true);
        matchLoosely(GONE);

        pending.forEach(matches::markUnpaired);
        return matches;
    }

    private Changes changesOf(CandidateSource source) {
        return source == (changes.startsAtBase() ? BASE : OWN) ? changes.files() : Changes.NONE;
    }

    private void followCode(CandidateSource source, Consumer<CodeMatcher> step) {
        if (pending.stream().noneMatch(ResultKeys::isCode)
                || candidates.from(source).isEmpty()) {
            return;
        }
        step.accept(codeMatchers.computeIfAbsent(source, absent -> {
            FindingIdSet judged = judgedByGit(source);
            List<KnownReport> reports = candidates.from(source).stream()
                    .filter(known -> known.keys().followsMoves() && !judged.contains(known.findingId()))
                    .toList();
            List<ResultKeys> code = results.stream().filter(ResultKeys::isCode).toList();
            return new CodeMatcher(reports, code, changesOf(source), source == OWN, scan, matches, memory);
        }));
        dropPaired();
    }

    /** A branch's base has most of the branch's findings too. Its copies must not undo what git says about those. */
    private FindingIdSet judgedByGit(CandidateSource source) {
        boolean isBaseOfBranch = source == BASE && !target.context().isPullRequest();
        return isBaseOfBranch && changes.areUsable() && !changes.startsAtBase()
                ? CandidateFacts.idsOf(List.of(candidates.from(OWN)))
                : new FindingIdSet();
    }

    private void followManifests(CandidateSource source) {
        if (pending.stream().noneMatch(ResultKeys::isDependency)
                || candidates.from(source).isEmpty()) {
            return;
        }
        List<KnownReport> reports = candidates.from(source).stream()
                .filter(known -> !known.keys().followsMoves())
                .toList();
        new ManifestMatcher(scan, matches, memory)
                .match(
                        reports,
                        results.stream().filter(ResultKeys::isDependency).toList(),
                        changesOf(source));
        dropPaired();
    }

    private void dropPaired() {
        pending.removeIf(matches::isPaired);
        candidates.dropMatched();
    }

    /** A pull request tries its base first. Otherwise a duplicate that it adds could take the existing finding's id. */
    private List<CandidateSource> nearbySources() {
        return target.context().isPullRequest() ? List.of(BASE, OWN) : List.of(OWN, BASE);
    }

    private void apply(List<MatchStrategy> strategies, List<CandidateSource> sources) {
        for (CandidateSource source : sources) {
            for (MatchStrategy strategy : strategies) {
                apply(strategy, source);
            }
        }
    }

    private void apply(MatchStrategy strategy, CandidateSource source) {
        apply(strategy, source, result -> true, known -> true);
    }

    private void apply(
            MatchStrategy strategy,
            CandidateSource source,
            Predicate<ResultKeys> isWanted,
            Predicate<KnownReport> isAllowed) {
        if (pending.isEmpty() || candidates.from(source).isEmpty()) {
            return;
        }
        List<ResultKeys> selected = strategy.selectResults(pending.stream().filter(isWanted));
        if (selected.isEmpty()) {
            return;
        }
        Stream<KnownReport> known = strategy.selectCandidates(candidates.from(source), candidates.facts());
        if (!MatchStrategy.BY_FINGERPRINT.contains(strategy)) {
            known = known.filter(report -> !removedByGit.contains(report.findingId()));
        }
        LookAlikes.pair(strategy, selected, known.filter(isAllowed).toList(), matches);
        dropPaired();
    }

    /** Pairs by message. That is weak evidence that a fixed flaw in code has come back, so reopening has conditions. */
    private void matchLoosely(CandidateSource source) {
        if (pending.isEmpty() || candidates.from(source).isEmpty()) {
            return;
        }
        Predicate<ResultKeys> isWanted = result -> source != GONE || mayReopenByMessage(result);
        Predicate<KnownReport> isAllowed = source == GONE ? keepsItsDecision() : known -> true;
        Predicate<ResultKeys> isLookAlike = result -> scan.messages().isLookAlike(result);
        apply(MatchStrategy.SAME_SIZE, source, isWanted.and(isLookAlike.negate()), isAllowed);
        if (source == ELSEWHERE) {
            // A look-alike was already compared with the nearby findings, by place. One from another ref has no place.
            FindingIdSet nearby = CandidateFacts.idsOf(
                    nearbySources().stream().map(candidates::from).toList());
            apply(MatchStrategy.SAME_SIZE, source, isLookAlike, known -> !nearby.contains(known.findingId()));
        }
        MatchStrategy.SAME_MESSAGE.forEach(strategy -> apply(strategy, source, isWanted, isAllowed));
    }

    /** If a flaw in code has a fingerprint that matched nothing, the tool is saying that it is another flaw. */
    private static boolean mayReopenByMessage(ResultKeys result) {
        return !(result.hasUniqueFingerprint() && result.keys().followsMoves());
    }

    /** A new flaw must not inherit an old decision, so a decided finding comes back only at the very same position. */
    private Predicate<KnownReport> keepsItsDecision() {
        ToLongFunction<ReportKeys> spot = keys -> keys.location() ^ keys.fallback() ^ keys.position();
        HashedNames reportedSpots =
                HashedNames.ofHashes(pending.stream().map(ResultKeys::keys).mapToLong(spot));
        return known -> !known.keys().followsMoves()
                || reportedSpots.containsHash(spot.applyAsLong(known.keys()))
                || !candidates.facts().hasDecision(known);
    }
}
