package dev.merlon.parsers.migration;

import dev.merlon.domain.packages.ContainerImage;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.domain.scan.Observation;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.TextLimits;
import dev.merlon.parsers.packages.AdvisoryBuilder;
import dev.merlon.parsers.packages.AdvisoryObservations;
import dev.merlon.parsers.packages.FoundPackage;
import dev.merlon.parsers.packages.ImageNames;
import dev.merlon.parsers.packages.PackageNames;
import dev.merlon.redaction.Redactor;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** Recovers a package and its advisory from the fields into which DefectDojo's parsers have put them. */
final class DojoPackages {
    private static final Pattern ADVISORY_ID = Pattern.compile(
            "(?i)\\b(?:CVE-\\d{4}-\\d++|GHSA(?:-\\w{4}){3}|(?:GO|PYSEC|RUSTSEC|MAL)-\\d{4}-\\d++|(?:SNYK|Gemnasium)-[\\w-]++)");

    /** Trivy's target for an image's own packages, as in {@code acme/shop:1.4 (debian 12.5)}. */
    private static final Pattern IMAGE_TARGET =
            Pattern.compile("(?<image>\\S++) \\((?<system>[^() ]++) ?(?<release>[^()]*+)\\)");

    /** DefectDojo's SARIF parser leaves the package in the message. These are Trivy's, Grype's and OSV-Scanner's. */
    private static final List<Pattern> PACKAGE_IN_MESSAGE = Stream.of(
                    "Package: (?<name>\\S++)\\s++Installed Version: (?<version>\\S++)",
                    "package: (?<name>[^\\s,]++), version (?<version>\\S++) was found",
                    "reports (?<name>\\S++) at version (?<version>\\S++)",
                    "Package '(?<name>@?[^'@]++)@(?<version>[^']++)' is vulnerable")
            .map(Pattern::compile)
            .toList();

    /**
     * For these scan types, {@code file_path} is a manifest. Others put a chain of dependencies there, and the parser
     * for Grype merges the findings of all manifests.
     */
    private static final Pattern WITH_MANIFESTS =
            Pattern.compile("(?i)Trivy Scan|OSV Scan|SARIF|Github Vulnerability Scan|GitLab Dependency .*|.* detailed");

    /** These put a rule's id among the vulnerability ids, and a resource into {@code component_name}. */
    private static final Pattern WITHOUT_PACKAGES =
            Pattern.compile("kubescape|nuclei|prowler|kics|checkov|security hub");

    /** The parser for npm 7 makes one finding of a package's advisories, and gives each a line of the description. */
    private static final Pattern NPM_ADVISORY = Pattern.compile("(?m)/advisories/(GHSA(?:-\\w{4}){3})$");

    /** The parser for npm 6 makes one finding of an advisory in all versions, and lists each with its paths. */
    private static final Pattern NPM_VERSION = Pattern.compile("(?m)^ ++- (\\d[\\w.+-]*+):");

    private DojoPackages() {}

    /** Returns the image that the finding names, or null. */
    static @Nullable ContainerImage imageOf(DojoFinding finding) {
        if (!finding.tool().equals("trivy")) {
            return null;
        }
        Matcher target = IMAGE_TARGET.matcher(finding.described("Target"));
        if (!target.matches()) {
            return null;
        }
        ContainerImage image =
                ImageNames.of(List.of(target.group("image")), target.group("system"), target.group("release"));
        return image.path().isEmpty() ? null : image;
    }

    /**
     * Returns an observation for each advisory and version that the finding stands for, under a name that tells them
     * apart. There are none if it is not about a package. The image is the one that its test scanned.
     */
    static Map<String, Observation> toObservations(DojoFinding finding, @Nullable ContainerImage image, String path) {
        Map<String, Observation> observations = new LinkedHashMap<>();
        PackageVersion version = packageOf(finding, finding.text("component_version"));
        if (version.name().isEmpty() || WITHOUT_PACKAGES.matcher(finding.tool()).find()) {
            return observations;
        }
        List<String> ids = advisoryIdsOf(finding);
        if (!ids.isEmpty()) {
            observations.put("", toObservation(finding, version, ids, image, path));
        }
        if (finding.scanType().equals("NPM Audit v7+ Scan")) {
            listed(NPM_ADVISORY, finding.text("description"))
                    .filter(id -> !ids.contains(id))
                    .forEach(id -> observations.put(id, toObservation(finding, version, List.of(id), image, path)));
        } else if (finding.scanType().equals("NPM Audit Scan") && !ids.isEmpty()) {
            listed(NPM_VERSION, StringUtils.substringAfterLast(finding.text("description"), "Vulnerable Paths:"))
                    .filter(other -> !other.equals(version.version()))
                    .forEach(other -> observations.put(
                            other, toObservation(finding, packageOf(finding, other), ids, image, path)));
        }
        return observations;
    }

