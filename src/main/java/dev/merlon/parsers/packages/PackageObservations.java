package dev.merlon.parsers.packages;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.domain.Evidence;
import dev.merlon.domain.FindingIdentity;
import dev.merlon.domain.Kind;
import dev.merlon.domain.Location;
import dev.merlon.domain.ReportedOccurrences;
import dev.merlon.domain.Severity;
import dev.merlon.domain.packages.Advisory;
import dev.merlon.domain.packages.ContainerImage;
import dev.merlon.domain.packages.PackageDetails;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.domain.packages.Vulnerability;
import dev.merlon.domain.packages.Vulnerability.AdvisoryDetails;
import dev.merlon.domain.packages.VulnerablePackage;
import dev.merlon.domain.scan.Observation;
import dev.merlon.domain.versions.Versions;
import dev.merlon.parsers.input.Text;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Builds the observation of a vulnerable package or image. */
final class PackageObservations {
    /** Evidence is stored as one value, so a finding with more advisories than this keeps only short texts. */
    private static final int MAX_FULL_DETAILS = 5_000;

    private static final int MAX_BRIEF_TEXT = 100;

    private PackageObservations() {}

    static Observation dependency(
            FoundPackage found, List<Vulnerability> vulnerabilities, @Nullable String reportFolder) {
        PackageVersion version = found.version();
        String key = version.packageKey();
        // Without a fingerprint, a result can join another tool's finding on the package in the same manifest.
        boolean isAnyVersion = version.version().isEmpty() && !found.manifest().isEmpty();
        String fingerprint = isAnyVersion ? null : String.join("\n", key, version.version());
        return toObservation(
                null,
                new FindingIdentity(key, found.manifest(), fingerprint, null, "", false),
                version.name(),
                new Location(found.manifest(), found.line(), found.line(), Versions.leadingNumber(version.version())),
                List.of(new VulnerablePackage(version, found.direct(), vulnerabilities)),
                reportFolder,
                Map.of());
    }

    static Observation container(ContainerImage image, List<VulnerablePackage> packages, ReportedOccurrences files) {
        String name = Text.firstNonBlank(ImageNames.name(image), "image");
        Map<String, Object> facts = files.total() == 0 ? Map.of() : Map.of(ReportedOccurrences.EVIDENCE_FACT, files);
        return toObservation(image, FindingIdentity.of("image", ""), name, Location.NONE, packages, null, facts);
    }

    /** Returns the observation with only the advisories that pass the test, or nothing if none does. */
    static Optional<Observation> withOnly(Observation observation, Predicate<Vulnerability> isKept) {
        Map<String, Object> facts = observation.evidence().facts();
        if (!(observation.details() instanceof PackageDetails details
                && facts.get(PackageDetails.EVIDENCE_FACT) instanceof List<?> all)) {
            return Optional.of(observation);
        }
        List<VulnerablePackage> kept = all.stream()
                .map(VulnerablePackage.class::cast)
                .map(each -> new VulnerablePackage(
                        each.version(),
                        each.direct(),
                        each.vulnerabilities().stream().filter(isKept).toList()))
                .filter(each -> !each.vulnerabilities().isEmpty())
                .toList();
        return kept.isEmpty()
                ? Optional.empty()
                : Optional.of(toObservation(
                        details.image(),
                        observation.identity(),
                        observation.ruleId(),
                        observation.location(),
                        kept,
                        details.reportFolder(),
                        facts));
    }

    private static Observation toObservation(
            @Nullable ContainerImage image,
            FindingIdentity identity,
            String ruleId,
            Location location,
            List<VulnerablePackage> packages,
            @Nullable String reportFolder,
            Map<String, Object> otherFacts) {
        List<Vulnerability> all = packages.stream()
                .flatMap(vulnerable -> vulnerable.vulnerabilities().stream())
                .toList();
        boolean isSuppressed = all.stream().allMatch(flaw -> flaw.suppression() != null);
        List<Advisory> advisories = packages.stream()
                .flatMap(vulnerable -> vulnerable.vulnerabilities().stream()
                        .filter(flaw -> isSuppressed || flaw.suppression() == null)
                        .map(flaw ->
                                advisory(flaw, image == null ? "" : "@" + PackageNames.bareName(vulnerable.version()))))
                .toList();
        List<VulnerablePackage> evidence =
                all.size() > MAX_FULL_DETAILS ? mapDetails(packages, PackageObservations::shorten) : packages;
        Map<String, Object> facts = new TreeMap<>(otherFacts);
        facts.put(PackageDetails.EVIDENCE_FACT, evidence);
        return new Observation(
                image == null ? Kind.DEPENDENCY : Kind.CONTAINER,
                identity,
                ruleId,
                advisories.stream()
                        .map(Advisory::severity)
                        .max(Comparator.comparingInt(Severity::rank))
                        .orElse(Severity.UNKNOWN),
                location,
                new PackageDetails(image, mapDetails(packages, any -> null), reportFolder),
                new Evidence("", facts),
                isSuppressed ? reason(all) : null,
                advisories,
                null);
    }

    /** In an image the suffix is {@code @package}, so that a known flaw in another package counts as new. */
    private static Advisory advisory(Vulnerability flaw, String suffix) {
        Set<String> ids = flaw.ids().map(id -> id + suffix).collect(Collectors.toCollection(TreeSet::new));
        return new Advisory(Collections.unmodifiableSet(ids), flaw.severity());
    }

    private static String reason(List<Vulnerability> suppressed) {
        return Text.firstNonBlank(suppressed.stream()
                .map(flaw -> requireNonNullElse(flaw.suppression(), ""))
                .toArray(String[]::new));
    }

    private static @Nullable AdvisoryDetails shorten(@Nullable AdvisoryDetails details) {
        return details == null
                ? null
                : new AdvisoryDetails(
                        Text.cut(details.title(), MAX_BRIEF_TEXT),
                        Text.cut(details.description(), MAX_BRIEF_TEXT),
                        details.introduced(),
                        details.references().stream().limit(1).toList(),
                        details.cvss(),
                        details.epss(),
                        details.epssPercentile(),
                        details.knownExploited());
    }

    private static List<VulnerablePackage> mapDetails(
            List<VulnerablePackage> packages, UnaryOperator<@Nullable AdvisoryDetails> change) {
        return packages.stream()
                .map(vulnerable -> new VulnerablePackage(
                        vulnerable.version(),
                        vulnerable.direct(),
                        vulnerable.vulnerabilities().stream()
                                .map(flaw -> new Vulnerability(
                                        flaw.id(),
                                        flaw.aliases(),
                                        flaw.severity(),
                                        flaw.cwes(),
                                        flaw.fixedVersions(),
                                        flaw.suppression(),
                                        change.apply(flaw.account())))
                                .toList()))
                .toList();
    }
}
