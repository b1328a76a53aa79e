package dev.merlon.domain.migration;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;

/** Collects what a migration could not carry over, by cause. */
public final class Omissions {
    private static final int MAX_LISTED = 5_000;

    /**
     * What was left out for one cause.
     *
     * @param count the number of the peer's findings that it concerns; 0 if the export does not show them
     * @param findings the first 5,000 of those, as the peer names them
     */
    public record Omission(String cause, int count, List<String> findings) {}

    private final Map<String, Set<String>> findingsByCause = new TreeMap<>();

    public void add(String cause, String finding) {
        findingsByCause.computeIfAbsent(cause, absent -> new LinkedHashSet<>()).add(finding);
    }

    /** Adds a cause that concerns findings which are not in the export. */
    public void add(String cause) {
        findingsByCause.putIfAbsent(cause, new LinkedHashSet<>());
    }

    public List<Omission> toList() {
        return findingsByCause.entrySet().stream()
                .map(entry -> new Omission(
                        entry.getKey(),
                        entry.getValue().size(),
                        entry.getValue().stream().limit(MAX_LISTED).toList()))
                .toList();
    }
}
