package dev.merlon.parsers.sbom;

import com.google.common.collect.Sets;
import dev.merlon.domain.packages.DistroPackage;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.parsers.ReportException;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.TextLimits;
import dev.merlon.parsers.packages.DependencyGraph;
import dev.merlon.parsers.packages.DistroPackages;
import dev.merlon.parsers.packages.PackageMetadata;
import dev.merlon.parsers.packages.PackageNames;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Adds an SPDX document's packages to the index, except for the root package that the document describes. */
final class SpdxPackages {
    /** How Syft, Trivy and Merlon's own export say where a package was found. */
    private static final Pattern SOURCE =
            Pattern.compile("(?:acquired package info from [^:]*+|package found in): ([^,]++)");

    private static final Pattern MANIFEST_TYPE = Pattern.compile("Type: (\\S++)");

    /** How Trivy names the source of a distribution's package. */
    private static final Pattern BUILT_FROM = Pattern.compile("built package from: (\\S++) *+(\\S*+)");

    private static final Pattern SYFTS_DATABASE = Pattern.compile("acquired package info from (DPKG|APK) DB");

    private static final Pattern LICENSE_REF = Pattern.compile("LicenseRef-[\\w.-]++");
    private static final Set<String> DEVELOPMENT_LINKS = Set.of("DEV_DEPENDENCY_OF", "TEST_DEPENDENCY_OF");

    private final SbomIndex sbom;
    private final Map<String, SbomEntry> byRef = new HashMap<>();
    private final Map<String, Container> containers = new HashMap<>();
    private final Set<String> described = new HashSet<>();
    private final Set<String> parents = new HashSet<>();
    private final Map<String, String> licenseNames = new HashMap<>();
    private final Set<String> developmentDependencies = new HashSet<>();
    private final DependencyGraph runtime = new DependencyGraph();

    /** An image's name and version as written. Its package URL cannot be used, since it omits registry and path. */
    private record Container(String name, String version) {}

    SpdxPackages(SbomIndex sbom) {
        this.sbom = sbom;
    }

    /** Returns an entry of a package's {@code externalRefs}. */
    static Json packageUrlReference(String purl) {
        return Json.object(Map.of("referenceType", Json.scalar("purl"), "referenceLocator", Json.scalar(purl)));
    }

    /** Adds a package that has the fields of SPDX 2's JSON. */
    void add(Json json) {
        if (!json.isObject()) {
            throw ReportException.malformed("a package of the SBOM is not an object");
        }
        String ref = json.text("SPDXID").strip();
        String name = json.text("name").strip();
        String version = json.text("versionInfo").strip().replaceFirst("^(?:NOASSERTION|NONE|UNKNOWN)$", "");
        String purl = json.list("externalRefs").stream()
                .filter(external -> external.keyword("referenceType").endsWith("purl"))
                .map(external -> external.text("referenceLocator"))
                .findFirst()
                .orElse("");
        SbomEntry.Role role = role(json, ref, purl);
        String file = Stream.of("sourceInfo", "comment")
                .map(field -> SOURCE.matcher(json.text(field)))
                .filter(Matcher::lookingAt)
                .map(source -> SbomEntry.belowScannedFolder(source.group(1)))
                .findFirst()
                .orElse("");
        PackageVersion identity = PackageNames.of(purl, "", name, version);
        SbomEntry entry = new SbomEntry(ref, role, identity, role.isManifest() ? name : file, metadata(json, identity));
        sbom.add(entry);
        byRef.putIfAbsent(ref, entry);
        if (json.is("primaryPackagePurpose", "container") || ref.startsWith("SPDXRef-ContainerImage-")) {
            containers.put(ref, new Container(Text.cut(name, TextLimits.NAME), Text.cut(version, TextLimits.LABEL)));
        }
    }

    /** Takes note of what a {@code LicenseRef-} id stands for. Syft's early versions give the name as the text. */
    void addExtractedLicense(Json license) {
        String id = license.text("licenseId").strip();
        Stream.of(license.text("name"), license.text("extractedText"))
                .filter(name -> PackageMetadata.isLicense(name) && name.length() <= TextLimits.LABEL)
                .findFirst()
                .ifPresent(name -> {
                    sbom.countLink(id, name);
                    licenseNames.put(id, name.strip());
                });
    }

    void markDescribed(String ref) {
        if (byRef.containsKey(ref)) {
            described.add(ref);
        }
    }

    /** Adds a relationship of one of SPDX 2's types, which reads from left to right. */
    void addRelationship(String elementId, String relationshipType, String relatedId) {
        String element = elementId.strip();
        String related = relatedId.strip();
        String type = relationshipType.strip().toUpperCase(Locale.ROOT);
        switch (type) {
            // Only a package that the document itself describes is a root, not one that another package describes.
            case "DESCRIBES" -> markDescribed(byRef.containsKey(element) ? "" : related);
            case "DESCRIBED_BY" -> markDescribed(byRef.containsKey(related) ? "" : element);
            case "DEPENDS_ON", "HAS_PREREQUISITE", "STATIC_LINK", "DYNAMIC_LINK" -> link(element, related, true);
            case "PREREQUISITE_FOR" -> link(related, element, true);
            case "CONTAINS" -> link(element, related, false);
            default -> {
                if (DEVELOPMENT_LINKS.contains(type)) {
                    linkForDevelopment(related, element);
                } else if (type.endsWith("DEPENDENCY_OF")) {
                    link(related, element, true);
                }
            }
        }
    }

