package dev.merlon.parsers.sbom;

import dev.merlon.domain.packages.DistroPackage;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.packages.DistroPackages;
import dev.merlon.parsers.packages.Ecosystems;
import dev.merlon.parsers.packages.PackageMetadata;
import dev.merlon.parsers.packages.PackageNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/** A CycloneDX component, including the properties that Trivy, Syft and cdxgen add to it. */
record CycloneDxComponent(Json json) {
    static final String TRIVY = "aquasecurity:trivy:";

    private static final List<String> DEVELOPMENT_FLAGS =
            List.of("cdx:npm:package:development", "cdx:composer:package:isDevRequirement", "cdx:maven:package:test");
    private static final List<String> GROUPS =
            List.of("cdx:poetry:group", "cdx:pipenv:category", "cdx:maven:component_scope");

    /** Returns the values of the properties with this name, on a component or a vulnerability. */
    static List<String> properties(Json owner, String name) {
        return owner.list("properties").stream()
                .filter(property -> property.text("name").equals(name))
                .map(property -> property.textOrOwn("value").strip())
                .toList();
    }

    SbomEntry entry() {
        SbomEntry.Role role = role();
        String ecosystem = Text.firstNonBlank(property(TRIVY + "PkgType"), property("syft:package:type"));
        String file = Text.firstNonBlank(
                SbomEntry.belowScannedFolder(property("syft:location:0:path")),
                property(TRIVY + "FilePath"),
                property("SrcFile"),
                property("merlon:manifest"));
        PackageVersion version = PackageNames.of(json.text("purl"), ecosystem, name(), json.text("version"));
        return new SbomEntry(
                json.text("bom-ref").strip(),
                role,
                version,
                role.isManifest() ? json.text("name").strip() : file,
                PackageMetadata.of(distro(version), licenses(), isDevelopment()));
    }

    List<CycloneDxComponent> children() {
        return json.list("components").stream().map(CycloneDxComponent::new).toList();
    }

    /** Returns embedded vulnerabilities, which are an XML extension of versions before 1.4. */
    List<Json> vulnerabilities() {
        return json.list("vulnerabilities");
    }

    private SbomEntry.Role role() {
        boolean hasPurl = !json.text("purl").isBlank();
        if (property(TRIVY + "Class").equals("lang-pkgs") && !hasPurl) {
            return SbomEntry.Role.ofManifest(property(TRIVY + "Type"));
        }
        SbomEntry.Role fileRole = json.list("components").isEmpty() ? SbomEntry.Role.FILE : SbomEntry.Role.MANIFEST;
        return switch (json.keyword("type")) {
            case "operating-system" -> SbomEntry.Role.OPERATING_SYSTEM;
            case "file" -> hasPurl ? SbomEntry.Role.PACKAGE : fileRole;
            default -> SbomEntry.Role.PACKAGE;
        };
    }

    private DistroPackage distro(PackageVersion version) {
        if (!Ecosystems.isOperatingSystem(version.ecosystem())) {
            return DistroPackage.NONE;
        }
        String sourceName = Text.firstNonBlank(
                property(TRIVY + "SrcName"), property("syft:metadata:source"), property("syft:metadata:originPackage"));
        String trivyVersion = DistroPackages.fullVersion(
                property(TRIVY + "SrcEpoch"), property(TRIVY + "SrcVersion"), property(TRIVY + "SrcRelease"));
        DistroPackage distro = DistroPackages.of(
                version, sourceName, Text.firstNonBlank(trivyVersion, property("syft:metadata:sourceVersion")));
        boolean isFromSyftsDatabase = Set.of("dpkg-db-entry", "apk-db-entry", "DpkgMetadata", "ApkMetadata")
                .contains(property("syft:package:metadataType"));
        return isFromSyftsDatabase ? DistroPackages.orOwnSource(version, distro) : distro;
    }

    /** A tool that detects licences in the source files may give them only as evidence. */
    private List<String> licenses() {
        List<String> stated = licensesOf(json);
        return stated.isEmpty() ? licensesOf(json.get("evidence")) : stated;
    }

    /** JSON has a list of choices with one licence each. XML has one element that holds them all. */
    private static List<String> licensesOf(Json owner) {
        List<String> licenses = new ArrayList<>();
        for (Json choice : owner.list("licenses")) {
            choice.all("license").forEach(license -> licenses.add(license.firstText("id", "name", "url")));
            choice.all("expression").forEach(expression -> licenses.add(expression.text()));
        }
        return licenses;
    }

    private boolean isDevelopment() {
        return json.is("scope", "excluded")
                || DEVELOPMENT_FLAGS.stream().anyMatch(name -> property(name).equalsIgnoreCase("true"))
                || GROUPS.stream().anyMatch(name -> PackageMetadata.areDevelopmentGroups(properties(json, name)));
    }

    private String name() {
        String group = json.text("group").strip();
        String name = json.text("name").strip();
        if (group.isEmpty() || name.isEmpty()) {
            return name;
        }
        boolean isMaven = json.text("purl").startsWith("pkg:maven/") || (group.contains(".") && !group.contains("/"));
        return group + (isMaven ? ":" : "/") + name;
    }

    private String property(String name) {
        return properties(json, name).stream().findFirst().orElse("");
    }
}
