package dev.merlon.domain.migration;

import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * The findings that a peer, which is DefectDojo or Dependency-Track, has exported of one project.
 *
 * @param peer the product's name, as users write it
 * @param repository the repository that the project's name stands for; empty if the export names no project
 * @param results the number of the peer's findings in the file, including those that are left out
 */
public record PeerExport(String peer, String repository, int results, List<PeerFinding> findings, Omissions omissions) {
    /** Returns the branch that is most likely the default one. It is empty if some findings name no branch. */
    public String mainBranch() {
        Set<String> branches =
                findings.stream().map(finding -> finding.scan().branch()).collect(Collectors.toSet());
        return Stream.of("main", "master", "")
                .filter(branches::contains)
                .findFirst()
                .orElse(findings.isEmpty() ? "" : findings.get(0).scan().branch());
    }
}
