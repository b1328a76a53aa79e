package dev.merlon.parsers.migration;

import dev.merlon.domain.PeerNames;
import dev.merlon.domain.migration.PeerDecision;
import dev.merlon.domain.migration.PeerFinding;
import dev.merlon.domain.migration.PeerScan;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.domain.scan.Observation;
import dev.merlon.domain.scan.ScanSubject;
import dev.merlon.domain.vex.Justification;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.FileSignature;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.JsonCursor;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.ReportParser;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.packages.AdvisoryBuilder;
import dev.merlon.parsers.packages.AdvisoryIds;
import dev.merlon.parsers.packages.AdvisoryObservations;
import dev.merlon.parsers.packages.FoundPackage;
import dev.merlon.parsers.packages.PackageNames;
import dev.merlon.parsers.vex.CycloneDxVexReader;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Parses Dependency-Track's findings: its Finding Packaging Format, or the array that its API lists for a project. A
 * finding's {@code analysis} may also have the fields of {@code /api/v1/analysis}, which the client adds.
 */
public final class DependencyTrackExportParser extends ReportParser {
    private static final String PEER = "Dependency-Track";
    private static final String LACKS_SUPPRESSED =
            "Suppressed findings and comments, which Dependency-Track leaves out of this file. Migrate from its API to get them";
    private static final String LACKS_COMMENTS =
            "Comments and justifications, which Dependency-Track leaves out of this file. Migrate from its API to get them";

    public DependencyTrackExportParser() {
        super("dependency-track-export", Set.of(), CleanOutput.REPORT);
    }

    @Override
    public boolean recognises(FileSignature signature) {
        return signature.hasAll("meta.application", "project.uuid", "findings[]")
                || signature.hasAll("findings[].component", "findings[].vulnerability", "findings[].analysis")
                || signature.hasAll("[].component.uuid", "[].vulnerability.vulnId", "[].analysis");
    }

    @Override
    public void parse(ReportFile file, ReadOptions options, ReportSink sink) {
        ExportCollector export = new ExportCollector(PEER);
        try (JsonCursor cursor = file.json()) {
            if (cursor.next() && cursor.isArray()) {
                cursor.forEachElement(() -> read(cursor.value(), Json.ABSENT, export));
                cursor.expectEnd();
            } else {
                readPackaged(file, export);
            }
        }
        export.finish(sink);
    }

    private static void readPackaged(ReportFile file, ExportCollector export) {
        Json header = file.fields((name, cursor) -> name.equals("project") || name.equals("meta"));
        export.project(header.get("project").text("name"));
        if (header.has("meta")) {
            export.omissions().add(LACKS_SUPPRESSED);
        }
        file.forEachField((name, cursor) -> {
            if (name.equals("findings")) {
                cursor.forEachResult(() -> read(cursor.value(), header.get("project"), export));
            }
        });
    }

    private static void read(Json finding, Json project, ExportCollector export) {
        int position = export.count();
        Json component = finding.get("component");
        Json vulnerability = finding.get("vulnerability");
        export.project(component.text("projectName"));
        PackageVersion version = packageOf(component);
        String advisory = AdvisoryIds.canonical(vulnerability.text("vulnId"));
        if (version.name().isEmpty() || advisory.isEmpty()) {
            export.omissions().add("A finding that names no component or no vulnerability", "number " + position);
            return;
        }
        String label = advisory + " in " + (version.name() + " " + version.version()).strip();
        String branch = Text.firstNonBlank(project.text("version"), component.text("projectVersion"));
        Observation observation =
                AdvisoryObservations.of(new FoundPackage(version, "", 0, null), null, advisoryOf(vulnerability));
        Json analysis = finding.get("analysis");
        if (project.equals(Json.ABSENT) && analysis.has("state") && !analysis.has("analysisState")) {
            export.omissions().add(LACKS_COMMENTS, label);
        }
        export.add(new PeerFinding(
                String.join("\n", branch.strip(), version.packageKey(), component.text("uuid"), advisory),
                label,
                new PeerScan("", PeerNames.BOM_CATEGORY, branch.strip(), ScanSubject.REPOSITORY),
                PackageFindings.groupKey(observation),
                observation,
                false,
                ExportTimes.read(finding.get("attribution"), "attributedOn", label),
                null,
                decisionOf(analysis, export, label),
                commentsOf(analysis, export, label)));
    }

