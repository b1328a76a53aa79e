package dev.merlon.advisories.matching;

import com.google.common.collect.LinkedHashMultimap;
import com.google.common.collect.SetMultimap;
import dev.merlon.advisories.osv.OsvStore;
import dev.merlon.domain.packages.ListedPackage;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.domain.scan.HashedNames;
import dev.merlon.domain.versions.Versions;
import dev.merlon.imports.derived.CheckOutcome;
import dev.merlon.imports.staging.CheckedPackages;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.packages.Ecosystems;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** Counts a list's distinct packages by whether they could be checked, and words the warnings about the others. */
final class UncheckedPackages {
    private static final int MAX_EXAMPLES = 3;
    private static final int MAX_EXAMPLE_LENGTH = 100;

    private final HashedNames checked = new HashedNames();
    private final HashedNames undecided = new HashedNames();
    private final HashedNames unchecked = new HashedNames();
    private final Map<PackageQuery.Obstacle, HashedNames> byObstacle = new EnumMap<>(PackageQuery.Obstacle.class);
    private final SetMultimap<PackageQuery.Obstacle, String> examples = LinkedHashMultimap.create();

    /** A distribution's packages that name no source, and that have no other obstacle. */
    private final HashedNames withoutSource = new HashedNames();

    private final HashedNames undecidedWithoutSources = new HashedNames();
    private boolean namesSources;

    void addUnnamed(int count) {
        for (int number = 0; number < count; number++) {
            add(PackageQuery.Obstacle.NO_NAME, Integer.toString(number));
        }
    }

    /**
     * Counts a package.
     *
     * @param hasRecords whether a stored record names it. Its findings come from such records, so they can close even if
     *     other advisories may be missing.
     */
    void add(ListedPackage listed, PackageQuery query, OsvStore.Contents contents, boolean hasRecords) {
        PackageVersion version = listed.version();
        String key = version.packageKey() + "\n" + version.version();
        boolean hasSource = !listed.distro().sourceName().isEmpty();
        namesSources |= hasSource;
        PackageQuery.Obstacle obstacle = query.obstacle(contents).orElse(null);
        if (obstacle != null) {
            add(obstacle, key);
            addExample(obstacle, version, query);
            if (!(obstacle == PackageQuery.Obstacle.NO_ADVISORIES && hasRecords && Versions.isExact(query.version()))) {
                undecided.add(version.packageKey());
            }
        } else if (hasSource || !Ecosystems.isOperatingSystem(version.ecosystem())) {
            checked.add(key);
        } else {
            withoutSource.add(key);
            addExample(PackageQuery.Obstacle.NO_SOURCES, version, query);
            if (!hasRecords) {
                undecidedWithoutSources.add(version.packageKey());
            }
        }
    }

    /** Call it once, after the last package. */
    CheckOutcome toOutcome() {
        // Tools leave out a source that has the package's own name. Only a list that names none has left them all out.
        if (namesSources) {
            checked.addAll(withoutSource);
        } else if (withoutSource.size() > 0) {
            unchecked.addAll(withoutSource);
            undecided.addAll(undecidedWithoutSources);
            byObstacle.put(PackageQuery.Obstacle.NO_SOURCES, withoutSource);
        }
        List<String> warnings = byObstacle.entrySet().stream()
                .map(group -> warning(group.getKey(), group.getValue().size()))
                .toList();
        return new CheckOutcome(undecided, warnings, new CheckedPackages(checked.size(), unchecked.size()));
    }

    private void add(PackageQuery.Obstacle obstacle, String key) {
        unchecked.add(key);
        byObstacle.computeIfAbsent(obstacle, absent -> new HashedNames()).add(key);
    }

    private void addExample(PackageQuery.Obstacle obstacle, PackageVersion version, PackageQuery query) {
        // One more than is shown tells that there are more.
        if (examples.get(obstacle).size() <= MAX_EXAMPLES) {
            String example = obstacle == PackageQuery.Obstacle.NO_ADVISORIES
                    ? query.ecosystem().orElseThrow().toString()
                    : (version.name() + " " + version.version()).strip();
            examples.put(obstacle, Text.cut(example, MAX_EXAMPLE_LENGTH));
        }
    }

    private String warning(PackageQuery.Obstacle obstacle, int count) {
        Set<String> named = examples.get(obstacle);
        String list = named.stream().limit(MAX_EXAMPLES).collect(Collectors.joining(", "))
                + (named.size() > MAX_EXAMPLES ? " and more" : "");
        return "Merlon could not check %d %s against advisories, because %s%s"
                .formatted(
                        count,
                        count == 1 ? "package" : "packages",
                        count == 1 ? obstacle.cause.replace("their", "its") : obstacle.cause,
                        list.isEmpty() ? "" : " (" + list + ")");
    }
}
