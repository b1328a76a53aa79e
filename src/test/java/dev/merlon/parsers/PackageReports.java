package dev.merlon.parsers;

import static dev.merlon.parsers.Recording.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.domain.Kind;
import dev.merlon.domain.packages.PackageDetails;
import dev.merlon.domain.packages.Vulnerability;
import dev.merlon.domain.packages.VulnerablePackage;
import dev.merlon.domain.scan.Observation;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Builds small reports of the package scanners, and inspects what was parsed from them. */
final class PackageReports {
    private PackageReports() {}

    static String trivy(String... results) {
        return "{'Results':[%s],'SchemaVersion':2,'ArtifactName':'.','ArtifactType':'filesystem'}"
                .formatted(String.join(",", results));
    }

    static String grype(String source, String... matches) {
        return "{'matches':[%s],'source':%s,'descriptor':{'name':'grype'}}"
                .formatted(String.join(",", matches), source);
    }

    /** Builds a report of one package, with its fields in the order that is hardest to stream. */
    static String osv(String ecosystem, String name, String version, String records, String groups) {
        return """
                {'results':[{'packages':[{'vulnerabilities':[%s],'groups':[%s],
                  'package':{'ecosystem':'%s','name':'%s','version':'%s'}}],
                  'source':{'path':'/github/workspace/api/manifest','type':'lockfile'}}]}
                """.formatted(records, groups, ecosystem, name, version);
    }

    static String exampleText(String name) {
        try {
            return Files.readString(Path.of("docs/examples", name));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    static Recording example(String name) {
        return read(exampleText(name));
    }

    /** Describes each package in one line: its manifest, key and version, whether it is direct, and its advisories. */
    static List<String> describe(Recording recording) {
        return recording.observations.stream()
                .flatMap(observation -> ((PackageDetails) observation.details())
                        .packages().stream()
                                .map(each -> Stream.of(
                                                observation.location().path(),
                                                each.version().packageKey() + "@"
                                                        + each.version().version(),
                                                each.direct() == null ? "" : each.direct() ? "direct" : "transitive",
                                                each.vulnerabilities().stream()
                                                        .map(PackageReports::describe)
                                                        .collect(Collectors.joining("; ")))
                                        .filter(part -> !part.isEmpty())
                                        .collect(Collectors.joining(" "))))
                .toList();
    }

    private static String describe(Vulnerability flaw) {
        return flaw.id() + " " + flaw.severity().name() + " " + flaw.fixedVersions()
                + (flaw.suppression() == null ? "" : " (" + flaw.suppression() + ")");
    }

    static ReadOptions options(String format, String subject, Kind kind) {
        return new ReadOptions(format, "acme/shop", "", "", subject, kind, 200);
    }

    static VulnerablePackage onlyPackage(Observation observation) {
        List<VulnerablePackage> packages = ((PackageDetails) observation.details()).packages();
        assertThat(packages).hasSize(1);
        return packages.get(0);
    }

    static List<Vulnerability> flaws(String report) {
        return onlyPackage(read(report).only()).vulnerabilities();
    }

    static Vulnerability.AdvisoryDetails advisoryDetails(Observation observation) {
        List<?> packages = (List<?>) observation.evidence().facts().get(PackageDetails.EVIDENCE_FACT);
        return ((VulnerablePackage) packages.get(0)).vulnerabilities().get(0).account();
    }
}
