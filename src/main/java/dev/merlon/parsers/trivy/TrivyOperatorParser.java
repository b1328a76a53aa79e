package dev.merlon.parsers.trivy;

import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.FileSignature;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.JsonCursor;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.ReportParser;
import java.util.Set;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.stream.Stream;

/**
 * Parses Trivy Operator's reports as Kubernetes resources in JSON: one, a {@code List}, an array, a map of arrays by
 * kind, or a webhook's envelope. Kubernetes limits the size of a resource, so each is loaded whole.
 */
public final class TrivyOperatorParser extends ReportParser {
    static final String ID = "trivy-operator";

    private static final String GROUP = "aquasecurity.github.io";
    private static final String ENVELOPE = "operatorObject";

    public TrivyOperatorParser() {
        super(ID, Set.of(), CleanOutput.REPORT);
    }

    @Override
    public boolean recognises(FileSignature signature) {
        return signature.text("apiVersion").startsWith(GROUP + "/")
                || signature.has(ENVELOPE + ".apiVersion")
                || Stream.of("vulnerability", "configaudit", "exposedsecret", "rbacassessment", "clustercompliance")
                        .anyMatch(kind -> signature.has(kind + "reports." + GROUP))
                || signature.hasAll("items[].report", "items[].apiVersion")
                || signature.hasAll("[].report", "[].apiVersion")
                // Only its values tell a compliance report from any other resource.
                || (signature.hasAny("items[].status", "[].status")
                        && signature.head().contains("\"" + GROUP + "/v1alpha1\""));
    }

    /** Without any report, kubectl writes a list that does not say what it would hold. */
    @Override
    public boolean mayBeCleanScan(FileSignature signature) {
        return signature.text("kind").equals("List") && signature.isEmpty("items");
    }

    @Override
    public void parse(ReportFile file, ReadOptions options, ReportSink sink) {
        TrivyOperatorImages images = new TrivyOperatorImages(options, sink);
        forEachReport(file, report -> {
            if (report.isOfImage()) {
                images.expect(report);
            }
        });
        TrivyOperatorChecks checks = new TrivyOperatorChecks(options, sink);
        forEachReport(file, report -> {
            if (report.isOfImage()) {
                images.add(report);
            } else if (report.kind().equals("ClusterComplianceReport")) {
                checks.addCompliance(report);
            } else if (report.kind().endsWith("AuditReport") || report.kind().endsWith("AssessmentReport")) {
                checks.add(report);
            } else {
                sink.warn("A resource that holds no findings, such as an SbomReport, was left out");
            }
        });
        checks.finish(images.isEmpty());
    }

    private static void forEachReport(ReportFile file, Consumer<TrivyOperatorReport> action) {
        try (JsonCursor cursor = file.json()) {
            while (cursor.next()) {
                if (cursor.isArray()) {
                    cursor.forEachElement(() -> readValue(cursor, true, action));
                } else {
                    readValue(cursor, false, action);
                }
            }
        }
    }

    private static void readValue(JsonCursor cursor, boolean isListed, Consumer<TrivyOperatorReport> action) {
        AtomicBoolean isList = new AtomicBoolean();
        Json value = cursor.fields(name -> {
            boolean holdsReports = name.equals("items") || name.endsWith("." + GROUP);
            if (holdsReports) {
                isList.set(true);
                cursor.forEachResult(() -> action.accept(new TrivyOperatorReport(cursor.value(), true)));
            }
            return !holdsReports;
        });
        // The operator also deletes a report when it is about to scan again, so a deletion proves nothing.
        if (!isList.get() && !value.is("verb", "delete")) {
            action.accept(new TrivyOperatorReport(value.get(ENVELOPE).or(value), isListed));
        }
    }
}
