package dev.merlon.console.packages;

import dev.merlon.console.Option;
import dev.merlon.findings.vex.VexFormat;
import dev.merlon.inventory.sbom.SbomFormat;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The files that can be downloaded. Each is either an SBOM or a VEX document. */
public enum ExportedDocument {
    CYCLONEDX_SBOM("SBOM in CycloneDX", SbomFormat.CYCLONEDX, null),
    SPDX_SBOM("SBOM in SPDX", SbomFormat.SPDX, null),
    OPENVEX("VEX in OpenVEX", null, VexFormat.OPENVEX),
    CYCLONEDX_VEX("VEX in CycloneDX", null, VexFormat.CYCLONEDX);

    final @Nullable SbomFormat sbom;
    final @Nullable VexFormat vex;
    private final String label;

    ExportedDocument(String label, @Nullable SbomFormat sbom, @Nullable VexFormat vex) {
        this.label = label;
        this.sbom = sbom;
        this.vex = vex;
    }

    public static List<Option> options() {
        return Stream.of(values())
                .map(document -> new Option(document.name(), document.label))
                .toList();
    }
}
