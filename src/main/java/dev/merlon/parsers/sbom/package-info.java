/** Parses software bills of materials: CycloneDX, with its vulnerabilities and VEX, SPDX and Syft's JSON. */
@NullMarked
package dev.merlon.parsers.sbom;

import org.jspecify.annotations.NullMarked;
