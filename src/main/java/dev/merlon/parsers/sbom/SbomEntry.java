package dev.merlon.parsers.sbom;

import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.parsers.packages.PackageMetadata;

/**
 * A CycloneDX component, an SPDX package or one of Syft's artifacts.
 *
 * @param ref the document's own id for it, or empty
 * @param file the path of the manifest that lists it or, for a manifest, its own path; or empty
 */
record SbomEntry(String ref, Role role, PackageVersion version, String file, PackageMetadata metadata) {
    enum Role {
        PACKAGE,
        OPERATING_SYSTEM,
        /** A lock file or a binary. Trivy lists the packages that it found there as its children. */
        MANIFEST,
        /** A manifest that names the project itself, so its only child may be the project and not a dependency. */
        PROJECT_MANIFEST,
        FILE;

        /** Returns the role for Trivy's name of a manifest's type. */
        static Role ofManifest(String type) {
            return switch (type) {
                case "gomod", "gobinary", "pom", "cargo" -> PROJECT_MANIFEST;
                default -> MANIFEST;
            };
        }

        boolean isManifest() {
            return this == MANIFEST || this == PROJECT_MANIFEST;
        }

        boolean isListed() {
            return this == PACKAGE || this == OPERATING_SYSTEM;
        }
    }

    SbomEntry withMetadata(PackageMetadata other) {
        return new SbomEntry(ref, role, version, file, other);
    }

    /** Removes the leading slash with which Syft denotes the scanned folder. */
    static String belowScannedFolder(String path) {
        return path.startsWith("/") || path.startsWith("\\") ? path.substring(1) : path;
    }
}
