package dev.merlon.findings.migration;

import java.util.UUID;

/** A migrated finding, and a real finding with another id that is the same flaw. */
public record Succession(UUID migratedId, UUID successorId) {}
