package dev.merlon.parsers.trivy;

import dev.merlon.domain.Kind;
import dev.merlon.domain.cloud.CloudAccount;
import dev.merlon.domain.cloud.CloudProvider;
import dev.merlon.domain.packages.ContainerImage;
import dev.merlon.domain.scan.Coverage;
import dev.merlon.domain.scan.KnownFinding;
import dev.merlon.domain.scan.Scan;
import dev.merlon.domain.scan.ScanRevision;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.cloud.CloudAudit;
import dev.merlon.parsers.cloud.CloudCheck;
import dev.merlon.parsers.cloud.FailedCheck;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.JsonCursor;
import dev.merlon.parsers.input.ParserMemoryBudget;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.RepositoryPaths;
import dev.merlon.parsers.mapping.TextLimits;
import dev.merlon.parsers.packages.ImageNames;
import dev.merlon.parsers.packages.PackageCollector;
import dev.merlon.parsers.packages.PackageTarget;
import dev.merlon.parsers.secrets.SecretResult;
import dev.merlon.parsers.trivy.TrivyClusterReport.ResourceTarget;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** The second pass over a Kubernetes report. Misconfigurations go to the cluster's audit, the rest to image scans. */
final class TrivyClusterResults {
    private static final String TOOL = "trivy";
    /** The limit is high because it counts all that was read of unfinished images, and little of that is kept. */
    private static final long MAX_OPEN_BYTES = 1L << 30;

    private final TrivyClusterReport cluster;
    private final ReadOptions options;
    private final ReportSink sink;
    private final CloudAudit audit;
    private final RepositoryPaths paths;
    private final Map<String, Integer> targetsLeft = new HashMap<>();
    private final Map<String, ImageScan> openScans = new HashMap<>();
    private long openBytes;

    /** An image is one finding however many workloads run it, so its scan stays open until its last target. */
    private static final class ImageScan {
        final ReportSink.Results results;
        final PackageCollector collector;
        final TrivyFindings findings;
        final Set<TrivyTarget> seen = new HashSet<>();
        long bytes;
        boolean hasPackages;

        ImageScan(Scan scan, PackageTarget target, RepositoryPaths paths, ReportSink sink) {
            results = sink.startScan(scan);
            collector = new PackageCollector(target, results);
            TrivyPackages packages = new TrivyPackages(collector, paths);
            findings = new TrivyFindings(scan, null, paths, results, packages, new TrivyConfigTargets(paths));
        }

        /** A scan for secrets alone has no package target, so it must not cover the image's vulnerabilities. */
        void finish() {
            collector.finish();
            if (hasPackages) {
                collector.covered(Coverage.everything(), true);
            } else {
                results.covered(Coverage.everything().onlyKinds(SecretResult.KINDS));
            }
        }
    }

    TrivyClusterResults(TrivyClusterReport cluster, ReadOptions options, ReportSink sink) {
        this.cluster = cluster;
        this.options = options;
        this.sink = sink;
        CloudAccount account = new CloudAccount(CloudProvider.K8S, cluster.name(), cluster.name());
        this.audit = new CloudAudit(sink, TOOL, "", "", account, options.subject(), ScanRevision.UNKNOWN);
        this.paths = new RepositoryPaths(options, sink);
    }

    void read(ReportFile file) {
        cluster.resources().forEach(audit::addResource);
        cluster.targets().stream()
                .map(ResourceTarget::image)
                .filter(Objects::nonNull)
                .forEach(image -> targetsLeft.merge(ImageNames.name(image), 1, Integer::sum));
        Iterator<ResourceTarget> targets = cluster.targets().iterator();
        TrivyClusterReport.forEachResource(file, (cursor, list) -> {
            while (cursor.seek("Results")) {
                TrivyClusterReport.forEachObject(cursor, () -> readTarget(cursor, targets.next()));
            }
        });
        if (cluster.hasErrors()) {
            sink.warn(
                    "Trivy could not scan some of the cluster's resources or images, so their findings stay as they were");
        }
        Set<String> kinds = cluster.checkedKinds();
        if (cluster.targets().isEmpty() && (cluster.resources().isEmpty() || cluster.hasErrors())) {
            audit.finishEmpty("Trivy scanned no resource of the cluster");
        } else if (kinds.isEmpty()) {
            audit.finishPartial();
        } else {
            Function<KnownFinding, String> kindOf =
                    finding -> CloudAudit.resourceOf(finding).type();
            Coverage coverage = audit.regionCoverage().only("type", kinds, kindOf);
            audit.finish(coverage.except(finding -> cluster.failedToScan(CloudAudit.resourceOf(finding))));
        }
    }

