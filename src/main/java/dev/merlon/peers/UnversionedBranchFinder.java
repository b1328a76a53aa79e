package dev.merlon.peers;

import dev.merlon.domain.PeerNames;
import dev.merlon.findings.streams.ScanStreamRepository;
import dev.merlon.imports.migration.UnversionedProjects;
import java.util.List;
import java.util.UUID;
import org.springframework.stereotype.Service;

/** Keeps a project without a version off the default branch, where that may be the branch of another version. */
@Service
class UnversionedBranchFinder implements UnversionedProjects {
    private static final String NO_VERSION = "unversioned";

    private final PeerProjectRepository projects;
    private final ScanStreamRepository streams;

    UnversionedBranchFinder(PeerProjectRepository projects, ScanStreamRepository streams) {
        this.projects = projects;
        this.streams = streams;
    }

    @Override
    public String branchIn(UUID repositoryId) {
        return projects.findVersion(repositoryId, "").map(PeerProject::branch).orElseGet(() -> {
            // A migration's findings come before its projects are registered, if those ever are.
            List<String> migrated = streams.findNamedBranches(repositoryId, PeerNames.MIGRATED_BOM_CATEGORY);
            boolean isFirst = migrated.contains("")
                    || (migrated.isEmpty()
                            && projects.findVersions(repositoryId).isEmpty());
            return isFirst ? "" : NO_VERSION;
        });
    }
}
