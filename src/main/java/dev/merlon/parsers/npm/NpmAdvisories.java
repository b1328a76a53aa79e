package dev.merlon.parsers.npm;

import dev.merlon.domain.Severity;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.mapping.FilePath;
import dev.merlon.parsers.mapping.RepositoryPaths;
import dev.merlon.parsers.mapping.Severities;
import dev.merlon.parsers.mapping.TextLimits;
import dev.merlon.parsers.packages.AdvisoryBuilder;
import dev.merlon.parsers.packages.AdvisoryCoverage;
import dev.merlon.parsers.packages.FoundPackage;
import dev.merlon.parsers.packages.PackageCollector;
import dev.merlon.parsers.packages.PackageNames;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Collects the advisories that an npm registry returns, in the layouts of all package managers. */
final class NpmAdvisories {
    private static final Pattern GITHUB_ID = Pattern.compile("GHSA(?:-\\w{4}){3}");
    private static final Pattern LOWER_BOUND = Pattern.compile(">=\\s*+(\\d[\\w.+-]*+)");
    private static final Pattern UPPER_BOUND = Pattern.compile("<\\s*+(\\d[\\w.+-]*+)");

    private final PackageCollector collector;
    private final RepositoryPaths paths;
    private final Set<Severity> listedSeverities = EnumSet.noneOf(Severity.class);

    NpmAdvisories(String tool, ReadOptions options, ReportSink sink) {
        this.collector = PackageCollector.start(tool, "", options, sink);
        this.paths = new RepositoryPaths(options, sink);
    }

    /** Describes an advisory that has the registry's own field names. Fields that a layout lacks are left empty. */
    static AdvisoryBuilder describe(Json record) {
        Json cvss = record.get("cvss");
        AdvisoryBuilder advisory = new AdvisoryBuilder(idOf(record))
                .aliases(record.textsOf("cves"))
                .severity(record.text("severity"))
                .title(record.text("title"))
                .description(record.text("overview"))
                .cwes(record.get("cwe"))
                .references(record.textsOf("url"));
        // An advisory without a vector has the score 0, which is no rating.
        if (!cvss.text("vectorString").isBlank()) {
            advisory.cvss(cvss.text("score"), cvss.text("vectorString"), "");
        }
        // The vulnerable range ends just below a fix, as in "<1.2.6". One that ends in "<=1.2.5" has no known fix.
        Matcher fixes = record.has("patched_versions")
                ? LOWER_BOUND.matcher(record.text("patched_versions"))
                : UPPER_BOUND.matcher(record.firstText("vulnerable_versions", "range"));
        fixes.results().limit(TextLimits.ENTRIES).forEach(fix -> advisory.fixedIn(fix.group(1)));
        return advisory;
    }

    /** Adds an advisory of one package. The version is empty if the report does not give it. */
    void add(Json record, String name, String version, String lockFile, @Nullable Boolean direct) {
        Severities.ofWord(record.text("severity")).ifPresent(listedSeverities::add);
        String manifest = paths.findingPath(FilePath.of(lockFile));
        collector.add(
                new FoundPackage(PackageNames.of("", "npm", name, version), manifest, 0, direct), describe(record));
    }

    /** Adds an advisory whose {@code findings} list the installed versions, each with the paths that lead to it. */
    void addWithFindings(Json record, LockFile lockFile) {
        // The registry sometimes repeats a version.
        Map<String, List<String>> pathsByVersion = new LinkedHashMap<>();
        List<Json> findings = record.list("findings");
        for (Json finding : findings.isEmpty() ? List.of(Json.ABSENT) : findings) {
            pathsByVersion
                    .computeIfAbsent(finding.text("version"), version -> new ArrayList<>())
                    .addAll(finding.textsOf("paths"));
        }
        pathsByVersion.forEach((version, toVersion) ->
                add(record, record.text("module_name"), version, lockFile.fileName(), lockFile.isDirect(toVersion)));
    }

    void failed(String cause) {
        collector.failed(cause);
    }

    /** Ends the scan. The summary has the numbers of dependencies and of advisories; it is absent for Yarn 4. */
    void finish(Json summary) {
        if (summary.index("totalDependencies") == 0
                || summary.get("dependencies").index("total") == 0) {
            collector.failed(PackageCollector.NO_PACKAGES);
        }
        // A severity filter removes advisories from the list, but not from the summary.
        Set<Severity> filtered = EnumSet.noneOf(Severity.class);
        Json counts = summary.get("vulnerabilities");
        for (String word : counts.fields().keySet()) {
            Severities.ofWord(word)
                    .filter(severity -> counts.index(word) > 0 && !listedSeverities.contains(severity))
                    .ifPresent(filtered::add);
        }
        collector.covered(AdvisoryCoverage.except(flaw -> filtered.contains(flaw.severity())), true);
        collector.finish();
    }

    /** The registry's own number changes whenever GitHub edits the advisory, so it is only a last resort. */
    private static String idOf(Json record) {
        Matcher github = GITHUB_ID.matcher(record.text("github_advisory_id") + " " + record.text("url"));
        if (github.find()) {
            return github.group();
        }
        String number = record.firstText("id", "source");
        return number.isEmpty() ? "" : "NPM-" + number;
    }
}
