package dev.merlon.parsers.osv;

import dev.merlon.domain.Kind;
import dev.merlon.domain.scan.Coverage;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.FileSignature;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.ReportParser;
import dev.merlon.parsers.mapping.FilePath;
import dev.merlon.parsers.mapping.RepositoryPaths;
import dev.merlon.parsers.packages.AdvisoryBuilder;
import dev.merlon.parsers.packages.FoundPackage;
import dev.merlon.parsers.packages.PackageCollector;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/** Parses govulncheck's stream of JSON messages in two passes: first the findings, then the OSV records they name. */
public final class GovulncheckParser extends ReportParser {
    public GovulncheckParser() {
        super("govulncheck", Set.of(Kind.DEPENDENCY), CleanOutput.REPORT);
    }

    @Override
    public boolean recognises(FileSignature signature) {
        return signature.hasAll("config.protocol_version", "config.scanner_name")
                || signature.hasAll("[].config.protocol_version", "[].config.scanner_name");
    }

    @Override
    public void parse(ReportFile file, ReadOptions options, ReportSink sink) {
        GovulncheckRun run = new GovulncheckRun(file);
        PackageCollector collector = PackageCollector.start(run.tool(), run.version(), options, sink);
        String manifest = new RepositoryPaths(options, sink).findingPath(FilePath.of(run.manifest()));
        Consumer<Json> report = record -> {
            for (GovulncheckRun.Finding finding : run.takeFindings(record.text("id"))) {
                OsvPackage module = new OsvPackage(finding.module(), Json.ABSENT);
                AdvisoryBuilder advisory = module.advisory(record)
                        .fixedIn(finding.fixedVersion())
                        .references(record.get("database_specific").textsOf("url"));
                run.reasonUnaffected(finding).ifPresent(advisory::suppressed);
                collector.add(new FoundPackage(module.version(), manifest, 0, null), advisory);
            }
        };
        file.forEachRecord(cursor -> cursor.fields("osv"::equals).list("osv").forEach(report));
        run.remainingIds().forEach(id -> report.accept(Json.object(Map.of("id", Json.scalar(id)))));

        if (!run.hasChecked()) {
            collector.failed("it stopped before it checked any module");
        }
        collector.covered(Coverage.everything(), true);
        collector.finish();
    }
}