    /** Picks the root. Some tools mark every package as described, so of several only those with children count. */
    void finish(String documentName) {
        if (described.size() > 1) {
            described.retainAll(parents);
        }
        sbom.entries().removeIf(entry -> described.contains(entry.ref()));
        completeMetadata();
        SbomEntry root = described.size() == 1 ? byRef.get(described.iterator().next()) : null;
        if (root == null) {
            sbom.setApplication("", documentName, "");
        } else {
            sbom.setApplication("", root.version().name(), root.version().version());
        }
        for (String ref : described) {
            Container container = containers.get(ref);
            if (container != null && described.size() == 1) {
                sbom.setImage(container.name(), container.version(), List.of());
            } else {
                sbom.addProject(ref);
            }
        }
    }

    /** CONTAINS counts only for a manifest, because a root contains direct and transitive packages alike. */
    private void link(String parent, String child, boolean isDependency) {
        SbomEntry parentEntry = byRef.get(parent);
        if (parentEntry != null && byRef.containsKey(child)) {
            parents.add(parentEntry.ref());
            if (isDependency || parentEntry.role().isManifest()) {
                sbom.addDependency(parent, child);
            }
            if (isDependency) {
                sbom.countLink(child);
                runtime.add(parent, child);
            }
        }
    }

    private void linkForDevelopment(String parent, String child) {
        if (byRef.containsKey(parent) && byRef.containsKey(child)) {
            parents.add(parent);
            sbom.addDependency(parent, child);
            developmentDependencies.add(child);
        }
    }

    /** A package is for development if only development dependencies lead to it. */
    private void completeMetadata() {
        Set<String> development =
                new HashSet<>(runtime.reachableFrom(developmentDependencies).keySet());
        if (!development.isEmpty()) {
            Set<String> others = Set.copyOf(Sets.difference(byRef.keySet(), development));
            development.removeAll(runtime.reachableFrom(others).keySet());
        }
        sbom.entries().replaceAll(entry -> {
            PackageMetadata own = entry.metadata();
            boolean isDevelopment = development.contains(entry.ref());
            if (!isDevelopment && own.licenses().stream().noneMatch(license -> license.contains("LicenseRef-"))) {
                return entry;
            }
            List<String> licenses = own.licenses().stream().map(this::withNames).toList();
            licenses.forEach(sbom::countLink);
            return entry.withMetadata(PackageMetadata.of(own.distro(), licenses, isDevelopment));
        });
    }

    /** Replaces each id of the document's own by its name, which may be a known licence in another spelling. */
    private String withNames(String expression) {
        return LICENSE_REF.matcher(expression).replaceAll(id -> {
            String name = licenseNames.getOrDefault(id.group(), id.group());
            boolean needsParentheses = name.contains(" ") && !id.group().equals(expression);
            return Matcher.quoteReplacement(needsParentheses ? "(" + name + ")" : name);
        });
    }

    /** The concluded licence is what the document's author found to apply, so it overrules the declared one. */
    private static PackageMetadata metadata(Json json, PackageVersion version) {
        Matcher source = BUILT_FROM.matcher(json.text("sourceInfo"));
        DistroPackage distro = source.lookingAt()
                ? DistroPackages.of(version, source.group(1), source.group(2))
                : DistroPackages.of(version, "", "");
        if (SYFTS_DATABASE.matcher(json.text("sourceInfo")).lookingAt()) {
            distro = DistroPackages.orOwnSource(version, distro);
        }
        String concluded = json.text("licenseConcluded");
        String license = PackageMetadata.isLicense(concluded) ? concluded : json.text("licenseDeclared");
        return PackageMetadata.of(distro, List.of(license), false);
    }

    private static SbomEntry.Role role(Json json, String ref, String purl) {
        if (ref.startsWith("SPDXRef-Application-") && purl.isEmpty()) {
            return SbomEntry.Role.ofManifest(manifestType(json));
        }
        boolean isSystem = json.keyword("primaryPackagePurpose").startsWith("operating")
                || ref.startsWith("SPDXRef-OperatingSystem-");
        return isSystem ? SbomEntry.Role.OPERATING_SYSTEM : SbomEntry.Role.PACKAGE;
    }

    /** Reads both attribution texts and annotations, because Trivy has used each for its properties. */
    private static String manifestType(Json json) {
        return Stream.concat(json.all("attributionTexts").stream(), json.all("annotations").stream())
                .map(note -> MANIFEST_TYPE.matcher(note.textOrOwn("comment")))
                .filter(Matcher::matches)
                .map(type -> type.group(1))
                .findFirst()
                .orElse("");
    }
}
