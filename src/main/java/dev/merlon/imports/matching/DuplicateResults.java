package dev.merlon.imports.matching;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Comparator.comparing;
import static java.util.Comparator.comparingLong;

import dev.merlon.domain.Kind;
import dev.merlon.findings.reports.FindingReport;
import dev.merlon.findings.reports.ReportKeys;
import dev.merlon.imports.staging.StagedResult;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Reduces the results that are one finding, such as one secret in five files, to the single result that is stored. */
final class DuplicateResults {
    /** What can differ between duplicates, in order of importance. */
    record Preference(boolean isSuppressed, boolean isVerified, int severityRank, long committedAt, String path) {}

    private static final Comparator<Preference> PREFERRED_FIRST = comparing(Preference::isSuppressed)
            .thenComparing(preference -> !preference.isVerified())
            .thenComparingInt(preference -> -preference.severityRank())
            .thenComparingLong(Preference::committedAt)
            .thenComparing(preference -> preference.path().getBytes(UTF_8), Arrays::compareUnsigned);

    private static final Comparator<ResultKeys> BEST_DUPLICATE_FIRST = comparingLong(ResultKeys::duplicateKey)
            .thenComparing(ResultKeys::preference, Comparator.nullsFirst(PREFERRED_FIRST))
            .thenComparingLong(result -> result.keys().position())
            .thenComparingLong(result -> result.keys().digest())
            .thenComparingInt(ResultKeys::number);

    /** A dependency's fingerprint is its package and version, so it only has to be unique within its manifest. */
    private static final Comparator<ResultKeys> BY_FINGERPRINT = comparingLong(
                    (ResultKeys result) -> result.keys().fingerprint())
            .thenComparingLong(result -> result.isDependency() ? result.keys().location() : ReportKeys.NONE);

    private DuplicateResults() {}

    /**
     * For kinds that allow duplicates, only exact repeats are one finding. For the others, all results at one location
     * are, except that cloud findings also differ by content and fingerprint, secrets by their content, and masked
     * secrets also by their position.
     */
    static long keyOf(FindingReport report) {
        ReportKeys keys = report.keys();
        if (report.kind().has(Kind.Trait.ALLOWS_DUPLICATES)) {
            return keys.digest();
        }
        if (report.kind() == Kind.CLOUD) {
            return keys.location() ^ keys.content() ^ keys.fingerprint();
        }
        if (report.kind().has(Kind.Trait.LEAKED)) {
            return keys.location() ^ keys.content() ^ (report.facts().encryptedValue() == null ? keys.position() : 0);
        }
        return keys.location();
    }

    /** Exact repeats can differ only in a leak's commit time. The others get no preference, which saves memory. */
    static @Nullable Preference preferenceOf(StagedResult result) {
        FindingReport report = result.report();
        FindingReport.Facts facts = report.facts();
        return report.kind().has(Kind.Trait.ALLOWS_DUPLICATES) && !facts.isLeak()
                ? null
                : new Preference(
                        report.text().suppression() != null,
                        facts.isVerified(),
                        facts.severity().rank(),
                        result.committedAt(),
                        report.location().path());
    }

    /**
     * Removes the duplicates from the list, and marks the unique fingerprints among the results that are left. A
     * secret's duplicates are noted in the matches, because they are its other occurrences.
     */
    static void removeFrom(List<ResultKeys> results, Matches matches) {
        results.sort(BEST_DUPLICATE_FIRST);
        int kept = 0;
        for (ResultKeys result : results) {
            if (kept == 0 || results.get(kept - 1).duplicateKey() != result.duplicateKey()) {
                results.set(kept++, result);
            } else if (result.isSecret()) {
                matches.addDuplicate(results.get(kept - 1), result);
            }
        }
        results.subList(kept, results.size()).clear();

        results.sort(BY_FINGERPRINT);
        for (int i = 0; i < results.size(); i++) {
            ResultKeys result = results.get(i);
            boolean isShared = hasFingerprintAt(results, i - 1, result) || hasFingerprintAt(results, i + 1, result);
            results.set(i, result.deduplicated(result.keys().hasFingerprint() && !isShared));
        }
    }

    private static boolean hasFingerprintAt(List<ResultKeys> sorted, int index, ResultKeys result) {
        return index >= 0 && index < sorted.size() && BY_FINGERPRINT.compare(sorted.get(index), result) == 0;
    }
}
