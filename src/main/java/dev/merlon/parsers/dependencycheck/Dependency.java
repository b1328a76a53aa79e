package dev.merlon.parsers.dependencycheck;

import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.parsers.ReportException;
import dev.merlon.parsers.input.ByteCounter;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.ReportCursor;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.FilePath;
import dev.merlon.parsers.mapping.RepositoryPaths;
import dev.merlon.parsers.mapping.TextLimits;
import dev.merlon.parsers.packages.AdvisoryBuilder;
import dev.merlon.parsers.packages.FoundPackage;
import dev.merlon.parsers.packages.PackageCollector;
import dev.merlon.parsers.packages.PackageMetadata;
import dev.merlon.parsers.packages.PackageNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * One file or package that Dependency-Check analysed.
 *
 * @param json its fields, apart from its evidence and its vulnerabilities
 */
record Dependency(Json json, List<AdvisoryBuilder> advisories) {
    private static final Set<String> FIELDS =
            Set.of("fileName", "filePath", "packages", "identifiers", "vulnerabilityIds", "relatedDependencies");
    private static final int ADVISORY_BYTES = 8_000;

    /** A package in a lock file follows the file's path, as in {@code yarn.lock?left-pad} or {@code go.mod:a/b}. */
    private static final Pattern AFTER_LOCK_FILE = Pattern.compile("(?s)(?<=...)[?:].*+");

    private static final Pattern PACKAGE_CACHE =
            Pattern.compile("(?:^|/)(?:\\.m2|\\.gradle|\\.ivy2|\\.nuget|coursier|pkg/mod)/");
    private static final Pattern CPE = Pattern.compile("\\(?cpe:(?:2\\.3:|/)[aoh]:[^:]*+:([^:]++):([^:)]*+).*+");
    private static final Pattern MAVEN_COORDINATES = Pattern.compile("\\(?([^:]++:[^:]++):([^:)]++)\\)?");

    /** Reads the dependency at the cursor. Its vulnerabilities come one at a time, as each may list thousands of CPEs. */
    static Dependency read(ReportCursor cursor) {
        cursor.requireObject("each of the report's dependencies must be an object");
        List<AdvisoryBuilder> advisories = new ArrayList<>();
        ByteCounter bytes =
                new ByteCounter(96, "one dependency's advisories take more than %d MiB", ReportException::tooLarge);
        Consumer<String> readAdvisory = name -> {
            bytes.add(ADVISORY_BYTES);
            Json record = cursor.fields(field -> !field.equals("vulnerableSoftware"));
            AdvisoryBuilder advisory = advisory(record);
            advisories.add(name.startsWith("suppressed") ? advisory.suppressed(record.text("notes")) : advisory);
        };
        Json fields = cursor.remainingFields(name -> {
            if (name.equals("vulnerabilities") || name.equals("suppressedVulnerabilities")) {
                // JSON has a list of each. XML has one element, and the names of its children tell them apart.
                if (cursor.isArray()) {
                    cursor.forEachElement(() -> readAdvisory.accept(name));
                } else {
                    cursor.forEachField(readAdvisory);
                }
            }
            return FIELDS.contains(name);
        });
        return new Dependency(fields, advisories);
    }

    /** Related dependencies are the same library's other files. They are listed, but have no advisories of their own. */
    void addTo(PackageCollector collector, RepositoryPaths paths) {
        if (!advisories.isEmpty()) {
            FoundPackage found = locate(json, identify(), paths);
            advisories.forEach(advisory -> collector.add(found, advisory));
        }
        for (Json file : Stream.concat(Stream.of(json), json.list("relatedDependencies").stream())
                .toList()) {
            PackageVersion version = fromPackageUrl(file);
            if (!version.name().isEmpty()) {
                collector.addToInventory(locate(file, version, paths), "", PackageMetadata.NONE, List.of());
            }
        }
    }

    private static PackageVersion fromPackageUrl(Json file) {
        Json id = file.first("packages", "packageIds")
                .at(0)
                .or(file.get("identifiers").all("package").stream().findFirst().orElse(Json.ABSENT));
        return PackageNames.of(id.text("id"), "", "", "");
    }

    /** Without a package URL, this falls back to the Maven coordinates of versions before 5, a CPE or the file's name. */
    private PackageVersion identify() {
        PackageVersion version = fromPackageUrl(json);
        if (!version.name().isEmpty()) {
            return version;
        }
        Json identifiers = json.get("identifiers");
        List<String> names = Stream.of(
                        identifiers.all("identifier"),
                        identifiers.all("vulnerabilityIds"),
                        json.list("vulnerabilityIds"))
                .flatMap(List::stream)
                .map(identifier -> Text.cut(identifier.firstText("id", "name"), TextLimits.NAME))
                .toList();
        return firstMatch(names, MAVEN_COORDINATES, "maven")
                .or(() -> firstMatch(names, CPE, ""))
                .orElseGet(() -> PackageNames.of("", "", json.text("fileName"), ""));
    }

    private static Optional<PackageVersion> firstMatch(List<String> names, Pattern pattern, String ecosystem) {
        return names.stream()
                .map(pattern::matcher)
                .filter(Matcher::matches)
                .findFirst()
                .map(match -> PackageNames.of(
                        "", ecosystem, match.group(1), match.group(2).replaceFirst("^[*-]$", "")));
    }

    /** The build plugins name the library's file in the machine's package cache, which is no part of the repository. */
    private static FoundPackage locate(Json file, PackageVersion version, RepositoryPaths paths) {
        FilePath path =
                FilePath.of(AFTER_LOCK_FILE.matcher(file.text("filePath")).replaceFirst(""));
        boolean isCached = PACKAGE_CACHE.matcher(path.text()).find()
                || (version.ecosystem().equals("maven") && path.text().contains("/" + version.version() + "/"));
        return new FoundPackage(version, isCached ? "" : paths.findingPath(path), 0, null, List.of(path.text()));
    }

    private static AdvisoryBuilder advisory(Json record) {
        Json version2 = record.first("cvssv2", "cvssV2");
        Json version3 = record.first("cvssv3", "cvssV3");
        Json version4 = record.first("cvssv4", "cvssV4");
        AdvisoryBuilder advisory = new AdvisoryBuilder(record.text("name"))
                .severity(record.text("severity"))
                .cvss(version3.text("baseScore"), "", Text.firstNonBlank(version3.text("version"), "3.0"))
                .cvss(version4.text("baseScore"), version4.text("vectorString"), "4.0")
                .cvss(Text.firstNonBlank(version2.text("score"), record.text("cvssScore")), "", "2.0")
                .cwes(record.first("cwes", "cwe"))
                .description(record.text("description"))
                .references(record.list("references").stream()
                        .map(link -> link.text("url"))
                        .toList());
        return record.has("knownExploitedVulnerability") ? advisory.knownExploited() : advisory;
    }
}
