package dev.merlon.parsers.sbom;

import dev.merlon.parsers.input.Json;
import dev.merlon.parsers.input.ReportFile;
import dev.merlon.parsers.input.Text;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;

/**
 * Reads SPDX 3, whose {@code @graph} has all elements in any order. It takes three passes: the document and its
 * licences, the packages, and the relationships between them. Each is given the fields that it has in SPDX 2.
 */
final class Spdx3Reader {
    /** SPDX 2's name for each relationship that matters, read from the same end. */
    private static final Map<String, String> RELATIONSHIPS = Map.of(
            "describes", "DESCRIBES",
            "contains", "CONTAINS",
            "dependson", "DEPENDS_ON",
            "hasoptionaldependency", "DEPENDS_ON",
            "hasprovideddependency", "DEPENDS_ON",
            "hasprerequisite", "HAS_PREREQUISITE",
            "hasstaticlink", "STATIC_LINK",
            "hasdynamiclink", "DYNAMIC_LINK");

    private static final Set<String> DEVELOPMENT_SCOPES = Set.of("development", "test");

    private final SbomIndex sbom;
    private final SpdxPackages packages;
    private final Spdx3Licenses licenses;
    private final Map<String, String> toolNames = new HashMap<>();
    private final Map<String, Json> creations = new LinkedHashMap<>();
    private final Set<String> rootElements = new LinkedHashSet<>();
    private Json document = Json.ABSENT;

    Spdx3Reader(SbomIndex sbom, SpdxPackages packages) {
        this.sbom = sbom;
        this.packages = packages;
        this.licenses = new Spdx3Licenses(sbom);
    }

    SpdxHeader read(ReportFile file) {
        forEachElement(file, this::noteElement);
        forEachElement(file, element -> {
            // The AI and dataset profiles have packages of their own types.
            if (typeOf(element).endsWith("Package")) {
                packages.add(toVersion2(element));
            }
        });
        rootElements.forEach(packages::markDescribed);
        forEachElement(file, this::readRelationship);

        Json stated = document.get("creationInfo");
        Json first = creations.values().stream().findFirst().orElse(Json.ABSENT);
        Json creation = stated.isObject() ? stated : creations.getOrDefault(stated.text(), first);
        Json tool = creation.get("createdUsing").at(0);
        String toolName = toolNames.getOrDefault(idOf(tool), tool.text("name"));
        return new SpdxHeader(document.text("name"), toolName, creation.text("created"), false);
    }

    /** Returns the id of an element, or of a reference, which is either an id or the element itself. */
    static String idOf(Json element) {
        return Text.firstNonBlank(element.text(), element.firstText("spdxId", "@id"))
                .strip();
    }

    static String typeOf(Json element) {
        return element.firstText("type", "@type");
    }

    private void noteElement(Json element) {
        String id = idOf(element);
        switch (typeOf(element)) {
            case "Tool" -> {
                sbom.countLink(id, element.text("name"));
                toolNames.put(id, element.text("name").strip());
            }
            case "CreationInfo" -> {
                String tool = idOf(element.get("createdUsing").at(0));
                sbom.countLink(id, tool, element.text("created"));
                creations.put(
                        id,
                        Json.object(Map.of(
                                "createdUsing", Json.scalar(tool), "created", Json.scalar(element.text("created")))));
            }
            case "SpdxDocument", "software_Sbom", "Bom" -> {
                document = typeOf(element).equals("SpdxDocument") ? element : document.or(element);
                // A document's root is often an SBOM, whose own root is the package.
                for (Json root : element.list("rootElement")) {
                    sbom.countLink(idOf(root));
                    rootElements.add(idOf(root));
                }
            }
            default -> licenses.note(element);
        }
    }

    private Json toVersion2(Json element) {
        String purl = element.list("externalIdentifier").stream()
                .map(identifier -> identifier.text("identifier"))
                .filter(identifier -> identifier.startsWith("pkg:"))
                .findFirst()
                .orElse("");
        String id = idOf(element);
        return Json.object(Map.of(
                "SPDXID", Json.scalar(id),
                "name", element.get("name"),
                "versionInfo", element.get("software_packageVersion"),
                "externalRefs",
                        SpdxPackages.packageUrlReference(Text.firstNonBlank(element.text("software_packageUrl"), purl)),
                "sourceInfo", element.get("software_sourceInfo"),
                "comment", element.get("comment"),
                "primaryPackagePurpose", element.get("software_primaryPurpose"),
                "licenseConcluded", Json.scalar(licenses.concludedFor(id)),
                "licenseDeclared", Json.scalar(licenses.declaredFor(id))));
    }

    private void readRelationship(Json element) {
        String type = RELATIONSHIPS.get(element.keyword("relationshipType"));
        if (type == null) {
            return;
        }
        String from = idOf(element.get("from"));
        for (Json to : element.list("to")) {
            if (type.equals("DEPENDS_ON") && DEVELOPMENT_SCOPES.contains(element.keyword("scope"))) {
                packages.addRelationship(idOf(to), "DEV_DEPENDENCY_OF", from);
            } else {
                packages.addRelationship(from, type, idOf(to));
            }
        }
    }

    /** A collection's {@code element} names everything in the file, so it is never loaded. */
    private static void forEachElement(ReportFile file, Consumer<Json> action) {
        file.forEachField((name, cursor) -> {
            if (name.equals("@graph")) {
                cursor.forEachResult(() -> action.accept(cursor.fields(field -> !field.equals("element"))));
            }
        });
    }
}
