package dev.merlon.advisories.osv;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Multiset;
import dev.merlon.parsers.osv.OsvAffected;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.regex.Pattern;
import org.apache.commons.lang3.StringUtils;
import org.apache.commons.lang3.compare.ComparableUtils;

/**
 * Works out which ecosystems a zip has the advisories of. The export for npm also has records that affect a Maven
 * package as well, and those must not make Maven's packages count as checked. So an ecosystem counts if some record
 * names no other, or if every record names it.
 *
 * <p>Only the records of public databases count. A company's own advisories say nothing of anyone else's packages.
 */
final class LoadedEcosystems {
    /** The databases that make up OSV's export for the matched ecosystems. Malware reports alone cover no flaws. */
    private static final Pattern PUBLIC_ID =
            Pattern.compile("(?i)(GHSA|CVE|OSV|PYSEC|GO|RUSTSEC|DRUPAL|DEBIAN|DSA|DLA|DTSA|UBUNTU|USN|ALPINE)-");

    private final Map<OsvEcosystem, Instant> newest = new HashMap<>();
    private final Set<String> namedAlone = new HashSet<>();
    private final Multiset<String> named = HashMultiset.create();
    private int records;

    void add(OsvArchive.Entry entry) {
        if (!PUBLIC_ID.matcher(entry.record().id()).lookingAt()) {
            return;
        }
        Set<String> bases = new HashSet<>();
        for (OsvAffected affected : entry.affected()) {
            Optional<OsvEcosystem> ecosystem = OsvEcosystem.parse(affected.ecosystem());
            ecosystem.ifPresent(found -> newest.merge(found, entry.record().modified(), ComparableUtils::max));
            bases.add(StringUtils.substringBefore(affected.ecosystem(), ':').toLowerCase(Locale.ROOT));
        }
        if (bases.size() == 1) {
            namedAlone.addAll(bases);
        }
        named.addAll(bases);
        records++;
    }

    /** Returns each ecosystem's name with the time of its newest record. */
    Map<String, Instant> loaded() {
        Map<String, Instant> loaded = new TreeMap<>();
        newest.forEach((ecosystem, time) -> {
            String base = ecosystem.base().toLowerCase(Locale.ROOT);
            if (namedAlone.contains(base) || named.count(base) == records) {
                loaded.put(ecosystem.toString(), time);
            }
        });
        return loaded;
    }
}
