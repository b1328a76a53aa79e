package dev.merlon.parsers.snyk;

import dev.merlon.domain.packages.ContainerImage;
import dev.merlon.domain.scan.Scan;
import dev.merlon.domain.scan.ScanSubject;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.JsonCursor;
import dev.merlon.parsers.mapping.RepositoryPaths;
import dev.merlon.parsers.mapping.UnscannedFiles;
import dev.merlon.parsers.packages.PackageCollector;
import dev.merlon.parsers.packages.PackageTarget;
import dev.merlon.parsers.supplychain.Misconfigurations;
import java.util.LinkedHashMap;
import java.util.Map;

/** Groups a report's projects into scans: one for each image, and one for each product and scanned folder. */
final class SnykScans {
    /** Reads the fields of a project that hold results, and ignores all others. */
    interface ProjectResults {
        void read(String field, JsonCursor cursor);
    }

    // The names are those in Snyk's SARIF.
    private static final String OPEN_SOURCE = "snyk open source";
    private static final String CONTAINER = "snyk container";
    private static final String IAC = "snyk iac";

    private final ReadOptions options;
    private final ReportSink sink;
    private final RepositoryPaths paths;
    private final Map<Scan, SnykPackages> packageScans = new LinkedHashMap<>();
    private final Map<Scan, SnykMisconfigurations> configurationScans = new LinkedHashMap<>();
    private int failedProjects;

    SnykScans(ReadOptions options, ReportSink sink) {
        this.options = options;
        this.sink = sink;
        this.paths = new RepositoryPaths(options, sink);
    }

    /** Starts a project. Its owner is the image that contains it, or else the project itself. */
    ProjectResults open(SnykProject project, SnykProject owner) {
        if (project.hasFailed()) {
            failedProjects++;
            return (field, cursor) -> {};
        }
        if (project.isConfiguration()) {
            Scan scan = new Scan(IAC, "", "", ScanSubject.REPOSITORY, Misconfigurations.KINDS, null)
                    .withRoot(project.root(options));
            return configurationScans
                    .computeIfAbsent(scan, fresh -> new SnykMisconfigurations(scan, sink.startScan(scan), options))
                    .open(paths.findingPath(project.file()));
        }
        ContainerImage image = owner.image();
        PackageTarget target = PackageTarget.of(image, options);
        Scan scan = target.toScan(image == null ? OPEN_SOURCE : CONTAINER, "", "")
                .withRoot(image == null && target.image() == null ? project.root(options) : null);
        String manifest = paths.findingPath(
                image == null ? project.file() : project.file().asRelative());
        return packageScans
                .computeIfAbsent(scan, fresh -> new SnykPackages(target, sink.startScan(scan)))
                .open(project, manifest);
    }

    void finish() {
        if (packageScans.isEmpty() && configurationScans.isEmpty()) {
            PackageCollector.start(OPEN_SOURCE, "", options, sink).failed("Snyk could not test any project");
        }
        packageScans.forEach((scan, packages) -> {
            packages.finish(failedProjects > 0);
            new UnscannedFiles(scan, packages.results(), sink).addUnnamed("project", failedProjects);
        });
        configurationScans.forEach((scan, files) -> {
            files.finish();
            new UnscannedFiles(scan, files.results(), sink).addUnnamed("project", failedProjects);
        });
    }
}
