package dev.merlon.parsers.generic;

import dev.merlon.domain.Kind;
import dev.merlon.domain.scan.Coverage;
import dev.merlon.domain.scan.Observation;
import dev.merlon.domain.scan.Scan;
import dev.merlon.domain.scan.ScanSubject;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.RepositoryPaths;
import dev.merlon.parsers.mapping.ScanOutcome;
import dev.merlon.parsers.mapping.TextLimits;
import dev.merlon.parsers.packages.PackageCollector;
import dev.merlon.parsers.packages.PackageTarget;
import dev.merlon.parsers.web.SiteScans;
import dev.merlon.parsers.web.WebAddress;
import dev.merlon.redaction.Redactor;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sends a generic file's findings to their scans: one for the repository, and one for each site. */
final class GenericScans {
    private final Scan repositoryScan;
    private final ReadOptions options;
    private final ReportSink sink;
    private final RepositoryPaths paths;
    private final Map<String, ReportSink.Results> sites = new HashMap<>();
    private @Nullable RepositoryResults repository;

    private record RepositoryResults(ReportSink.Results results, PackageCollector packages) {}

    /** The header holds the top-level fields of a JSON file. */
    GenericScans(Json header, ReadOptions options, ReportSink sink) {
        String tool = Redactor.IDENTIFIER.mask(header.firstText("tool", "type"), TextLimits.LABEL);
        ScanOutcome outcome = new ScanOutcome();
        if (!header.text("error").isBlank()) {
            outcome.error("");
        }
        // With a category of its own, a file that names a real scanner does not close that scanner's findings.
        this.repositoryScan = outcome.toScan(
                Text.firstNonBlank(tool, GenericParser.ID),
                header.text("version"),
                tool.isBlank() ? "" : GenericParser.ID,
                ScanSubject.REPOSITORY,
                Set.of(Kind.CODE, Kind.DEPENDENCY));
        this.options = options;
        this.sink = sink;
        this.paths = new RepositoryPaths(options, sink);
    }

    void add(GenericFinding finding) {
        Kind kind = finding.kind(options.kind());
        if (kind == Kind.CODE) {
            report(finding, repository().results(), finding.asCode(repositoryScan, paths), 1);
        } else if (kind != Kind.DEPENDENCY) {
            int count = 1;
            for (String url : finding.urls()) {
                ReportSink.Results site = site(WebAddress.of(url).site());
                report(finding, site, finding.asWeb(url, kind, SiteScans.application(options)), count);
                count = 0;
            }
        } else if (finding.isFixed()) {
            repository().results().passed(kind, finding.packageIdentity(paths));
        } else {
            finding.addTo(repository().packages(), paths);
        }
    }

    /** Also starts the scans that got no finding, so that the last finding of each can close. */
    void finish() {
        if (namesWhatWasTested() || (sites.isEmpty() && repository == null)) {
            site("");
        }
        if (repository != null || !options.repository().isEmpty()) {
            repository().packages().finishPackages(null);
        }
    }

    private static void report(GenericFinding finding, ReportSink.Results results, Observation observation, int count) {
        if (finding.isFixed()) {
            results.passed(observation.kind(), observation.identity());
        } else {
            results.add(observation, count);
        }
    }

    private boolean namesWhatWasTested() {
        return !options.repository().isEmpty() || !options.subject().isBlank();
    }

    private RepositoryResults repository() {
        if (repository == null) {
            ReportSink.Results results = start(ScanSubject.REPOSITORY, repositoryScan.kinds());
            repository = new RepositoryResults(results, new PackageCollector(new PackageTarget(null), results));
        }
        return repository;
    }

    /** All sites share one scan if the sender names a repository or a subject. */
    private ReportSink.Results site(String ofFinding) {
        String site = namesWhatWasTested() ? SiteScans.requestedSite(options) : ofFinding;
        return sites.computeIfAbsent(
                Text.cutWithHash(site, TextLimits.NAME),
                name -> start(
                        new ScanSubject(ScanSubject.Type.SITE, name.isEmpty() ? null : name),
                        Set.of(Kind.PENTEST, Kind.BUG_HUNT)));
    }

    private ReportSink.Results start(ScanSubject subject, Set<Kind> kinds) {
        Scan base = repositoryScan;
        ReportSink.Results results = sink.startScan(
                new Scan(base.tool(), base.toolVersion(), base.category(), subject, kinds, base.failure()));
        Kind requested = options.kind();
        Coverage coverage = Coverage.everything().onlyKinds(requested == null ? kinds : Set.of(requested));
        results.covered(coverage.ofUnnamedList());
        return results;
    }
}
