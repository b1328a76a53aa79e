package dev.merlon.parsers.sarif;

import dev.merlon.domain.scan.Coverage;
import dev.merlon.domain.scan.HashedNames;
import dev.merlon.domain.scan.ScannedFiles;
import dev.merlon.parsers.mapping.SilencedCounts;
import dev.merlon.parsers.sarif.SarifArtifacts.Artifact;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Limits coverage to the files that a run scanned, if it lists them all. Most tools list only the files that have
 * results in their {@code artifacts}, which says nothing about the other files.
 */
final class SarifFileCoverage {

    private final ScannedFiles listed = new ScannedFiles();
    private final HashedNames flagged = new HashedNames();
    private final Map<String, Integer> silencedCounts = new HashMap<>();
    private final boolean alwaysListsAll;
    private boolean scannedNothing;
    private String lastFlagged = "";

    SarifFileCoverage(
            String tool,
            @Nullable Map<String, Integer> banditMetrics,
            SarifArtifacts artifacts,
            ArtifactPathResolver resolver,
            Set<String> unscanned) {
        this.alwaysListsAll = tool.equals("eslint") || (tool.equals("bandit") && banditMetrics != null);
        if (tool.equals("bandit") && banditMetrics != null) {
            scannedNothing = true;
            banditMetrics.forEach((file, silenced) -> {
                String path = resolver.evidencePath(file);
                listed.add(path);
                scannedNothing &= unscanned.contains(path);
                if (silenced > 0) {
                    silencedCounts.put(path, silenced);
                }
            });
        } else {
            List<Artifact> files = alwaysListsAll ? artifacts.all() : artifacts.analysisTargets();
            files.forEach(file -> listed.add(resolver.evidencePath(file)));
        }
    }

    void addFlagged(String path) {
        if (!listed.isEmpty() && !path.isEmpty() && !path.equals(lastFlagged)) {
            flagged.add(path);
            lastFlagged = path;
        }
    }

    /** Returns the number of results that Bandit silenced in the file. */
    int silencedIn(String path) {
        return silencedCounts.getOrDefault(path, 0);
    }

    boolean scannedNothing() {
        return scannedNothing;
    }

    /** Applies the list if it is complete. Other tools prove that by listing a target that has no results. */
    void restrict(Coverage coverage) {
        boolean listsFlaggedFiles = flagged.countSharedWith(listed.paths()) == flagged.size();
        boolean listsCleanFile = listed.paths().size() > flagged.size();
        if (!listed.isEmpty() && listsFlaggedFiles && (alwaysListsAll || listsCleanFile)) {
            coverage.onlyFiles(listed);
        }
        coverage.except(finding -> SilencedCounts.mayInclude(finding, silencedIn(finding.path())));
    }
}
