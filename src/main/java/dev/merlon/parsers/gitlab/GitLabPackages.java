package dev.merlon.parsers.gitlab;

import dev.merlon.domain.Kind;
import dev.merlon.domain.packages.ContainerImage;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.domain.scan.Coverage;
import dev.merlon.domain.scan.Scan;
import dev.merlon.domain.scan.ScanSubject;
import dev.merlon.domain.scan.ScannedFiles;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.FilePath;
import dev.merlon.parsers.mapping.RepositoryPaths;
import dev.merlon.parsers.mapping.TextLimits;
import dev.merlon.parsers.packages.AdvisoryBuilder;
import dev.merlon.parsers.packages.Ecosystems;
import dev.merlon.parsers.packages.FoundPackage;
import dev.merlon.parsers.packages.ImageNames;
import dev.merlon.parsers.packages.ManifestFiles;
import dev.merlon.parsers.packages.PackageCollector;
import dev.merlon.parsers.packages.PackageNames;
import dev.merlon.parsers.packages.PackageTarget;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The results of dependency scanning and of container scanning. */
final class GitLabPackages implements GitLabResults {
    /** The fix is only in a sentence, such as "Upgrade to versions 1.2.3, 2.0.1 or above" or "Upgrade zlib to 1.3". */
    private static final Pattern UPGRADE = Pattern.compile("Upgrade (?:\\S++ )?(?:from \\S++ )?to (.*+)");

    private static final Pattern VERSION = Pattern.compile("(?<![^\\s,])v?\\d[\\w.:+~-]*(?<!\\.)");

    private final GitLabHeader header;
    private final ReadOptions options;
    private final ReportSink sink;
    private final RepositoryPaths paths;
    private final boolean isOfImages;
    private final Map<ScanSubject, PackageCollector> collectors = new LinkedHashMap<>();

    GitLabPackages(GitLabHeader header, ReadOptions options, ReportSink sink) {
        this.header = header;
        this.options = options;
        this.sink = sink;
        this.paths = new RepositoryPaths(options, sink);
        this.isOfImages = !header.type().equals("dependency_scanning");
    }

    @Override
    public void add(GitLabVulnerability vulnerability) {
        Json location = vulnerability.location();
        Json dependency = location.get("dependency");
        String file = location.text("file");
        // An image's report does not say whether a package is the distribution's or a language's.
        String ecosystem =
                Ecosystems.typeOf(header.packageManagers().getOrDefault(file, ""), ManifestFiles.ecosystemOf(file));
        String name = dependency.get("package").text("name");
        PackageVersion version = PackageNames.of(
                "", ecosystem, ecosystem.equals("maven") ? name.replace('/', ':') : name, dependency.text("version"));
        Boolean direct = dependency.has("direct") ? dependency.is("direct", "true") : null;
        collectorOf(vulnerability).add(new FoundPackage(version, manifest(file), 0, direct), advisory(vulnerability));
    }

    @Override
    public void finish() {
        if (collectors.isEmpty()) {
            collectorOf(new GitLabVulnerability(Json.ABSENT));
            if (isOfImages && options.subject().isBlank()) {
                sink.warn("a container report without results names no image; give it as the subject parameter");
            }
        }
        List<String> manifests =
                header.packageManagers().keySet().stream().map(this::manifest).toList();
        for (PackageCollector collector : collectors.values()) {
            Coverage coverage = Coverage.everything();
            if (!isOfImages && !manifests.isEmpty()) {
                ScannedFiles files = new ScannedFiles();
                manifests.forEach(files::add);
                coverage.onlyFiles(files);
            }
            if (header.isEvidence()) {
                collector.covered(coverage, true);
            }
            collector.finish();
        }
    }

    private String manifest(String file) {
        return paths.findingPath(FilePath.of(ManifestFiles.usualName(file)));
    }

    private PackageCollector collectorOf(GitLabVulnerability vulnerability) {
        String reference = Text.firstNonBlank(vulnerability.image(), header.firstImage());
        Json location = vulnerability.location();
        String[] system = (location.keyword("operating_system").replaceFirst("^unknown$", "") + ":").split("[: ]", 3);
        ContainerImage image = isOfImages ? ImageNames.of(List.of(reference), system[0], system[1]) : null;
        PackageTarget target = PackageTarget.of(image, options);
        return collectors.computeIfAbsent(target.subject(), subject -> {
            Scan scan = header.toScan(subject, Set.of(target.kind(), Kind.SUPPLY_CHAIN));
            return new PackageCollector(target, sink.startScan(scan));
        });
    }

    private static AdvisoryBuilder advisory(GitLabVulnerability vulnerability) {
        Json json = vulnerability.json();
        // The value of one of GitLab's own identifiers is a bare UUID, and its name has the prefix.
        List<String> ids = json.list("identifiers").stream()
                .filter(identifier -> !identifier.is("type", "cwe"))
                .map(identifier -> identifier.is("type", "gemnasium")
                        ? identifier.text("name")
                        : identifier.firstText("value", "name"))
                .toList();
        AdvisoryBuilder advisory = new AdvisoryBuilder(ids.isEmpty() ? "" : ids.get(0))
                .aliases(ids)
                .severity(json.text("severity"))
                .title(json.firstText("name", "message"))
                .description(vulnerability.description())
                .references(vulnerability.references());
        vulnerability.cwes().forEach(cwe -> advisory.cwes("CWE-" + cwe));
        json.list("cvss_vectors").forEach(score -> advisory.cvss("", score.text("vector"), ""));
        Matcher upgrade = UPGRADE.matcher(Text.cut(vulnerability.solution(), TextLimits.NAME));
        if (upgrade.lookingAt()) {
            VERSION.matcher(upgrade.group(1)).results().forEach(version -> advisory.fixedIn(version.group()));
        }
        return advisory;
    }
}
