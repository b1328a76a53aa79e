package dev.merlon.imports.matching;

import static java.util.Comparator.comparingLong;

import dev.merlon.findings.reports.KnownReport;
import dev.merlon.findings.reports.ReportKeys;
import java.util.Comparator;
import java.util.List;
import java.util.function.BiPredicate;
import java.util.function.Predicate;
import java.util.function.ToLongFunction;
import java.util.stream.Stream;

/**
 * One way in which a result can be the same as a known finding. A strategy names the keys that must be equal, which
 * results and which known reports it applies to, and what must hold if several of them have equal keys.
 */
@SuppressWarnings("ImmutableEnumChecker") // The functions hold no state.
enum MatchStrategy {
    /** The tool's fingerprint, if the report has it only once. A secret with a known value is matched by that value. */
    FINGERPRINT(
            equal(ReportKeys::location, ReportKeys::fingerprint),
            result -> result.hasUniqueFingerprint()
                    && !(result.isSecret() && result.keys().hasContent()),
            (known, facts) -> known.keys().hasFingerprint(),
            LookAlikes::isOneToOne),

    CONTENT(
            equal(ReportKeys::location, ReportKeys::content),
            result -> result.keys().hasContent(),
            (known, facts) -> known.keys().hasContent()),

    /** The finding was stored by an earlier release, whose parser gave a less exact content. */
    FORMER_CONTENT(
            equal(ReportKeys::location, ReportKeys::content),
            result -> result.formerContent() != ReportKeys.NONE,
            (known, facts) -> known.keys().hasContent()),

    /** Some SBOMs name no manifest. A dependency's fingerprint is its package and version, in whatever manifest. */
    NO_MANIFEST_NOW(
            equal(ReportKeys::rule, ReportKeys::fingerprint),
            result -> result.isDependency() && !result.keys().hasFile(),
            (known, facts) -> true),

    NO_MANIFEST_BEFORE(
            equal(ReportKeys::rule, ReportKeys::fingerprint),
            ResultKeys::isDependency,
            (known, facts) -> !known.keys().hasFile() && !facts.hasFileInAnyReport(known)),

    /** Some tools name no version, so their results have no fingerprint. They match a manifest's only version. */
    NO_VERSION_NOW(
            equal(ReportKeys::location),
            result -> result.isDependency() && !result.keys().hasFingerprint(),
            (known, facts) -> true,
            LookAlikes::isOneToOne),
    NO_VERSION_BEFORE(
            equal(ReportKeys::location),
            ResultKeys::isDependency,
            (known, facts) -> !known.keys().hasFingerprint() && !facts.hasVersionInOpenReport(known),
            LookAlikes::isOneToOne),
    /** Some fingerprints hash only a line, so one in another file is a move only if the finding left its own file. */
    MOVED_FINGERPRINT(
            equal(ReportKeys::rule, ReportKeys::fingerprint),
            result -> result.hasUniqueFingerprint() && !result.isDependency(),
            (known, facts) -> known.keys().hasFingerprint() && facts.hasLeftItsFile(known),
            LookAlikes::isOneToOne),

    /** Without its code, the size of the flagged region is all that tells a result from others with its message. */
    SAME_SIZE(
            equal(ReportKeys::location, ReportKeys::fallback, ReportKeys::size),
            ResultKeys::isUnquotedCode,
            (known, facts) -> known.keys().hasExtent()),

    SAME_POSITION(
            equal(ReportKeys::location, ReportKeys::fallback, ReportKeys::size, ReportKeys::position),
            ResultKeys::isUnquotedCode,
            (known, facts) -> known.keys().hasExtent()),

    NO_CONTENT_NOW(
            equal(ReportKeys::location, ReportKeys::fallback),
            result -> !result.keys().hasContent() && !result.isSecret(),
            (known, facts) -> known.keys().hasContent() || !known.keys().hasExtent()),

    /** A masked secret's fingerprint is the name that it is assigned to. One with another name is another secret. */
    SAME_SECRET_NAME(
            equal(ReportKeys::location, ReportKeys::fallback, ReportKeys::fingerprint),
            result -> !result.keys().hasContent() && result.isSecret(),
            (known, facts) -> true),

    /** A secret that any report has identified, by its value, hash or name, cannot be taken for a different one. */
    NO_CONTENT_BEFORE(
            equal(ReportKeys::location, ReportKeys::fallback),
            result -> result.keys().hasContent(),
            (known, facts) -> !known.keys().hasContent() && !facts.isIdentifiedSecret(known));

    static final List<MatchStrategy> EXACT = List.of(FINGERPRINT, CONTENT, FORMER_CONTENT);
    static final List<MatchStrategy> NO_MANIFEST = List.of(NO_MANIFEST_NOW, NO_MANIFEST_BEFORE);
    static final List<MatchStrategy> NO_VERSION = List.of(NO_VERSION_NOW, NO_VERSION_BEFORE);
    static final List<MatchStrategy> SAME_MESSAGE = List.of(NO_CONTENT_NOW, SAME_SECRET_NAME, NO_CONTENT_BEFORE);
    static final List<MatchStrategy> EXACT_CONTENT = List.of(CONTENT, FORMER_CONTENT);
    static final List<MatchStrategy> BY_FINGERPRINT = List.of(FINGERPRINT, MOVED_FINGERPRINT);

    private final Comparator<ReportKeys> keyOrder;
    private final Predicate<ResultKeys> appliesToResult;
    private final BiPredicate<KnownReport, CandidateFacts> appliesToCandidate;
    private final Predicate<LookAlikes> isUnambiguous;

    MatchStrategy(
            Comparator<ReportKeys> keyOrder,
            Predicate<ResultKeys> appliesToResult,
            BiPredicate<KnownReport, CandidateFacts> appliesToCandidate) {
        this(keyOrder, appliesToResult, appliesToCandidate, group -> true);
    }

    MatchStrategy(
            Comparator<ReportKeys> keyOrder,
            Predicate<ResultKeys> appliesToResult,
            BiPredicate<KnownReport, CandidateFacts> appliesToCandidate,
            Predicate<LookAlikes> isUnambiguous) {
        this.keyOrder = keyOrder;
        this.appliesToResult = appliesToResult;
        this.appliesToCandidate = appliesToCandidate;
        this.isUnambiguous = isUnambiguous;
    }

    /** Returns an order in which two reports compare as equal if they have the same keys. */
    Comparator<ReportKeys> keyOrder() {
        return keyOrder;
    }

    List<ResultKeys> selectResults(Stream<ResultKeys> pending) {
        return pending.filter(appliesToResult)
                .map(result -> this == FORMER_CONTENT ? result.withFormerContent() : result)
                .toList();
    }

    Stream<KnownReport> selectCandidates(List<KnownReport> candidates, CandidateFacts facts) {
        return candidates.stream().filter(known -> appliesToCandidate.test(known, facts));
    }

    boolean mayPair(LookAlikes group) {
        return isUnambiguous.test(group);
    }

    @SafeVarargs
    private static Comparator<ReportKeys> equal(
            ToLongFunction<ReportKeys> first, ToLongFunction<ReportKeys>... others) {
        Comparator<ReportKeys> order = comparingLong(first);
        for (ToLongFunction<ReportKeys> key : others) {
            order = order.thenComparingLong(key);
        }
        return order;
    }
}
