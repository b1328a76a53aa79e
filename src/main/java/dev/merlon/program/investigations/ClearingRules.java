package dev.merlon.program.investigations;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.merlon.domain.versions.VersionRange.Match;
import dev.merlon.inventory.InventoryCoverageRepository.Target;
import dev.merlon.inventory.PackageOccurrence;
import dev.merlon.program.investigations.InconclusiveRepo.Cause;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.stream.Collectors;

/** Finds the repositories and images that an investigation cannot clear, because nothing proves them unaffected. */
final class ClearingRules {
    private final ThreatSearchTerms terms;
    private final Map<String, InconclusiveRepo> inconclusive = new HashMap<>();

    /** Targets in which a scanner saw its own finding of the advisory fixed, which proves that it checks for it. */
    private final Set<String> rechecked = new HashSet<>();

    private final Set<List<String>> recheckedFolders = new HashSet<>();

    /** Ecosystems that a target's scans cover although it lists none of their packages, as after the last removal. */
    private final SetMultimap<String, String> coveredEcosystems = HashMultimap.create();

    private ClearingRules(ThreatSearchTerms terms) {
        this.terms = terms;
    }

    /**
     * Returns one entry for each target that is neither cleared nor known to be affected, the most urgent first.
     *
     * @param periods all exposure periods, current and past
     * @param listed the periods that come from the inventory
     * @param others the inventory's other versions of the packages, unless a scan has shown them removed
     */
    static List<InconclusiveRepo> inconclusive(
            ThreatSearchTerms terms,
            List<Target> targets,
            List<ExposurePeriod> periods,
            List<ExposurePeriod> listed,
            List<ThreatMatch> matches,
            List<PackageOccurrence> others) {
        ClearingRules rules = new ClearingRules(terms);
        rules.recordFixes(listed, matches);
        others.forEach(rules::checkVersion);
        periods.stream().filter(ExposurePeriod::isUnconfirmed).forEach(rules::addUnconfirmed);
        targets.forEach(rules::checkInventory);
        periods.stream()
                .filter(ExposurePeriod::isCurrent)
                .forEach(period -> rules.inconclusive.remove(key(period.repositoryId(), period.image())));
        return rules.inconclusive.values().stream()
                .sorted(Comparator.comparing(InconclusiveRepo::cause)
                        .thenComparing(InconclusiveRepo::name)
                        .thenComparing(InconclusiveRepo::repositoryId))
                .toList();
    }

    private void recordFixes(List<ExposurePeriod> listed, List<ThreatMatch> matches) {
        for (ExposurePeriod period : listed) {
            if (period.isRemediated()) {
                coveredEcosystems.put(key(period.repositoryId(), period.image()), period.ecosystem());
            }
        }
        for (ThreatMatch match : matches) {
            ExposurePeriod period = match.period();
            if (period.isRemediated()
                    && (terms.isAdvisoryOnly() || !match.fixes().isEmpty())) {
                rechecked.add(key(period.repositoryId(), period.image()));
                recheckedFolders.add(List.of(period.repositoryId(), period.image(), period.projectName()));
            }
        }
    }

    private void checkVersion(PackageOccurrence found) {
        if (found.removedAt() == null) {
            coveredEcosystems.putAll(key(found.repoId(), found.image()), terms.ecosystemsShownBy(found));
        }
        Match match = terms.match(found);
        boolean isRechecked = recheckedFolders.contains(List.of(found.repoId(), found.image(), found.projectName()));
        if (!terms.mayAffect(found) || (match == Match.OUTSIDE && isRechecked)) {
            return;
        }
        String what = (found.name() + " " + found.version()).strip();
        String reason = switch (match) {
            case OUTSIDE ->
                "it lists " + what
                        + ", which no finding flags and which is not known to have the fix; open an investigation that names the affected versions";
            case UNKNOWN ->
                "it lists " + what + " without a version that can be compared, or in an unchecked ecosystem or release";
            default -> "it lists the constraint " + what + ", which admits both affected and other versions";
        };
        add(found.repoId(), found.repositoryName(), found.image(), Cause.POSSIBLY_AFFECTED, reason);
    }

    private void addUnconfirmed(ExposurePeriod period) {
        String reason = "it had " + period.describe() + ", and no scan has shown that to be gone";
        add(period.repositoryId(), period.repositoryName(), period.image(), Cause.NO_LONGER_SCANNED, reason);
    }

    private void checkInventory(Target target) {
        String key = key(target.repositoryId(), target.image());
        // A fixed advisory proves nothing about another advisory that no finding mentions.
        if (rechecked.contains(key) && (terms.unknownIds().isEmpty() || !terms.isAdvisoryOnly())) {
            return;
        }
        Set<String> listed = new HashSet<>(target.ecosystems());
        listed.addAll(coveredEcosystems.get(key));
        String missing = terms.ecosystems().stream()
                .filter(ecosystem -> !ecosystem.isEmpty() && !listed.contains(ecosystem))
                .collect(Collectors.joining(", "));
        BiConsumer<Cause, String> report =
                (cause, reason) -> add(target.repositoryId(), target.repositoryName(), target.image(), cause, reason);
        if (!terms.unknownIds().isEmpty()) {
            String ids = String.join(", ", terms.unknownIds());
            report.accept(
                    Cause.UNKNOWN_ADVISORY,
                    "no loaded advisory and no finding says which packages " + ids
                            + " affects; open an investigation that names them");
        } else if (listed.isEmpty()) {
            report.accept(Cause.NO_INVENTORY, "it has no package inventory; import an SBOM");
        } else if (!missing.isEmpty()) {
            report.accept(Cause.ECOSYSTEM_NOT_LISTED, "its inventory has no packages of " + missing);
        } else if (!terms.distributionTypes().isEmpty() && Collections.disjoint(terms.distributionTypes(), listed)) {
            report.accept(
                    Cause.ECOSYSTEM_NOT_LISTED,
                    "its inventory has no packages of " + String.join(" or ", terms.distributionTypes()));
        } else if (!Collections.disjoint(terms.typesNamedBySource(), target.withoutSources())) {
            report.accept(
                    Cause.POSSIBLY_AFFECTED,
                    "its inventory names no source packages, which a distribution's advisories go by; scan it again with Syft or Trivy");
        }
    }

    /** Keeps only the first reason for each target. */
    private void add(String repositoryId, String repositoryName, String image, Cause cause, String reason) {
        inconclusive.putIfAbsent(
                key(repositoryId, image), new InconclusiveRepo(repositoryId, repositoryName, image, cause, reason));
    }

    /** An image is grouped with its repository, if it has one. */
    private static String key(String repositoryId, String image) {
        return repositoryId.isEmpty() ? "image " + image : repositoryId;
    }
}
