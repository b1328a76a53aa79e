package dev.merlon.parsers.trivy;

import dev.merlon.domain.Kind;
import dev.merlon.domain.Severity;
import dev.merlon.domain.cloud.CloudAccount;
import dev.merlon.domain.packages.ContainerImage;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.domain.scan.Coverage;
import dev.merlon.domain.scan.Scan;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportException;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.ByteCounter;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.CodeResult;
import dev.merlon.parsers.mapping.FilePath;
import dev.merlon.parsers.mapping.RepositoryPaths;
import dev.merlon.parsers.mapping.Severities;
import dev.merlon.parsers.mapping.TextLimits;
import dev.merlon.parsers.packages.AdvisoryBuilder;
import dev.merlon.parsers.packages.FoundPackage;
import dev.merlon.parsers.packages.ImageNames;
import dev.merlon.parsers.packages.PackageCollector;
import dev.merlon.parsers.packages.PackageNames;
import dev.merlon.parsers.packages.PackageTarget;
import dev.merlon.parsers.secrets.SecretResult;
import java.util.HashMap;
import java.util.Map;

/**
 * Turns Trivy Operator's vulnerability and secret reports into one scan for each image. An image is one finding however
 * many workloads run it, so its scan stays open until the last of the reports that {@link #expect} has counted.
 */
final class TrivyOperatorImages {
    private static final int BYTES_PER_IMAGE = 2_000;

    private final ReadOptions options;
    private final ReportSink sink;
    private final Map<Key, Integer> reportsLeft = new HashMap<>();
    private final Map<Key, ImageScan> openScans = new HashMap<>();
    private final ByteCounter openBytes = new ByteCounter(
            192,
            "the cluster's images take more than %d MiB; send a few namespaces at a time",
            ReportException::tooLarge);

    private record Key(String image, String category) {}

    private static final class ImageScan {
        final ReportSink.Results results;
        final PackageCollector packages;
        boolean hasPackageReport;

        ImageScan(PackageTarget target, ReportSink.Results results) {
            this.results = results;
            this.packages = new PackageCollector(target, results);
        }
    }

    TrivyOperatorImages(ReadOptions options, ReportSink sink) {
        this.options = options;
        this.sink = sink;
    }

    void expect(TrivyOperatorReport report) {
        if (reportsLeft.merge(keyOf(report), 1, Integer::sum) == 1) {
            openBytes.add(BYTES_PER_IMAGE);
        }
    }

    boolean isEmpty() {
        return reportsLeft.isEmpty();
    }

    void add(TrivyOperatorReport report) {
        Key key = keyOf(report);
        ImageScan scan = openScans.computeIfAbsent(key, absent -> startScan(report, key.category()));
        String list = report.listsPackages() ? "vulnerabilities" : "secrets";
        if (!report.body().has(list) && !report.body().has("summary")) {
            scan.results.failed("a report has no results");
        }
        long before = scan.packages.heldBytes();
        for (Json entry : report.body().list(list)) {
            if (report.listsPackages()) {
                addVulnerability(entry, report.body().get("os"), scan.packages);
            } else {
                addSecret(entry, scan.results);
            }
        }
        openBytes.add(scan.packages.heldBytes() - before);
        scan.hasPackageReport |= report.listsPackages();
        if (reportsLeft.merge(key, -1, Integer::sum) == 0) {
            scan.packages.finish();
            if (scan.hasPackageReport) {
                scan.packages.covered(Coverage.everything(), true);
            }
            openScans.remove(key);
            openBytes.add(-scan.packages.heldBytes());
        }
    }

    /** A report on its own has a stream for its workload, because another workload may run another tag of the image. */
    private Key keyOf(TrivyOperatorReport report) {
        String category = ("cluster " + CloudAccount.key(options.subject())).strip();
        if (!report.isListed()) {
            category += " " + report.workload().reference() + "/" + report.label("container.name")
                    + (report.listsPackages() ? "" : " secrets");
        }
        return new Key(ImageNames.name(imageOf(report)), Text.cutWithHash(category, TextLimits.LABEL));
    }

    private static ContainerImage imageOf(TrivyOperatorReport report) {
        return TrivyClusterReport.withFallbackName(report.image(), report.workload());
    }

    private ImageScan startScan(TrivyOperatorReport report, String category) {
        PackageTarget target = new PackageTarget(imageOf(report));
        String version = report.body().get("scanner").text("version");
        Scan scan = target.toScan(TrivyOperatorParser.ID, version, category, Kind.CREDENTIAL, Kind.SENSITIVE_DATA);
        return new ImageScan(target, sink.startScan(scan));
    }

    private static void addVulnerability(Json entry, Json system, PackageCollector packages) {
        AdvisoryBuilder advisory = new AdvisoryBuilder(entry.text("vulnerabilityID"))
                .severity(entry.text("severity"))
                .cvss(entry.text("score"), "", "")
                .fixedIn(entry.text("fixedVersion"))
                .title(entry.text("title"))
                .description(entry.text("description"))
                .references(entry.textsOf("primaryLink", "links"));
        boolean isOfSystem = entry.is("class", "os-pkgs");
        PackageVersion version = PackageNames.of(
                entry.text("packagePURL"),
                Text.firstNonBlank(entry.text("packageType"), isOfSystem ? system.text("family") : ""),
                entry.text("resource"),
                entry.text("installedVersion"));
        packages.add(new FoundPackage(version, "", 0, null, entry.textsOf("packagePath")), advisory);
    }

    private void addSecret(Json entry, ReportSink.Results results) {
        if (entry.text("ruleID").isBlank()) {
            results.skip("the secret has no ruleID");
            return;
        }
        String path = new RepositoryPaths(options, sink)
                .evidencePath(FilePath.of(entry.text("target")).asRelative());
        results.add(new SecretResult(entry.text("ruleID"), CodeResult.location(path, 0, 0, 0))
                .description(entry.text("title"))
                .match(entry.text("match"))
                .tags(entry.textsOf("category"))
                .severity(Severities.ofWord(entry.text("severity")).orElse(Severity.UNKNOWN))
                .toObservation(null));
    }
}
