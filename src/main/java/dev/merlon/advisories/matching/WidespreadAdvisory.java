package dev.merlon.advisories.matching;

import dev.merlon.domain.Severity;

/**
 * An advisory that open findings have, as a scanner describes it.
 *
 * @param id its CVE id if it has one
 * @param packageName one of the packages that have it; empty, like the title, if it is unknown
 */
public record WidespreadAdvisory(
        String id, String title, String packageName, Severity severity, boolean isExploited, long findings) {}
