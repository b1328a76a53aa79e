package dev.merlon.parsers.sbom;

import dev.merlon.parsers.ReportException;

/**
 * What an SPDX document says about itself, in any version or syntax.
 *
 * @param tool the first tool that made it, with its version, as in {@code syft-1.4.0}; or empty
 * @param mayBeCutShort whether the file shows signs of having lost its end
 */
record SpdxHeader(String name, String tool, String created, boolean mayBeCutShort) {
    private static final String TOOL_PREFIX = "Tool:";

    /** Returns the tool that one of SPDX 2's creators names, or empty for a person or an organisation. */
    static String toolOf(String creator) {
        String text = creator.strip();
        return text.startsWith(TOOL_PREFIX)
                ? text.substring(TOOL_PREFIX.length()).strip()
                : "";
    }

    static void requireVersion2(String version) {
        if (!version.strip().startsWith("SPDX-2.")) {
            throw ReportException.malformed("the document is neither SPDX 2, nor SPDX 3 as JSON-LD with a @graph");
        }
    }
}
