package dev.merlon.parsers.packages;

import dev.merlon.domain.FindingIdentity;
import dev.merlon.domain.Kind;
import dev.merlon.domain.Severity;
import dev.merlon.domain.cloud.CloudAuditSummary;
import dev.merlon.domain.packages.ContainerImage;
import dev.merlon.domain.packages.ListedPackage;
import dev.merlon.domain.packages.PackageDetails;
import dev.merlon.domain.packages.Vulnerability;
import dev.merlon.domain.packages.VulnerablePackage;
import dev.merlon.domain.scan.Coverage;
import dev.merlon.domain.scan.KnownFinding;
import dev.merlon.domain.scan.Observation;
import dev.merlon.domain.scan.Scan;
import dev.merlon.parsers.ForwardingReportSink;
import dev.merlon.parsers.ReportSink;
import java.util.List;
import java.util.Optional;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Leaves out the results and advisories below a severity. An unrated one counts as MEDIUM, as it does in a gate. The
 * tool still reported what is left out, so that does not close a known finding.
 */
public final class MinimumSeveritySink extends ForwardingReportSink {
    private final Severity minimum;

    public MinimumSeveritySink(ReportSink sink, Severity minimum) {
        super(sink);
        this.minimum = minimum;
    }

    @Override
    public Results startScan(Scan scan) {
        return new FilteredResults(super.startScan(scan));
    }

    private boolean keeps(Severity severity) {
        return (severity == Severity.UNKNOWN ? Severity.MEDIUM : severity).rank() >= minimum.rank();
    }

    private boolean isMinorPackage(KnownFinding finding) {
        List<VulnerablePackage> packages = finding.kind().hasPackages()
                ? finding.details(PackageDetails.class).packages()
                : List.of();
        return !packages.isEmpty()
                && packages.stream()
                        .flatMap(each -> each.vulnerabilities().stream())
                        .map(Vulnerability::severity)
                        .noneMatch(this::keeps);
    }

    private final class FilteredResults implements Results {
        private final Results results;
        private boolean keptLast;

        FilteredResults(Results results) {
            this.results = results;
        }

        @Override
        public void add(Observation observation, int count) {
            boolean isPackage = observation.kind().hasPackages();
            Optional<Observation> kept = isPackage
                    ? PackageObservations.withOnly(observation, advisory -> keeps(advisory.severity()))
                    : Optional.of(observation).filter(result -> keeps(result.severity()));
            keptLast = kept.isPresent();
            if (kept.isPresent()) {
                results.add(kept.get(), count);
                return;
            }
            warn("Left out a result below the minimum severity");
            // A package with only minor advisories left has lost its serious ones, so its finding may close.
            if (!isPackage) {
                results.undecided(observation.kind(), observation.identity());
            }
        }

        @Override
        public void covered(Coverage coverage) {
            results.covered(coverage.except(MinimumSeveritySink.this::isMinorPackage));
        }

        @Override
        public void severityMissing() {
            if (keptLast) {
                results.severityMissing();
            }
        }

        @Override
        public void silenced(Observation observation) {
            results.silenced(observation);
        }

        @Override
        public void skip(String cause) {
            results.skip(cause);
        }

        @Override
        public void failed(String cause) {
            results.failed(cause);
        }

        @Override
        public void unscanned(String path) {
            results.unscanned(path);
        }

        @Override
        public void unevaluated(String ruleId) {
            results.unevaluated(ruleId);
        }

        @Override
        public void undecided(Kind kind, FindingIdentity identity) {
            results.undecided(kind, identity);
        }

        @Override
        public void passed(Kind kind, FindingIdentity identity) {
            results.passed(kind, identity);
        }

        @Override
        public void finishAudit(CloudAuditSummary summary) {
            results.finishAudit(summary);
        }

        @Override
        public Consumer<ListedPackage> openInventory(@Nullable ContainerImage image) {
            return results.openInventory(image);
        }
    }
}