    private static PackageVersion packageOf(Json component) {
        String group = component.text("group").strip();
        String name = component.text("name").strip();
        String fullName = group.isEmpty() || name.isEmpty() ? name : group + (group.startsWith("@") ? "/" : ":") + name;
        return PackageNames.of(component.text("purl"), "", fullName, component.text("version"));
    }

    private static AdvisoryBuilder advisoryOf(Json vulnerability) {
        AdvisoryBuilder advisory = new AdvisoryBuilder(vulnerability.text("vulnId"))
                .aliases(vulnerability.list("aliases").stream()
                        .flatMap(alias -> alias.fields().values().stream())
                        .map(Json::text)
                        .toList())
                .severity(vulnerability.text("severity"))
                .cvss(vulnerability.text("cvssV3BaseScore"), vulnerability.text("cvssV3Vector"), "")
                .title(vulnerability.text("title"))
                .description(vulnerability.text("description"))
                .cwes(vulnerability.get("cweId"));
        vulnerability.list("cwes").forEach(cwe -> advisory.cwes(cwe.get("cweId")));
        return advisory;
    }

    private static @Nullable PeerDecision decisionOf(Json analysis, ExportCollector export, String label) {
        String state = analysis.keyword("state");
        boolean isSuppressed = analysis.is("isSuppressed", "true");
        boolean isAccepted = Set.of("will_not_fix", "can_not_fix").contains(analysis.keyword("analysisResponse"));
        PeerDecision.Type type = switch (state) {
            case "false_positive", "not_affected" -> PeerDecision.Type.FALSE_POSITIVE;
            case "resolved" -> PeerDecision.Type.FIXED;
            case "exploitable" -> isSuppressed ? PeerDecision.Type.RISK_ACCEPTED : PeerDecision.Type.EXPLOITABLE;
            default -> !isSuppressed ? null : isAccepted ? PeerDecision.Type.RISK_ACCEPTED : PeerDecision.Type.OTHER;
        };
        if (type == null) {
            return null;
        }
        Justification justification = state.equals("not_affected")
                ? CycloneDxVexReader.justificationOf(analysis.keyword("analysisJustification"))
                : null;
        return new PeerDecision(type, export.limited(describe(analysis), label), justification, null);
    }

    /** Returns a sentence such as "Marked as not affected in Dependency-Track: Only used in tests". */
    private static String describe(Json analysis) {
        String state = analysis.keyword("state").replace("not_set", "").replace('_', ' ');
        String words = Stream.of(state, analysis.is("isSuppressed", "true") ? "suppressed" : "")
                .filter(word -> !word.isEmpty())
                .collect(Collectors.joining(" and "));
        String detail = analysis.firstText("analysisDetails", "detail").strip();
        return (words.isEmpty() ? "Noted" : "Marked as " + words) + " in " + PEER
                + (detail.isEmpty() ? "" : ": " + detail);
    }

    private static List<String> commentsOf(Json analysis, ExportCollector export, String label) {
        List<String> comments = analysis.list("analysisComments").stream()
                .filter(comment -> !comment.text("comment").isBlank())
                .map(comment -> export.comment(
                        comment.text("commenter"),
                        ExportTimes.read(comment, "timestamp", label),
                        comment.text("comment"),
                        label))
                .toList();
        // The comments record each change of the analysis. Without them, one that allowlists nothing would be lost.
        boolean isOpenAnalysis = Set.of("exploitable", "in_triage").contains(analysis.keyword("state"))
                && !analysis.is("isSuppressed", "true");
        return comments.isEmpty() && isOpenAnalysis ? List.of(export.limited(describe(analysis), label)) : comments;
    }
}
