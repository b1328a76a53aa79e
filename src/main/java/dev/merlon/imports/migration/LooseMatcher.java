package dev.merlon.imports.migration;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;

/**
 * Decides which migrated findings are which of a scanner's. It serves both orders: a scan that follows a migration, and
 * a migration that follows a scan. A link is not always one to one, because a peer divides findings differently.
 */
final class LooseMatcher {
    /**
     * A finding on one of the two sides.
     *
     * @param index its position in the caller's list
     * @param isClosed whether it is fixed. Only an exact match may bring that back.
     * @param isPreferred whether a migrated finding comes from the same branch and CI job as the scan
     */
    record Candidate(int index, LooseIdentity identity, boolean isClosed, boolean isPreferred) {
        Candidate atLastLine() {
            return new Candidate(index, identity.atLastLine(), isClosed, isPreferred);
        }
    }

    /** A link is a guess if neither equal code nor the position shows that the flagged code is unchanged. */
    record Link(Candidate migrated, Candidate scanned, boolean isGuess) {
        Link(Candidate migrated, Candidate scanned) {
            this(migrated, scanned, false);
        }
    }

    private LooseMatcher() {}

    /** Returns the links. Of those of one scanned finding, the best comes first. */
    static List<Link> link(List<Candidate> migrated, List<Candidate> scanned) {
        ListMultimap<Long, Candidate> scannedByKey =
                Multimaps.index(scanned, each -> each.identity().key());
        List<Candidate> bestFirst = migrated.stream()
                .sorted(Comparator.comparing(Candidate::isClosed).thenComparing(each -> !each.isPreferred()))
                .toList();
        List<Link> links = new ArrayList<>();
        Multimaps.index(bestFirst, each -> each.identity().key())
                .asMap()
                .forEach((key, sameKey) -> linkWithinKey(List.copyOf(sameKey), scannedByKey.get(key), links));
        return links;
    }

    private static void linkWithinKey(List<Candidate> migrated, List<Candidate> scanned, List<Link> links) {
        if (scanned.isEmpty()) {
            return;
        }
        switch (migrated.get(0).identity().type()) {
            case UNIQUE -> migrated.forEach(old -> scanned.forEach(now -> links.add(new Link(old, now))));
            case PACKAGE -> links.addAll(PackageLinker.link(migrated, scanned));
            default ->
                Multimaps.index(migrated, each -> each.identity().tool())
                        .asMap()
                        .forEach((tool, ofTool) -> {
                            List<Candidate> comparable = scanned.stream()
                                    .filter(now -> tool.isEmpty()
                                            || LooseIdentities.isSameTool(
                                                    tool, now.identity().tool()))
                                    .toList();
                            links.addAll(RuleLinker.link(List.copyOf(ofTool), comparable));
                        });
        }
    }

    /** Whether one is the other with folders, or a group, in front. */
    static boolean endsAlike(String one, String other) {
        return ("/" + one).endsWith("/" + other) || ("/" + other).endsWith("/" + one);
    }
}
