package dev.merlon.parsers.dependencycheck;

import dev.merlon.domain.scan.Coverage;
import dev.merlon.domain.scan.Scan;
import dev.merlon.domain.scan.ScanRevision;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.FileSignature;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.ReportCursor;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.ReportParser;
import dev.merlon.parsers.input.XmlLayout;
import dev.merlon.parsers.mapping.ReportTimes;
import dev.merlon.parsers.mapping.RepositoryPaths;
import dev.merlon.parsers.packages.PackageCollector;
import dev.merlon.parsers.packages.PackageTarget;
import java.time.Instant;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import javax.xml.namespace.QName;

/** Parses the JSON and XML reports of OWASP Dependency-Check. */
public final class DependencyCheckParser extends ReportParser {
    private static final XmlLayout LAYOUT = new XmlLayout(
            "http", Set.of("dependencies", "relatedDependencies", "analysisExceptions", "references", "cwes"));
    private static final Set<String> HEADER_FIELDS = Set.of("scanInfo", "projectInfo");

    public DependencyCheckParser() {
        super("dependency-check", PackageTarget.KINDS, CleanOutput.REPORT);
    }

    @Override
    public boolean recognises(FileSignature signature) {
        QName root = signature.xmlRoot();
        return (root.getLocalPart().equals("analysis") && root.getNamespaceURI().contains("dependency-check"))
                || signature.hasAll("reportSchema", "scanInfo");
    }

    @Override
    public void parse(ReportFile file, ReadOptions options, ReportSink sink) {
        Json header;
        try (ReportCursor cursor = file.cursor(LAYOUT)) {
            cursor.enterRoot();
            header = cursor.remainingFields(HEADER_FIELDS::contains);
            cursor.expectEnd();
        }
        Json scanInfo = header.get("scanInfo");
        Instant scannedAt = ReportTimes.parse(header.get("projectInfo").text("reportDate"));
        PackageTarget target = PackageTarget.of(null, options);
        Scan scan = target.toScan(id(), scanInfo.text("engineVersion"), "")
                .withRevision(new ScanRevision("", "", scannedAt, null));
        PackageCollector collector = new PackageCollector(target, sink.startScan(scan));
        RepositoryPaths paths = new RepositoryPaths(options, sink);

        AtomicBoolean hasDependencies = new AtomicBoolean();
        try (ReportCursor cursor = file.cursor(LAYOUT)) {
            cursor.enterRoot();
            while (cursor.seek("dependencies")) {
                cursor.forEachResult(() -> {
                    hasDependencies.set(true);
                    Dependency.read(cursor).addTo(collector, paths);
                });
            }
        }
        // An analyzer that fails, such as the one that asks OSS Index, leaves its advisories out of the whole report.
        if (!scanInfo.list("analysisExceptions").isEmpty()) {
            collector.failed("one of its analyzers reported an exception");
        } else if (!hasDependencies.get()) {
            collector.failed(PackageCollector.NO_PACKAGES);
        }
        collector.covered(Coverage.everything(), true);
        collector.finish();
    }
}
