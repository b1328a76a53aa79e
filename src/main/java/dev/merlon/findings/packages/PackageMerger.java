package dev.merlon.findings.packages;

import dev.merlon.domain.Evidence;
import dev.merlon.domain.packages.PackageDetails;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.domain.packages.Vulnerability;
import dev.merlon.domain.packages.Vulnerability.AdvisoryDetails;
import dev.merlon.domain.packages.VulnerablePackage;
import dev.merlon.infra.StoredJson;
import dev.merlon.parsers.packages.Ecosystems;
import dev.merlon.parsers.packages.PackageNames;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Merges what several tools report about one package or image. Advisories that share an id or alias become one. */
public final class PackageMerger {
    private static final Comparator<Vulnerability> WORST_FIRST =
            Comparator.comparing(Vulnerability::severity).thenComparing(Vulnerability::id);

    private PackageMerger() {}

    /**
     * Merges an image's packages from reports that are given latest first. A package of unknown ecosystem is merged
     * into a package with the same name and version whose ecosystem is known.
     */
    public static List<VulnerablePackage> mergeImage(List<List<VulnerablePackage>> reports) {
        Map<String, List<VulnerablePackage>> byVersion = new TreeMap<>();
        Map<String, String> keyByBareName = new HashMap<>();
        List<VulnerablePackage> genericLast = reports.stream()
                .flatMap(List::stream)
                .sorted(Comparator.comparing(each -> isGeneric(each.version())))
                .toList();
        for (VulnerablePackage each : genericLast) {
            PackageVersion version = each.version();
            String key = version.packageKey() + " " + version.version();
            if (reports.size() > 1) {
                String bare = PackageNames.bareName(version) + " " + PackageNames.bareVersion(version);
                if (isGeneric(version)) {
                    key = keyByBareName.getOrDefault(bare, key);
                } else {
                    keyByBareName.putIfAbsent(bare, key);
                }
            }
            byVersion.computeIfAbsent(key, absent -> new ArrayList<>()).add(each);
        }
        return byVersion.values().stream().map(PackageMerger::merge).toList();
    }

    /** Merges the reports of one dependency, and keeps the version from the latest report that names one. */
    public static VulnerablePackage mergeDependency(List<List<VulnerablePackage>> reports) {
        return merge(reports.stream().flatMap(List::stream).toList());
    }

    /** Returns the packages that each tool reported, with the full advisory texts that lists leave out. */
    public static List<List<VulnerablePackage>> fromEvidence(List<Evidence> evidenceByTool) {
        return evidenceByTool.stream()
                .map(evidence -> List.of(StoredJson.convert(
                        evidence.facts().getOrDefault(PackageDetails.EVIDENCE_FACT, List.of()),
                        VulnerablePackage[].class)))
                .toList();
    }

    /** Returns an advisory's CVE ids, or its own id if it has none. */
    public static List<String> cveIdsOf(Vulnerability vulnerability) {
        List<String> cves = vulnerability.ids().filter(PackageMerger::isCve).toList();
        return cves.isEmpty() ? List.of(vulnerability.id()) : cves;
    }

    private static boolean isCve(String id) {
        return id.startsWith("CVE-");
    }

    private static boolean isGeneric(PackageVersion version) {
        return version.ecosystem().equals(Ecosystems.GENERIC);
    }

    private static VulnerablePackage merge(List<VulnerablePackage> reports) {
        Map<String, Vulnerability> byId = new HashMap<>();
        reports.forEach(report -> report.vulnerabilities().forEach(vulnerability -> addAdvisory(vulnerability, byId)));
        List<Vulnerability> merged = byId.entrySet().stream()
                .filter(entry ->
                        entry.getKey().equalsIgnoreCase(entry.getValue().id()))
                .map(Map.Entry::getValue)
                .sorted(WORST_FIRST)
                .toList();
        Boolean direct = reports.stream()
                .map(VulnerablePackage::direct)
                .filter(Objects::nonNull)
                .reduce(Boolean::logicalOr)
                .orElse(null);
        PackageVersion version = reports.stream()
                .map(VulnerablePackage::version)
                .filter(reported -> !reported.version().isEmpty())
                .findFirst()
                .orElse(reports.get(0).version());
        return new VulnerablePackage(version, direct, merged);
    }

    /** An alias from one tool can link two advisories that another tool lists separately, so all are combined. */
    private static void addAdvisory(Vulnerability added, Map<String, Vulnerability> byId) {
        Vulnerability joined = keysOf(added)
                .map(byId::get)
                .filter(Objects::nonNull)
                .reduce(added, (later, known) -> combine(known, later));
        keysOf(joined).forEach(key -> byId.put(key, joined));
    }

    private static Stream<String> keysOf(Vulnerability vulnerability) {
        return vulnerability.ids().map(id -> id.toUpperCase(Locale.ROOT));
    }

    private static Vulnerability combine(Vulnerability first, Vulnerability second) {
        List<String> ids = Stream.concat(first.ids(), second.ids())
                .distinct()
                .sorted(Comparator.comparing((String id) -> !isCve(id)).thenComparing(Comparator.naturalOrder()))
                .toList();
        return new Vulnerability(
                ids.get(0),
                ids.subList(1, ids.size()),
                first.severity().rank() >= second.severity().rank() ? first.severity() : second.severity(),
                union(first.cwes(), second.cwes()),
                union(first.fixedVersions(), second.fixedVersions()),
                second.suppression() == null ? null : first.suppression(),
                first.account() == null || second.account() == null
                        ? null
                        : combine(first.account(), second.account()));
    }

    private static AdvisoryDetails combine(AdvisoryDetails first, AdvisoryDetails second) {
        return new AdvisoryDetails(
                first.title().isEmpty() ? second.title() : first.title(),
                first.description().isEmpty() ? second.description() : first.description(),
                first.introduced().isEmpty() ? second.introduced() : first.introduced(),
                union(first.references(), second.references()),
                highest(first.cvss(), second.cvss(), Comparator.comparingDouble(Vulnerability.Cvss::score)),
                highest(first.epss(), second.epss(), Double::compare),
                highest(first.epssPercentile(), second.epssPercentile(), Double::compare),
                highest(first.knownExploited(), second.knownExploited(), Boolean::compare));
    }

    private static <T> @Nullable T highest(@Nullable T first, @Nullable T second, Comparator<T> order) {
        return first == null || (second != null && order.compare(second, first) > 0) ? second : first;
    }

    private static List<String> union(List<String> first, List<String> second) {
        return Stream.concat(first.stream(), second.stream()).distinct().toList();
    }
}
