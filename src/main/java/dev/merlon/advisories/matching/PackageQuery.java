package dev.merlon.advisories.matching;

import dev.merlon.advisories.osv.OsvEcosystem;
import dev.merlon.advisories.osv.OsvStore;
import dev.merlon.domain.packages.ListedPackage;
import dev.merlon.domain.packages.PackageName;
import dev.merlon.domain.versions.VersionRange;
import dev.merlon.domain.versions.Versions;
import dev.merlon.inventory.PackageOccurrence;
import dev.merlon.parsers.osv.OsvAffected;
import dev.merlon.parsers.packages.AdvisoryIds;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import org.apache.commons.lang3.StringUtils;

/** A package version as advisories name it. For a distribution's package, that is its source. */
record PackageQuery(PackageName name, String version, String distribution, String release) {
    /** Why a package cannot be checked. Each text completes "because". */
    enum Obstacle {
        NO_NAME("the report gives no name, or no Maven group"),
        UNKNOWN_ECOSYSTEM("Merlon does not match their ecosystem, or the report gives no package URL"),
        NO_VERSION("the report gives no exact version"),
        NO_RELEASE("the report gives no numbered release of their distribution"),
        NO_ADVISORIES("no advisories are loaded for their ecosystem"),
        NO_SOURCES("the report names no source packages, by which distributions publish advisories");

        final String cause;

        Obstacle(String cause) {
            this.cause = cause;
        }
    }

    static PackageQuery of(ListedPackage listed) {
        return new PackageQuery(
                new PackageName(listed.version().ecosystem(), listed.advisoryName()),
                listed.advisoryVersion(),
                listed.distro().distribution(),
                listed.distro().release());
    }

    static PackageQuery of(PackageOccurrence found) {
        return new PackageQuery(
                new PackageName(found.ecosystem(), StringUtils.firstNonEmpty(found.sourceName(), found.name())),
                Objects.toString(StringUtils.firstNonEmpty(found.sourceVersion(), found.version()), ""),
                Objects.toString(found.distribution(), ""),
                Objects.toString(found.release(), ""));
    }

    /** Returns its ecosystem, with the release if that is known. */
    Optional<OsvEcosystem> ecosystem() {
        return OsvEcosystem.of(name.ecosystem(), distribution)
                .map(found ->
                        found.isDistribution() ? found.withRelease(release).orElse(found) : found);
    }

    /** Returns the keys under which the store may have advisories for it. */
    List<OsvStore.PackageInEcosystem> keys() {
        return ecosystem().stream()
                .flatMap(ecosystem -> ecosystem.applicableNames().stream())
                .map(ecosystem -> new OsvStore.PackageInEcosystem(name, ecosystem))
                .toList();
    }

    /**
     * Says why the absence of a match would not show that it is safe. It is empty if it would. {@link Obstacle#NO_SOURCES}
     * is not tested here, since it depends on the whole list.
     */
    Optional<Obstacle> obstacle(OsvStore.Contents contents) {
        OsvEcosystem ecosystem = ecosystem().orElse(null);
        if (ecosystem == null) {
            return Optional.of(Obstacle.UNKNOWN_ECOSYSTEM);
        }
        if (name.ecosystem().equals("maven") && !name.name().contains(":")) {
            return Optional.of(Obstacle.NO_NAME);
        }
        if (ecosystem.isDistribution() && ecosystem.release().isEmpty()) {
            return Optional.of(Obstacle.NO_RELEASE);
        }
        if (!contents.has(ecosystem)) {
            return Optional.of(Obstacle.NO_ADVISORIES);
        }
        return Versions.isExact(version) ? Optional.empty() : Optional.of(Obstacle.NO_VERSION);
    }

    /**
     * Tests its version against one of a record's entries. A database that cannot tell where a flaw was fixed calls all
     * versions affected, so a package of unknown version matches such an entry only if it is malicious.
     */
    VersionRange.Match match(String recordId, OsvAffected entry) {
        boolean isKnown = Versions.isExact(version)
                || entry.versions().versions().contains(version)
                || VersionRange.ofConstraint(name.ecosystem(), version).isPresent();
        return isKnown || AdvisoryIds.isMalware(recordId)
                ? entry.versions().match(name.ecosystem(), version)
                : VersionRange.Match.UNKNOWN;
    }
}
