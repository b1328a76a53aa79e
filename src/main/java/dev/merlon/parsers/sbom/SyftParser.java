package dev.merlon.parsers.sbom;

import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.FileSignature;
import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.ReportParser;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.packages.DistroPackages;
import dev.merlon.parsers.packages.ImageNames;
import dev.merlon.parsers.packages.PackageCollector;
import dev.merlon.parsers.packages.PackageMetadata;
import dev.merlon.parsers.packages.PackageNames;
import dev.merlon.parsers.packages.PackageTarget;
import java.util.List;
import java.util.Set;

/** Parses Syft's own JSON. */
public final class SyftParser extends ReportParser {
    private static final Set<String> HEADER_FIELDS = Set.of("source", "distro", "descriptor");
    private static final Set<String> ARTIFACT_FIELDS =
            Set.of("id", "name", "version", "type", "purl", "locations", "licenses");

    public SyftParser() {
        super("syft", PackageTarget.KINDS, CleanOutput.REPORT);
    }

    @Override
    public boolean recognises(FileSignature signature) {
        return signature.has("artifacts[].foundBy") || signature.hasAll("artifacts", "artifactRelationships");
    }

    @Override
    public void parse(ReportFile file, ReadOptions options, ReportSink sink) {
        SbomIndex sbom = new SbomIndex(options, sink);
        Json header = file.fields((name, cursor) -> {
            if (name.equals("artifacts")) {
                cursor.forEachResult(() -> {
                    cursor.requireObject("an artifact of the SBOM is not an object");
                    sbom.add(entry(cursor.remainingFields(ARTIFACT_FIELDS::contains)));
                });
            }
            return HEADER_FIELDS.contains(name);
        });
        addOperatingSystem(header.get("distro"), sbom);
        describeSource(header.get("source"), sbom);

        Json descriptor = header.get("descriptor");
        String tool = Text.firstNonBlank(descriptor.text("name"), id());
        PackageCollector collector = sbom.startScan(tool, descriptor.text("version"), id(), "");
        sbom.fillInventory(collector, false);
        collector.finish();
    }

    private static SbomEntry entry(Json artifact) {
        PackageVersion version = PackageNames.of(
                artifact.text("purl"), artifact.text("type"), artifact.text("name"), artifact.text("version"));
        String file = artifact.list("locations").stream()
                .filter(location -> !location.get("annotations").is("evidence", "supporting"))
                .map(location -> SbomEntry.belowScannedFolder(location.textOrOwn("path")))
                .findFirst()
                .orElse("");
        List<String> licenses = artifact.list("licenses").stream()
                .map(license -> Text.firstNonBlank(license.text("spdxExpression"), license.textOrOwn("value")))
                .toList();
        PackageMetadata metadata = PackageMetadata.of(DistroPackages.of(version, "", ""), licenses, false);
        return new SbomEntry(artifact.text("id"), SbomEntry.Role.PACKAGE, version, file, metadata);
    }

    /** Early versions have only a name and a version, where later ones copy the fields of {@code os-release}. */
    private static void addOperatingSystem(Json distro, SbomIndex sbom) {
        PackageVersion system =
                PackageNames.of("", "", distro.firstText("id", "name"), distro.firstText("versionID", "version"));
        if (!system.name().isEmpty()) {
            sbom.add(new SbomEntry("", SbomEntry.Role.OPERATING_SYSTEM, system, "", PackageMetadata.NONE));
        }
    }

    private static void describeSource(Json source, SbomIndex sbom) {
        Json target = source.first("metadata", "target");
        if (source.is("type", "image")) {
            List<String> references = ImageNames.referencesIn(target, "tags", "repoDigests", "manifestDigest");
            sbom.setImage(Text.firstNonBlank(target.text("userInput"), source.text("name")), "", references);
        } else {
            sbom.setApplication(
                    "", Text.firstNonBlank(source.text("name"), target.textOrOwn("path")), source.text("version"));
        }
    }
}
