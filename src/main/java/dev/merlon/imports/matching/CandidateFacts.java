package dev.merlon.imports.matching;

import dev.merlon.domain.scan.KnownFinding;
import dev.merlon.findings.reports.KnownReport;
import dev.merlon.findings.reports.KnownReportRepository;
import dev.merlon.findings.state.FindingIdSet;
import dev.merlon.imports.streams.TargetStream;
import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.springframework.data.util.Lazy;

/** What strategies ask about a candidate beyond its keys. Each fact is loaded on first use, for all candidates. */
final class CandidateFacts {
    private final Lazy<FindingIdSet> withFile;
    private final Lazy<FindingIdSet> withVersion;
    private final Lazy<FindingIdSet> identifiedSecrets;
    private final Lazy<FindingIdSet> withDecision;
    private final Lazy<FindingIdSet> unscanned;

    CandidateFacts(
            KnownReportRepository reports,
            TargetStream target,
            Collection<List<KnownReport>> candidates,
            Predicate<KnownFinding> mayHaveMoved) {
        withFile = Lazy.of(() -> reports.findWithFile(idsOf(candidates)));
        withVersion = Lazy.of(() -> reports.findWithOpenFingerprint(idsOf(candidates)));
        identifiedSecrets = Lazy.of(() -> reports.findIdentifiedSecrets(idsOf(candidates)));
        withDecision = Lazy.of(() -> reports.findWithDecision(idsOf(candidates)));
        unscanned = Lazy.of(() -> {
            FindingIdSet ids = new FindingIdSet();
            List<KnownReport> all = candidates.stream().flatMap(List::stream).toList();
            reports.forEachDetail(all, target.paths(), target.context().round(), finding -> {
                if (!mayHaveMoved.test(finding)) {
                    ids.add(finding.id());
                }
            });
            return ids;
        });
    }

    static FindingIdSet idsOf(Collection<List<KnownReport>> candidates) {
        return candidates.stream()
                .flatMap(List::stream)
                .map(KnownReport::findingId)
                .collect(Collectors.toCollection(FindingIdSet::new));
    }

    boolean hasFileInAnyReport(KnownReport known) {
        return withFile.get().contains(known.findingId());
    }

    /** A dependency's report has a fingerprint if it names the version. */
    boolean hasVersionInOpenReport(KnownReport known) {
        return withVersion.get().contains(known.findingId());
    }

    boolean isIdentifiedSecret(KnownReport known) {
        return identifiedSecrets.get().contains(known.findingId());
    }

    boolean hasDecision(KnownReport known) {
        return withDecision.get().contains(known.findingId());
    }

    /** Whether the scan looked where the finding was. If it did not, the finding may still be there. */
    boolean hasLeftItsFile(KnownReport known) {
        return !unscanned.get().contains(known.findingId());
    }
}
