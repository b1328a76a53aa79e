package dev.merlon.advisories.matching;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.Multimaps;
import dev.merlon.advisories.osv.OsvStore;
import dev.merlon.domain.versions.VersionRange;
import dev.merlon.parsers.osv.OsvAffected;
import dev.merlon.parsers.osv.OsvRecord;
import dev.merlon.parsers.packages.AdvisoryBuilder;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Finds the records that affect package versions. It remembers its answers, so one instance serves one transaction. */
final class AdvisoryMatcher {
    /** A record, with those of its entries that affect the version. */
    record Match(OsvRecord record, List<OsvAffected> entries) {
        AdvisoryBuilder toAdvisory() {
            AdvisoryBuilder advisory =
                    record.describe(entries.stream().map(OsvAffected::rating).toList());
            for (OsvAffected entry : entries) {
                entry.versions().fixedVersions().forEach(advisory::fixedIn);
                entry.versions().intervals().forEach(interval -> advisory.introduced(interval.introduced()));
            }
            return advisory;
        }

        Stream<String> ids() {
            return Stream.concat(Stream.of(record.id()), record.aliases().stream());
        }
    }

    /** Limits the answers that are remembered, and the matches in them. */
    private static final int MAX_CACHED = 10_000;

    private final OsvStore store;
    private final Map<PackageQuery, List<Match>> cache = new HashMap<>();
    private final Set<OsvStore.PackageInEcosystem> named = new HashSet<>();
    private int cachedMatches;

    AdvisoryMatcher(OsvStore store) {
        this.store = store;
    }

    /** Returns each query's matches. A constraint matches only if every version that it allows is affected. */
    Map<PackageQuery, List<Match>> match(Collection<PackageQuery> queries) {
        if (cache.size() + cachedMatches > MAX_CACHED) {
            cache.clear();
            named.clear();
            cachedMatches = 0;
        }
        lookUp(queries.stream().filter(query -> !cache.containsKey(query)).collect(Collectors.toSet()));
        return Maps.toMap(queries, query -> requireNonNull(cache.get(query)));
    }

    /** Whether any record names the package of one of the last queries, at whatever version. */
    boolean hasRecordsOf(PackageQuery query) {
        return query.keys().stream().anyMatch(named::contains);
    }

    private void lookUp(Set<PackageQuery> queries) {
        ListMultimap<OsvStore.PackageInEcosystem, PackageQuery> byKey = ArrayListMultimap.create();
        for (PackageQuery query : queries) {
            cache.put(query, new ArrayList<>());
            query.keys().forEach(key -> byKey.put(key, query));
        }
        if (byKey.isEmpty()) {
            return;
        }
        Map<String, ListMultimap<PackageQuery, OsvAffected>> byRecord = new HashMap<>();
        store.forEachAffected(byKey.keySet(), affected -> {
            named.add(affected.target());
            for (PackageQuery query : byKey.get(affected.target())) {
                affected.entries().stream()
                        .filter(entry -> query.match(affected.recordId(), entry) == VersionRange.Match.INSIDE)
                        .forEach(entry -> byRecord.computeIfAbsent(
                                        affected.recordId(), absent -> ArrayListMultimap.create())
                                .put(query, entry));
            }
        });
        for (OsvRecord record : byRecord.isEmpty() ? List.<OsvRecord>of() : store.findRecords(byRecord.keySet())) {
            Multimaps.asMap(requireNonNull(byRecord.get(record.id()))).forEach((query, entries) -> {
                requireNonNull(cache.get(query)).add(new Match(record, entries));
                cachedMatches++;
            });
        }
    }
}
