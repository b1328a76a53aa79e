package dev.merlon.parsers.dependabot;

import dev.merlon.domain.Kind;
import dev.merlon.domain.scan.Coverage;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.FileSignature;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.ReportParser;
import dev.merlon.parsers.mapping.RepositoryPaths;
import dev.merlon.parsers.packages.PackageCollector;
import java.util.Set;

/** Parses Dependabot alerts: one or more pages from GitHub's REST API or from its GraphQL API. */
public final class DependabotParser extends ReportParser {
    public DependabotParser() {
        super("dependabot", Set.of(Kind.DEPENDENCY), CleanOutput.EMPTY_LIST);
    }

    @Override
    public boolean recognises(FileSignature signature) {
        // In the answer to a search, the alerts lie deeper than the signature's paths go.
        return signature.hasAny("[].security_advisory", "[][].security_advisory")
                || signature.hasAll("security_advisory", "dependency")
                || signature.has("data.repository.vulnerabilityAlerts")
                || (signature.hasAny("data", "[].data") && signature.head().contains("\"vulnerabilityAlerts\""));
    }

    @Override
    public void parse(ReportFile file, ReadOptions options, ReportSink sink) {
        PackageCollector collector = PackageCollector.start(id(), "", options, sink);
        RepositoryPaths paths = new RepositoryPaths(options, sink);
        AlertPages pages = new AlertPages(file, options.repository());
        pages.forEachAlert(alert -> {
            if (!alert.isFixed()) {
                collector.add(alert.foundPackage(paths), alert.advisory());
            }
        });
        String failure = pages.failure();
        if (failure != null) {
            collector.failed(failure);
        } else if (pages.isComplete()) {
            collector.covered(Coverage.everything(), true);
        } else {
            sink.warn("the file may lack some pages of alerts, so no finding is closed; send all pages in one file");
        }
        collector.finish();
    }
}
