package dev.merlon.imports.migration;

import com.google.common.collect.Sets;
import dev.merlon.imports.migration.LooseMatcher.Candidate;
import dev.merlon.imports.migration.LooseMatcher.Link;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.function.BiPredicate;
import java.util.stream.Collectors;

/** Links packages whose names end alike, whichever tools reported them. */
final class PackageLinker {

    private PackageLinker() {}

    /** The migrated packages are in order of preference. */
    static List<Link> link(List<Candidate> migrated, List<Candidate> scanned) {
        Set<String> migratedManifests = manifestsOf(migrated);
        Set<String> scannedManifests = manifestsOf(scanned);
        BiPredicate<LooseIdentity, LooseIdentity> isInSameManifest =
                (old, now) -> old.path().isEmpty()
                        || now.path().isEmpty()
                        || old.path().equals(now.path())
                        || (!scannedManifests.contains(old.path())
                                && !migratedManifests.contains(now.path())
                                && LooseMatcher.endsAlike(old.path(), now.path()));

        List<Link> links = new ArrayList<>();
        List<Link> upgrades = new ArrayList<>();
        for (Candidate now : scanned) {
            for (Candidate old : migrated) {
                LooseIdentity before = old.identity();
                LooseIdentity after = now.identity();
                if (!isInSameManifest.test(before, after)
                        || !LooseMatcher.endsAlike(before.name(), after.name())
                        || (after.isInImage() && !mayBeFromImage(before, after))) {
                    continue;
                }
                boolean isOpen = !old.isClosed() && !now.isClosed();
                boolean sharesAdvisory = !Collections.disjoint(before.advisories(), after.advisories());
                if (before.version().equals(after.version())) {
                    if (sharesAdvisory || (isOpen && before.name().equals(after.name()))) {
                        links.add(new Link(old, now));
                    }
                } else if (sharesAdvisory && isOpen) {
                    // Some tools name no version.
                    boolean isAnyVersion =
                            before.version().isEmpty() || after.version().isEmpty();
                    (isAnyVersion ? links : upgrades).add(new Link(old, now));
                }
            }
        }
        addUpgrades(upgrades, links);
        return links;
    }

    /** A repository's own package is another finding than the same package in its image. */
    private static boolean mayBeFromImage(LooseIdentity old, LooseIdentity inImage) {
        return (old.tool().isEmpty() || LooseIdentities.isSameTool(old.tool(), inImage.tool())) && old.lacksLocation();
    }

    /** An upgrade to a version that is still vulnerable keeps the finding, unless either version has a match of its own. */
    private static void addUpgrades(List<Link> upgrades, List<Link> links) {
        Set<Candidate> linked = Sets.newIdentityHashSet();
        links.stream()
                .filter(link -> !link.migrated().isClosed())
                .forEach(link -> linked.addAll(List.of(link.migrated(), link.scanned())));
        for (Link upgrade : upgrades) {
            if (!linked.contains(upgrade.migrated()) && linked.add(upgrade.scanned())) {
                linked.add(upgrade.migrated());
                links.add(upgrade);
            }
        }
    }

    private static Set<String> manifestsOf(List<Candidate> packages) {
        return packages.stream().map(each -> each.identity().path()).collect(Collectors.toSet());
    }
}
