package dev.merlon.parsers.npm;

import dev.merlon.domain.Kind;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.FileSignature;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.ReportParser;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Parses Yarn 4's {@code yarn npm audit --json}, which writes a line for each advisory and nothing else. */
public final class YarnNpmAuditParser extends ReportParser {
    public YarnNpmAuditParser() {
        super("yarn-npm-audit", Set.of(Kind.DEPENDENCY), CleanOutput.EMPTY_FILE);
    }

    @Override
    public boolean recognises(FileSignature signature) {
        return signature.hasAny("children.Tree Versions", "[].children.Tree Versions");
    }

    @Override
    public void parse(ReportFile file, ReadOptions options, ReportSink sink) {
        NpmAdvisories advisories = new NpmAdvisories(id(), options, sink);
        file.forEachRecord(cursor -> readLine(cursor.value(), advisories));
        advisories.finish(Json.ABSENT);
    }

    private static void readLine(Json line, NpmAdvisories advisories) {
        Json fields = line.get("children");
        if (fields.text("ID").endsWith("(deprecation)")) {
            return;
        }
        Json record = Json.object(Map.of(
                "id", fields.get("ID"),
                "title", fields.get("Issue"),
                "url", fields.get("URL"),
                "severity", fields.get("Severity"),
                "vulnerable_versions", fields.get("Vulnerable Versions")));
        List<String> versions = fields.textsOf("Tree Versions");
        boolean hasWorkspaceDependent =
                fields.textsOf("Dependents").stream().anyMatch(dependent -> dependent.contains("@workspace:"));
        // The dependents are those of all the versions together.
        Boolean direct = (hasWorkspaceDependent && versions.size() > 1) ? null : hasWorkspaceDependent;
        for (String version : versions.isEmpty() ? List.of("") : versions) {
            advisories.add(record, line.text("value"), version, LockFile.YARN.fileName(), direct);
        }
    }
}
