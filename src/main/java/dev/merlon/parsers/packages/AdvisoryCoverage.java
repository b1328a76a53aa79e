package dev.merlon.parsers.packages;

import dev.merlon.domain.Severity;
import dev.merlon.domain.packages.PackageDetails;
import dev.merlon.domain.packages.Vulnerability;
import dev.merlon.domain.scan.Coverage;
import dev.merlon.parsers.mapping.Severities;
import java.util.function.Predicate;

/** The coverage of a tool that was told to leave some advisories out of its report. */
public final class AdvisoryCoverage {
    private AdvisoryCoverage() {}

    /** Covers every finding but those with such an advisory, since the report would lack them even if unfixed. */
    public static Coverage except(Predicate<Vulnerability> isLeftOut) {
        return Coverage.everything()
                .except(finding -> finding.kind().hasPackages()
                        && finding.details(PackageDetails.class).packages().stream()
                                .flatMap(vulnerable -> vulnerable.vulnerabilities().stream())
                                .anyMatch(isLeftOut));
    }

    /** Whether an advisory is rated below a tool's severity threshold. Nothing is below an empty threshold. */
    public static Predicate<Vulnerability> below(String threshold) {
        int lowest = Severities.ofWord(threshold).map(Severity::rank).orElse(Integer.MIN_VALUE);
        return flaw -> flaw.severity() != Severity.UNKNOWN && flaw.severity().rank() < lowest;
    }
}