    private static Stream<String> listed(Pattern item, String text) {
        return item.matcher(text)
                .results()
                .map(match -> match.group(1))
                .distinct()
                .limit(DojoResults.MAX_RESULTS);
    }

    private static Observation toObservation(
            DojoFinding finding,
            PackageVersion version,
            List<String> ids,
            @Nullable ContainerImage image,
            String path) {
        AdvisoryBuilder advisory = new AdvisoryBuilder(ids.get(0))
                .aliases(ids)
                .severity(finding.text("severity"))
                .cvss(finding.text("cvssv3_score"), finding.text("cvssv3"), "")
                .cwes(finding.json().get("cwe"))
                .fixedIn(
                        finding.scanType().equals("Trivy Scan")
                                ? finding.text("mitigation")
                                : finding.text("fix_version"))
                .title(Redactor.TEXT.mask(finding.title()))
                .description(Redactor.TEXT.mask(finding.text("description"), TextLimits.MESSAGE));
        String manifest =
                image == null && WITH_MANIFESTS.matcher(finding.scanType()).matches() ? path : "";
        return AdvisoryObservations.of(new FoundPackage(version, manifest, 0, null), image, advisory);
    }

    private static PackageVersion packageOf(DojoFinding finding, String version) {
        String name = finding.text("component_name");
        if (name.isEmpty() && finding.scanType().equals("SARIF")) {
            for (Pattern pattern : PACKAGE_IN_MESSAGE) {
                Matcher message = pattern.matcher(Text.cut(finding.text("description"), TextLimits.MESSAGE));
                if (message.find()) {
                    return PackageNames.of("", "", message.group("name"), message.group("version"));
                }
            }
        }
        // The parser for npm 7 gives the package's folder, and the one for Dependency-Check writes @scope:name.
        String ownName = name.replaceFirst("^.*node_modules/", "");
        return PackageNames.of(
                Text.firstNonBlank(finding.described("Package URL"), finding.text("file_path")),
                Text.firstNonBlank(
                        finding.described("Type"),
                        finding.described("Package ecosystem"),
                        StringUtils.substringBefore(finding.tool(), ' ')),
                ownName.startsWith("@") ? ownName.replace(':', '/') : ownName,
                version);
    }

    /** Several parsers leave the advisory's id out of {@code vulnerability_ids}, so other fields may have to give it. */
    private static List<String> advisoryIdsOf(DojoFinding finding) {
        List<String> ids = new ArrayList<>(finding.vulnerabilityIds());
        Stream.of("vuln_id_from_tool", "unique_id_from_tool")
                .flatMap(field -> firstIdIn(finding.text(field)).stream())
                .forEach(ids::add);
        // Dependency-Check's title ends with the advisory's name, which may be a bare number.
        if (ids.isEmpty()
                && finding.scanType().equals("Dependency Check Scan")
                && finding.title().contains(" | ")) {
            ids.add(StringUtils.substringAfter(finding.title(), " | "));
        }
        if (ids.isEmpty()) {
            firstIdIn(finding.title().replace('_', ' '))
                    .or(() -> firstIdIn(finding.text("references")))
                    .ifPresent(ids::add);
        }
        boolean hasVersion = !finding.text("component_version").isEmpty();
        if (ids.isEmpty() && hasVersion && !finding.text("vuln_id_from_tool").isEmpty()) {
            ids.add(finding.text("vuln_id_from_tool"));
        }
        return ids;
    }

    private static Optional<String> firstIdIn(String text) {
        return ADVISORY_ID.matcher(text).results().map(MatchResult::group).findFirst();
    }
}
