package dev.merlon.parsers.sbom;

import static java.util.Map.entry;

import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.Text;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.Strings;

/** Reads SPDX 2 as tag-value text, and gives its packages and relationships the fields that they have in JSON. */
final class SpdxTagValueReader {
    /** The tags that start a section. The tags after one belong to it, until the next. */
    private static final Set<String> SECTIONS = Set.of("PackageName", "FileName", "SnippetSPDXID", "LicenseID");

    private static final Map<String, String> JSON_NAMES = Map.ofEntries(
            entry("SPDXID", "SPDXID"),
            entry("PackageName", "name"),
            entry("PackageVersion", "versionInfo"),
            entry("PackageSourceInfo", "sourceInfo"),
            entry("PackageComment", "comment"),
            entry("PackageLicenseConcluded", "licenseConcluded"),
            entry("PackageLicenseDeclared", "licenseDeclared"),
            entry("PrimaryPackagePurpose", "primaryPackagePurpose"),
            entry("LicenseID", "licenseId"),
            entry("LicenseName", "name"),
            entry("ExtractedText", "extractedText"));

    private final SpdxPackages packages;
    private final Map<String, Json> section = new HashMap<>();
    private String sectionTag = "";
    private String version = "";
    private String name = "";
    private String created = "";
    private String tool = "";
    private int packageCount;
    private boolean hasDescribes;

    private SpdxTagValueReader(SpdxPackages packages) {
        this.packages = packages;
    }

    static SpdxHeader read(ReportFile file, SpdxPackages packages) {
        SpdxTagValueReader reader = new SpdxTagValueReader(packages);
        TagValueLines.forEach(file, reader::readField);
        reader.endSection();
        SpdxHeader.requireVersion2(reader.version);
        TagValueLines.forEach(file, reader::readRelationship);
        // The text has no closing mark. But tools write relationships last, and several packages require this one.
        boolean mayBeCutShort = reader.packageCount > 1 && !reader.hasDescribes;
        return new SpdxHeader(reader.name, reader.tool, reader.created, mayBeCutShort);
    }

    private void readField(String tag, String value) {
        if (SECTIONS.contains(tag)) {
            endSection();
            sectionTag = tag;
        }
        switch (tag) {
            case "SPDXVersion" -> version = value;
            case "DocumentName" -> name = value;
            case "Created" -> created = value;
            case "Creator" -> tool = Text.firstNonBlank(tool, SpdxHeader.toolOf(value));
            case "ExternalRef" -> readExternalRef(StringUtils.split(value));
            case "PackageAttributionText" -> {
                if (value.startsWith("Type: ")) {
                    section.put("attributionTexts", Json.scalar(value));
                }
            }
            default -> {
                if (JSON_NAMES.containsKey(tag)) {
                    section.putIfAbsent(JSON_NAMES.get(tag), Json.scalar(value));
                }
            }
        }
    }

    /** The words are a category, a type and a locator. */
    private void readExternalRef(String[] words) {
        if (words.length == 3 && words[1].equalsIgnoreCase("purl")) {
            section.putIfAbsent("externalRefs", SpdxPackages.packageUrlReference(words[2]));
        }
    }

    private void endSection() {
        if (sectionTag.equals("PackageName")) {
            packageCount++;
            packages.add(Json.object(section));
        } else if (sectionTag.equals("LicenseID")) {
            packages.addExtractedLicense(Json.object(section));
        }
        section.clear();
    }

    private void readRelationship(String tag, String value) {
        String[] words = tag.equals("Relationship") ? StringUtils.split(value) : new String[0];
        if (words.length == 3) {
            hasDescribes |= Strings.CI.startsWith(words[1], "DESCRIBE");
            packages.addRelationship(words[0], words[1], words[2]);
        }
    }
}
