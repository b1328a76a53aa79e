package dev.merlon.imports.migration;

import java.util.UUID;

/** Lets a migration put a Dependency-Track project without a version on the branch that its uploads will go to. */
public interface UnversionedProjects {
    /** Returns the branch that the repository's project without a version has or would get. Empty is the default. */
    String branchIn(UUID repositoryId);
}
