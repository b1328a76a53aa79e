package dev.merlon.parsers.npm;

import dev.merlon.domain.Kind;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.FileSignature;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.ReportParser;
import dev.merlon.parsers.input.Text;
import java.util.EnumSet;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Parses {@code npm audit --json}. Up to version 6, npm writes the registry's answer, with {@code advisories}. So do
 * pnpm and Yarn 2 and 3, whose clean reports look the same as npm's, so they all count as one tool. Later versions of
 * npm write {@code vulnerabilities}, by package.
 */
public final class NpmAuditParser extends ReportParser {
    private static final Set<String> HEADER_FIELDS = Set.of("metadata", "error", "runId");

    public NpmAuditParser() {
        super("npm-audit", Set.of(Kind.DEPENDENCY), CleanOutput.REPORT);
    }

    @Override
    public boolean recognises(FileSignature signature) {
        boolean isRegistryAnswer = signature.hasAll("advisories", "metadata")
                && (signature.hasAny("muted", "metadata.totalDependencies")
                        || signature.head().contains("\"findings\""));
        boolean isError = signature.hasAll("error.summary", "error.detail")
                || (signature.has("error.code") && signature.head().contains("ERR_PNPM_"));
        return signature.has("auditReportVersion") || isRegistryAnswer || isError;
    }

    @Override
    public void parse(ReportFile file, ReadOptions options, ReportSink sink) {
        Set<String> lists = new HashSet<>();
        Set<LockFile> lockFiles = EnumSet.noneOf(LockFile.class);
        Json header = file.fields((name, cursor) -> {
            if (cursor.isObject() && (name.equals("advisories") || name.equals("vulnerabilities"))) {
                lists.add(name);
                cursor.forEachField(key -> {
                    if (hasPnpmPath(cursor.fields("findings"::equals))) {
                        lockFiles.add(LockFile.PNPM);
                    }
                });
            }
            return HEADER_FIELDS.contains(name);
        });
        LockFile lockFile = lockFiles.stream().findAny().orElse(header.has("runId") ? LockFile.NPM : LockFile.UNKNOWN);

        NpmAdvisories advisories = new NpmAdvisories(id(), options, sink);
        file.forEachField((name, cursor) -> {
            if (name.equals("advisories")) {
                cursor.forEachField(number -> advisories.addWithFindings(cursor.value(), lockFile));
            } else if (name.equals("vulnerabilities")) {
                cursor.forEachField(packageName -> readPackage(packageName, cursor.value(), advisories));
            }
        });
        if (header.has("error") || lists.isEmpty()) {
            advisories.failed("the audit ended with an error, or has no list of advisories");
        }
        advisories.finish(header.get("metadata"));
    }

    private static boolean hasPnpmPath(Json advisory) {
        return advisory.list("findings").stream()
                .flatMap(finding -> finding.textsOf("paths").stream())
                .anyMatch(path -> path.startsWith(".>") || path.contains(" > "));
    }

    /** An entry of {@code via} that is only a name is a vulnerable dependency, which has an entry of its own. */
    private static void readPackage(String name, Json entry, NpmAdvisories advisories) {
        Boolean direct = entry.has("isDirect") ? entry.is("isDirect", "true") : null;
        for (Json record : entry.isObject() ? entry.list("via") : List.of(Json.ABSENT)) {
            if (!record.isScalar()) {
                String packageName = Text.firstNonBlank(record.text("name"), name);
                advisories.add(record, packageName, "", LockFile.NPM.fileName(), direct);
            }
        }
    }
}
