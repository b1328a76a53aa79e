package dev.merlon.parsers.npm;

import static java.util.Objects.requireNonNull;

import dev.merlon.domain.Kind;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.FileSignature;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.ReportParser;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.TextLimits;
import java.util.HashSet;
import java.util.Set;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;

/** Parses Yarn 1's {@code yarn audit --json}, which writes JSON lines and ends with a summary. */
public final class YarnAuditParser extends ReportParser {
    private static final Set<String> LOG_TYPES = Set.of("info", "warning", "error");

    public YarnAuditParser() {
        super("yarn-audit", Set.of(Kind.DEPENDENCY), CleanOutput.REPORT);
    }

    @Override
    public boolean recognises(FileSignature signature) {
        String type = signature.text("type");
        return signature.hasAny("data.advisory.module_name", "data.totalDependencies")
                || signature.hasAny("[].data.advisory", "[].data.totalDependencies")
                || (LOG_TYPES.contains(type) && signature.has("data") && signature.hasOnly(Set.of("type", "data")));
    }

    @Override
    public void parse(ReportFile file, ReadOptions options, ReportSink sink) {
        NpmAdvisories advisories = new NpmAdvisories(id(), options, sink);
        Set<String> seen = new HashSet<>();
        AtomicReference<Json> summary = new AtomicReference<>(Json.ABSENT);
        file.forEachRecord(cursor -> {
            Json line = cursor.value();
            Json advisory = line.get("data").get("advisory");
            boolean isAdvisory = advisory.isPresent() || line.is("type", "auditadvisory");
            // Yarn repeats the whole advisory for each path that leads to the package.
            if (isAdvisory && seen.add(Text.cutWithHash(keyOf(advisory), TextLimits.LABEL))) {
                advisories.addWithFindings(advisory, LockFile.YARN);
            } else if (line.is("type", "auditsummary")) {
                summary.set(line.get("data"));
            }
        });
        Json counts = requireNonNull(summary.get());
        if (!counts.isObject()) {
            advisories.failed("the audit did not finish: it has no auditSummary");
        }
        advisories.finish(counts);
    }

    private static String keyOf(Json advisory) {
        Stream<String> versions = advisory.list("findings").stream().map(finding -> finding.text("version"));
        return advisory.text("id") + " " + advisory.text("module_name") + " " + versions.toList();
    }
}
