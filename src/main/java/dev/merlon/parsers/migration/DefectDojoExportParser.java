package dev.merlon.parsers.migration;

import dev.merlon.domain.migration.PeerFinding;
import dev.merlon.domain.packages.ContainerImage;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.FileSignature;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.ReportParser;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Parses a page of DefectDojo's {@code /api/v2/findings/}. A finding may also be a row of its CSV export, with a field
 * for each column, which is how the client sends those.
 */
public final class DefectDojoExportParser extends ReportParser {
    public DefectDojoExportParser() {
        super("defectdojo-export", Set.of(), CleanOutput.REPORT);
    }

    @Override
    public boolean recognises(FileSignature signature) {
        return signature.hasAll("results[].false_p", "results[].title", "results[].id");
    }

    @Override
    public void parse(ReportFile file, ReadOptions options, ReportSink sink) {
        ExportCollector export = new ExportCollector(DojoFinding.PEER);
        Json header = file.fields((name, cursor) -> name.equals("prefetch") || name.equals("next"));
        if (!header.text("next").isBlank()) {
            export.omissions().add("The findings on the later pages of DefectDojo's list, unless you send those too");
        }
        Json endpoints = header.get("prefetch").get("endpoints");
        // Only some of an image's findings name it, so a first pass finds the image that each test or workload has.
        Map<String, ContainerImage> imagesByTest = new HashMap<>();
        forEachFinding(file, endpoints, finding -> {
            ContainerImage image = DojoPackages.imageOf(finding);
            if (image != null) {
                imagesByTest.putIfAbsent(finding.scannedUnit(), image);
            }
        });
        DojoResults results = new DojoResults(options, sink, imagesByTest, export.omissions());
        forEachFinding(file, endpoints, finding -> read(finding, results, export));
        export.finish(sink);
    }

    private static void forEachFinding(ReportFile file, Json endpoints, Consumer<DojoFinding> action) {
        file.forEachField((name, cursor) -> {
            if (name.equals("results")) {
                cursor.forEachResult(() -> action.accept(new DojoFinding(cursor.value(), endpoints)));
            }
        });
    }

    private static void read(DojoFinding finding, DojoResults results, ExportCollector export) {
        int position = export.count();
        export.project(finding.product());
        String id = finding.id();
        if (id.isEmpty() || finding.title().isEmpty()) {
            export.omissions().add("A finding that has no id or no title", "number " + position);
            return;
        }
        if (finding.is("duplicate")) {
            export.omissions().add("A duplicate and its notes. The original finding stands for it", id);
            return;
        }
        for (DojoResults.Result result : results.of(finding)) {
            DojoTriage triage = new DojoTriage(finding, result.observation().secret() != null, export);
            export.add(new PeerFinding(
                    id + result.idSuffix(),
                    id,
                    finding.scan().of(result.subject()),
                    result.groupKey(),
                    result.observation(),
                    DojoCode.isGitLabSast(finding),
                    finding.firstSeenAt(),
                    triage.fixedAt(),
                    triage.decision(),
                    triage.comments()));
        }
    }
}
