package dev.merlon.imports;

import java.util.UUID;

/** Says how far the loaded advisories reach, for callers that must not take an unchecked list for a clean one. */
public interface AdvisoryAvailability {
    /** Whether any package in the stream's list can be checked against the advisories that are loaded now. */
    boolean canCheckAny(UUID streamId);

    /** Whether some lists have yet to be matched to the latest advisories. */
    boolean isMatching();
}
