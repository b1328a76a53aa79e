package dev.merlon.inventory.sbom;

import dev.merlon.inventory.ExportSubject;
import java.util.List;
import java.util.UUID;

/**
 * What an SBOM describes, and the streams whose lists it is made of.
 *
 * @param version an image's tag or digest; empty if it has neither, and for a repository
 */
public record SbomSource(ExportSubject subject, String version, List<UUID> streamIds) {
    String name() {
        return subject.name();
    }

    boolean isImage() {
        return subject.isImage();
    }
}
