package dev.merlon.findings.vex;

import dev.merlon.domain.vex.ExportedProductIds;
import dev.merlon.domain.vex.Justification;
import dev.merlon.domain.vex.VexStatus;
import dev.merlon.inventory.ExportSubject;
import dev.merlon.inventory.sbom.CycloneDxHeader;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/** Writes CycloneDX 1.6. It lists no components, which would make it an SBOM, and names packages by their URLs. */
final class CycloneDxVexWriter {
    private CycloneDxVexWriter() {}

    static ObjectNode write(VexDocument document) {
        ExportSubject subject = document.subject();
        String productRef = subject.isImage()
                ? ExportedProductIds.ofImage(subject.name())
                : ExportedProductIds.ofRepository(subject.name());
        ObjectNode product = JsonMapper.shared()
                .createObjectNode()
                .put("bom-ref", productRef)
                .put("type", subject.isImage() ? "container" : "application")
                .put("name", subject.name());
        if (subject.isImage()) {
            product.put("purl", ProductUrls.ofImage(subject.name()));
        }
        ObjectNode root = CycloneDxHeader.of(document.id(), document.time(), product);
        root.withObjectProperty("metadata").putArray("authors").addObject().put("name", document.author());
        ArrayNode vulnerabilities = root.putArray("vulnerabilities");
        document.statements().forEach(statement -> write(statement, productRef, vulnerabilities.addObject()));
        return root;
    }

    private static void write(ExportedStatement statement, String productRef, ObjectNode node) {
        node.put("id", statement.advisory());
        for (String alias : statement.aliases()) {
            // The schema requires a source. The id's prefix names its database.
            node.withArrayProperty("references")
                    .addObject()
                    .put("id", alias)
                    .putObject("source")
                    .put("name", alias.split("-", 2)[0]);
        }
        ObjectNode analysis = node.putObject("analysis").put("state", stateOf(statement.status()));
        if (statement.justification() != null) {
            analysis.put("justification", nearestTo(statement.justification()));
        }
        if (statement.isRiskAccepted()) {
            analysis.putArray("response").add("will_not_fix");
        }
        if (!statement.text().isEmpty()) {
            analysis.put("detail", statement.text());
        }
        node.putArray("affects").addObject().put("ref", statement.purl() == null ? productRef : statement.purl());
    }

    private static String stateOf(VexStatus status) {
        return switch (status) {
            case AFFECTED -> "exploitable";
            case UNDER_INVESTIGATION -> "in_triage";
            case NOT_AFFECTED -> "not_affected";
            case FIXED -> "resolved";
        };
    }

    /** Each of these is read back as the justification that it came from. */
    private static String nearestTo(Justification justification) {
        return switch (justification) {
            case COMPONENT_NOT_PRESENT -> "requires_dependency";
            case VULNERABLE_CODE_NOT_PRESENT -> "code_not_present";
            case VULNERABLE_CODE_NOT_IN_EXECUTE_PATH -> "code_not_reachable";
            case VULNERABLE_CODE_CANNOT_BE_CONTROLLED_BY_ADVERSARY -> "requires_environment";
            case INLINE_MITIGATIONS_ALREADY_EXIST -> "protected_by_mitigating_control";
        };
    }
}
