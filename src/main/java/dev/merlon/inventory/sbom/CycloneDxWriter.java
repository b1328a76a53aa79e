package dev.merlon.inventory.sbom;

import dev.merlon.domain.licenses.License;
import dev.merlon.domain.licenses.LicenseExpression;
import dev.merlon.domain.packages.DistroPackage;
import dev.merlon.domain.packages.ListedPackage;
import java.time.Instant;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JsonGenerator;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** Writes CycloneDX 1.6. */
final class CycloneDxWriter implements SbomWriter {
    private final JsonGenerator out;
    private final SbomSource source;
    private final Instant time;
    private @Nullable String openParent;

    CycloneDxWriter(JsonGenerator out, SbomSource source, Instant time) {
        this.out = out;
        this.source = source;
        this.time = time;
    }

    @Override
    public void start() {
        ObjectNode root = entry(
                SbomRepository.ROOT, source.isImage() ? "container" : "application", source.name(), source.version());
        out.writeStartObject();
        CycloneDxHeader.of(UUID.randomUUID(), time, root).forEachEntry(out::writePOJOProperty);
        out.writeArrayPropertyStart("components");
    }

    @Override
    public void component(SbomComponent component) {
        ListedPackage listed = component.listed();
        String name = listed.version().name();
        int groupEnd = listed.version().ecosystem().equals("maven") ? name.indexOf(':') : -1;
        ObjectNode entry = entry(
                component.id(),
                "library",
                name.substring(groupEnd + 1),
                listed.version().version());
        if (groupEnd >= 0) {
            entry.put("group", name.substring(0, groupEnd));
        }
        if (listed.isDevelopment()) {
            entry.put("scope", "excluded");
        }
        component
                .license()
                .ifPresent(license ->
                        addLicense(license, entry.putArray("licenses").addObject()));
        String purl = component.purl();
        if (!purl.isEmpty()) {
            entry.put("purl", purl);
        }

        ArrayNode properties = entry.arrayNode();
        addProperty(properties, "merlon:manifest", component.file());
        // CycloneDX has no field for a source package, so this uses the properties that Trivy reads.
        DistroPackage distro = listed.distro();
        if (!distro.sourceName().isEmpty()) {
            addProperty(properties, "aquasecurity:trivy:SrcName", distro.sourceName());
            addProperty(properties, "aquasecurity:trivy:SrcVersion", listed.advisoryVersion());
        }
        if (!properties.isEmpty()) {
            entry.set("properties", properties);
        }
        out.writeTree(entry);
    }

    @Override
    public void operatingSystem(String name, String version) {
        out.writeTree(entry("operating-system", "operating-system", name, version));
    }

    @Override
    public void startDependencies() {
        out.writeEndArray().writeArrayPropertyStart("dependencies");
    }

    @Override
    public void dependency(String parentId, String childId) {
        if (!parentId.equals(openParent)) {
            closeParent();
            out.writeStartObject().writeStringProperty("ref", parentId).writeArrayPropertyStart("dependsOn");
            openParent = parentId;
        }
        out.writeString(childId);
    }

    @Override
    public void finish() {
        closeParent();
        out.writeEndArray();
        // The graph has one path to each package, so a reader must not take it for complete.
        ArrayNode compositions = JsonNodeFactory.instance.arrayNode();
        compositions
                .addObject()
                .put("aggregate", "unknown")
                .putArray("dependencies")
                .add(SbomRepository.ROOT);
        out.writePOJOProperty("compositions", compositions).writeEndObject();
    }

    private void closeParent() {
        if (openParent != null) {
            out.writeEndArray().writeEndObject();
        }
    }

    private static ObjectNode entry(String ref, String type, String name, String version) {
        ObjectNode entry = JsonNodeFactory.instance
                .objectNode()
                .put("bom-ref", ref)
                .put("type", type)
                .put("name", name);
        return version.isEmpty() ? entry : entry.put("version", version);
    }

    /** A single id is written as an expression too, since the schema's own list of ids may be older than SPDX's. */
    private static void addLicense(LicenseExpression license, ObjectNode choice) {
        if (license instanceof License single
                && !single.name().isEmpty()
                && single.exception().isEmpty()) {
            choice.putObject("license").put("name", single.name());
        } else {
            choice.put("expression", license.toString());
        }
    }

    private static void addProperty(ArrayNode properties, String name, String value) {
        if (!value.isEmpty()) {
            properties.addObject().put("name", name).put("value", value);
        }
    }
}
