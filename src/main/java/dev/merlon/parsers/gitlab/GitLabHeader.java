package dev.merlon.parsers.gitlab;

import dev.merlon.domain.Kind;
import dev.merlon.domain.scan.Scan;
import dev.merlon.domain.scan.ScanRevision;
import dev.merlon.domain.scan.ScanSubject;
import dev.merlon.parsers.ReportException;
import dev.merlon.parsers.input.ByteCounter;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.JsonCursor;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.CodeRule;
import dev.merlon.parsers.mapping.ReportTimes;
import dev.merlon.parsers.mapping.ScanOutcome;
import dev.merlon.parsers.mapping.TextLimits;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** The first pass over a report. Reports before version 3 have no {@code scan}, so their results tell the type. */
final class GitLabHeader {
    private static final Set<String> SCAN_FIELDS =
            Set.of("scanner", "type", "status", "messages", "end_time", "primary_identifiers", "partial_scan");
    private static final Set<String> NOTED_FIELDS = Set.of("category", "location");

    private final Map<String, String> packageManagers = new HashMap<>();
    private final ByteCounter bytes =
            new ByteCounter(32, "the report's dependency_files take more than %d MiB", ReportException::tooLarge);
    private Json scan = Json.ABSENT;
    private String typeOfResults = "";
    private String firstImage = "";
    private boolean hasResultList;

    GitLabHeader(ReportFile file) {
        file.forEachField((name, cursor) -> {
            switch (name) {
                case "scan" -> scan = cursor.fields(SCAN_FIELDS::contains);
                case "dependency_files" -> cursor.forEachElement(() -> readDependencyFile(cursor));
                case "vulnerabilities" -> {
                    hasResultList = cursor.isArray();
                    cursor.forEachResult(() -> {
                        GitLabVulnerability result = new GitLabVulnerability(cursor.fields(NOTED_FIELDS::contains));
                        typeOfResults = Text.firstNonBlank(typeOfResults, result.scanType());
                        firstImage = Text.firstNonBlank(firstImage, result.image());
                    });
                }
                default -> {}
            }
        });
    }

    /** Returns the kind of report, such as {@code sast}, or empty if nothing shows it. */
    String type() {
        return Text.firstNonBlank(scan.keyword("type"), typeOfResults);
    }

    /** Returns the first image that a result names, or empty. */
    String firstImage() {
        return firstImage;
    }

    String tool() {
        return ScanOutcome.toolName(Text.firstNonBlank(scan.get("scanner").text("id"), "gitlab"));
    }

    /** The category keeps the report from closing what the same scanner reports in its own format. */
    Scan toScan(ScanSubject subject, Set<Kind> kinds) {
        String version = Text.cut(scan.get("scanner").text("version").strip(), TextLimits.LABEL);
        ScanRevision revision = new ScanRevision("", "", ReportTimes.parseAssumingUtc(scan.text("end_time")), null);
        return new Scan(tool(), version, "gitlab-" + type(), subject, kinds, failure(), null, revision);
    }

    boolean hasWarnings() {
        return hasMessage("warn");
    }

    /** Whether only the changes of a merge request were scanned. */
    boolean isPartial() {
        return scan.get("partial_scan").isObject();
    }

    /** Whether a finding that the report lacks may be gone. */
    boolean isEvidence() {
        return !isPartial() && !type().isEmpty();
    }

    /** Returns the rules that ran. It is empty if the report does not list them. */
    List<String> rules() {
        return scan.list("primary_identifiers").stream()
                .map(identifier -> CodeRule.storedId(identifier.text("value")))
                .toList();
    }

    /** Returns the package manager of each scanned manifest. It is empty if the report does not list them. */
    Map<String, String> packageManagers() {
        return packageManagers;
    }

    private @Nullable String failure() {
        if (scan.is("status", "failure") || hasMessage("fatal")) {
            return "the report says that the scan failed";
        }
        return hasResultList ? null : "the report has no list of vulnerabilities";
    }

    private boolean hasMessage(String level) {
        return scan.list("messages").stream().anyMatch(message -> message.is("level", level));
    }

    private void readDependencyFile(JsonCursor cursor) {
        long before = cursor.bytesRead();
        Json fields = cursor.fields(name -> name.equals("path") || name.equals("package_manager"));
        bytes.add(cursor.bytesRead() - before);
        packageManagers.put(fields.text("path"), fields.text("package_manager"));
    }
}