    private void readTarget(JsonCursor cursor, ResourceTarget resourceTarget) {
        ContainerImage image = resourceTarget.image();
        ImageScan scan =
                image == null ? null : openScans.computeIfAbsent(ImageNames.name(image), absent -> startScan(image));
        long before = cursor.bytesRead();
        while (cursor.next()) {
            String list = cursor.name();
            if (TrivyFindings.LISTS.contains(list)) {
                cursor.forEachResult(() -> readEntry(list, cursor.value(), resourceTarget, scan));
            }
        }
        audit.passed(resourceTarget.resource(), resourceTarget.passes());
        if (image == null || scan == null) {
            return;
        }
        // A target that another workload has already reported takes no more memory.
        long bytes = scan.seen.add(resourceTarget.target()) ? cursor.bytesRead() - before : 0;
        scan.hasPackages |= resourceTarget.listsPackages();
        scan.bytes += bytes;
        openBytes += bytes;
        if (targetsLeft.merge(ImageNames.name(image), -1, Integer::sum) == 0) {
            scan.finish();
            openScans.remove(ImageNames.name(image));
            openBytes -= scan.bytes;
        } else if (ParserMemoryBudget.exceeds(openBytes, MAX_OPEN_BYTES)) {
            throw cursor.tooLarge("the cluster's images have too many advisories; scan a few namespaces at a time");
        }
    }

    private void readEntry(String list, Json entry, ResourceTarget resourceTarget, @Nullable ImageScan scan) {
        if (list.equals("Misconfigurations")) {
            misconfiguration(entry, resourceTarget, entry.is("Status", "exception") ? "Excepted in Trivy" : null);
        } else if (list.equals(TrivyFindings.SUPPRESSED) && entry.is("Type", "misconfiguration")) {
            misconfiguration(entry.get("Finding"), resourceTarget, TrivyFindings.reason(entry));
        } else if (scan != null) {
            scan.findings.add(list, resourceTarget.target(), entry);
        }
    }

    /** The manifest lines that Trivy quotes are not kept, because they contain environment variables. */
    private void misconfiguration(Json entry, ResourceTarget resourceTarget, @Nullable String suppression) {
        String id = entry.firstText("ID", "AVDID");
        if (id.isEmpty()) {
            audit.skip("the misconfiguration has no ID");
            return;
        }
        String message = KubernetesChecks.maskContents(entry.text("Message"));
        CloudCheck check = KubernetesChecks.of(id, resourceTarget.resource(), message);
        if (!entry.is("Status", "pass")) {
            audit.failed(new FailedCheck(check, TrivyFindings.severity(entry))
                    .title(entry.text("Title"))
                    .message(message)
                    .description(entry.text("Description"))
                    .category(entry.text("Type"))
                    .ruleUrl(entry.text("PrimaryURL"))
                    .advice(entry.text("Resolution"))
                    .suppression(suppression));
        } else if (resourceTarget.passes() == 0) {
            audit.passed(check);
        }
    }

    /** Uses the cluster as the category, because it may run a different tag from the one that a pipeline scans. */
    private ImageScan startScan(ContainerImage image) {
        PackageTarget target = new PackageTarget(image);
        String name = "cluster " + CloudAccount.key(Text.firstNonBlank(cluster.name(), options.subject()));
        Scan scan =
                target.toScan(TOOL, "", Text.cutWithHash(name, TextLimits.LABEL), Kind.CREDENTIAL, Kind.SENSITIVE_DATA);
        return new ImageScan(scan, target, paths, sink);
    }
}
