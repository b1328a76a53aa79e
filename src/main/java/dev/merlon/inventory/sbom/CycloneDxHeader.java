package dev.merlon.inventory.sbom;

import dev.merlon.infra.Release;
import java.time.Instant;
import java.util.UUID;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/** The fields with which every CycloneDX document of Merlon's starts, be it an SBOM or a VEX document. */
public final class CycloneDxHeader {
    private CycloneDxHeader() {}

    /** The component is the repository or image that the document describes. */
    public static ObjectNode of(UUID serialNumber, Instant time, ObjectNode component) {
        ObjectNode header = JsonNodeFactory.instance
                .objectNode()
                .put("bomFormat", "CycloneDX")
                .put("specVersion", "1.6")
                .put("serialNumber", "urn:uuid:" + serialNumber)
                .put("version", 1);
        ObjectNode metadata = header.putObject("metadata").put("timestamp", time.toString());
        metadata.putObject("tools")
                .putArray("components")
                .addObject()
                .put("type", "application")
                .put("name", "Merlon")
                .put("version", Release.VERSION);
        metadata.set("component", component);
        return header;
    }
}
