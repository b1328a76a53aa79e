package dev.merlon.program.investigations;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.Sets;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * Where a threat is now, and where it was.
 *
 * @param affectedRepos all exposure periods, with the remediated ones last
 * @param findingIds the findings that still report the threat
 * @param affectedRepoCount the repositories that still have it
 * @param remediatedRepoCount those that had it, and now count as unaffected
 * @param unaffectedRepoCount those that were checked, and do not have it
 * @param inconclusiveRepoCount those that are neither affected nor unaffected
 * @param inconclusiveRepos the first 100 inconclusive repositories and images, the most urgent first
 */
@Schema(name = "ThreatInvestigationClientImpact")
public record ThreatImpact(
        List<ExposurePeriod> affectedRepos,
        List<UUID> findingIds,
        long affectedRepoCount,
        long remediatedRepoCount,
        long unaffectedRepoCount,
        long inconclusiveRepoCount,
        long totalRepoCount,
        List<InconclusiveRepo> inconclusiveRepos) {

    private static final int MAX_INCONCLUSIVE = 100;
    private static final Comparator<ExposurePeriod> ORDER = Comparator.comparing(ExposurePeriod::isRemediated)
            .thenComparing(ExposurePeriod::repositoryName)
            .thenComparing(ExposurePeriod::firstSeen)
            .thenComparing(ExposurePeriod::versionKey)
            .thenComparing(ExposurePeriod::manifestPath);

    /** Only the repositories with these ids are counted. */
    static ThreatImpact of(
            List<ExposurePeriod> periods,
            List<ExposurePeriod> matches,
            List<InconclusiveRepo> inconclusive,
            Set<String> repositories) {
        Set<String> notCleared = intersect(inconclusive.stream().map(InconclusiveRepo::repositoryId), repositories);
        Set<String> affected = intersect(
                periods.stream().filter(ExposurePeriod::isCurrent).map(ExposurePeriod::repositoryId), repositories);
        Set<String> exposed = intersect(periods.stream().map(ExposurePeriod::repositoryId), repositories);
        Set<String> remediated = Sets.difference(exposed, Sets.union(affected, notCleared));
        return new ThreatImpact(
                periods,
                matches.stream()
                        .filter(ExposurePeriod::isCurrent)
                        .map(match -> requireNonNull(match.findingId()))
                        .distinct()
                        .toList(),
                affected.size(),
                remediated.size(),
                repositories.size() - affected.size() - notCleared.size(),
                notCleared.size(),
                repositories.size(),
                inconclusive.stream().limit(MAX_INCONCLUSIVE).toList());
    }

    /**
     * Merges the periods from the inventory with those from findings.
     *
     * @param inventoryStarts when each repository's inventory was first imported
     */
    static List<ExposurePeriod> mergePeriods(
            List<ExposurePeriod> occurrences, Map<String, Instant> inventoryStarts, List<ExposurePeriod> matches) {
        ListMultimap<List<String>, ExposurePeriod> listed = Multimaps.index(occurrences, ExposurePeriod::locationKey);
        ListMultimap<List<String>, ExposurePeriod> reported = Multimaps.index(matches, ExposurePeriod::locationKey);
        return Sets.union(listed.keySet(), reported.keySet()).stream()
                .flatMap(location -> mergeAtLocation(listed.get(location), reported.get(location), inventoryStarts))
                .sorted(ORDER)
                .toList();
    }

    /** The inventory has better dates, and findings know the manifest. A version is current if either says so. */
    private static Stream<ExposurePeriod> mergeAtLocation(
            List<ExposurePeriod> listed, List<ExposurePeriod> reported, Map<String, Instant> inventoryStarts) {
        if (listed.isEmpty() || reported.isEmpty()) {
            return Stream.concat(listed.stream(), reported.stream());
        }
        ExposurePeriod latest = Collections.max(
                listed, Comparator.comparing(ExposurePeriod::isCurrent).thenComparing(ExposurePeriod::firstSeen));
        boolean isStillReported = reported.stream().anyMatch(ExposurePeriod::isCurrent);
        return Stream.concat(
                listed.stream().filter(period -> !period.equals(latest)),
                reported.stream().map(match -> {
                    boolean trustFinding = (isStillReported && match.isCurrent() != latest.isCurrent())
                            || (latest.isUnconfirmed() && match.isRemediated());
                    ExposurePeriod period = trustFinding ? match : latest.withFinding(match);
                    boolean predatesInventory = latest.firstSeen().equals(inventoryStarts.get(latest.repositoryId()))
                            && match.firstSeen().isBefore(latest.firstSeen());
                    ExposurePeriod first = predatesInventory ? match : latest;
                    return period.withStart(first.firstSeen(), first.introducedCommit());
                }));
    }

    private static Set<String> intersect(Stream<String> ids, Set<String> repositories) {
        return ids.filter(repositories::contains).collect(Collectors.toSet());
    }
}
