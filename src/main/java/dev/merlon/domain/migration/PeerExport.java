package dev.merlon.domain.migration;

import com.google.common.collect.Multiset;
import com.google.common.collect.TreeMultiset;
import java.util.Comparator;
import java.util.List;
import java.util.stream.Stream;

/**
 * The findings that a peer, which is DefectDojo or Dependency-Track, has exported of one project.
 *
 * @param peer the product's name, as users write it
 * @param repository the repository that the project's name stands for; empty if the export names no project
 * @param results the number of the peer's findings in the file, including those that are left out
 */
public record PeerExport(String peer, String repository, int results, List<PeerFinding> findings, Omissions omissions) {
    /** Returns the likeliest default branch: a usual one, none if some findings name none, or the one with the most. */
    public String mainBranch() {
        Multiset<String> branches = TreeMultiset.create();
        findings.forEach(finding -> branches.add(finding.scan().branch()));
        return Stream.of("main", "master", "")
                .filter(branches::contains)
                .findFirst()
                .or(() -> branches.elementSet().stream().max(Comparator.comparingInt(branches::count)))
                .orElse("");
    }
}
