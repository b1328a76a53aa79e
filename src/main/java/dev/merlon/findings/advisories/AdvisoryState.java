package dev.merlon.findings.advisories;

import com.google.common.hash.Hasher;
import com.google.common.hash.Hashing;
import dev.merlon.domain.packages.Vulnerability;
import dev.merlon.findings.Allowlist;
import dev.merlon.findings.AllowlistType;
import dev.merlon.findings.SearchTerms;
import dev.merlon.findings.advisories.FindingAdvisories.StoredAllowlist;
import dev.merlon.findings.packages.PackageSummary;
import dev.merlon.findings.packages.ReportedPackages;
import dev.merlon.infra.StoredJson;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.BinaryOperator;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * What a finding's advisories on one branch or pull request add up to. {@code refresh-finding-states.sql} reads it as
 * JSON, and stores most of it in {@code finding_state}. Allowlisted advisories do not count, unless there are no others.
 *
 * @param allowlistId null unless every advisory is allowlisted
 */
record AdvisoryState(
        int severity,
        @Nullable String threat,
        List<Integer> numbers,
        List<Integer> gateRanks,
        long digest,
        String searchTerms,
        @Nullable String packageSummary,
        boolean hasFix,
        @Nullable UUID allowlistId,
        @Nullable String allowlistType,
        @Nullable Instant allowlistExpiresAt,
        Collection<Group> groups) {
    /** Advisories that have the same priority, SLA and extension. The oldest of them is due first. */
    record Group(
            int severity,
            @Nullable String threat,
            boolean isPriorityOverridden,
            Instant firstSeenAt,
            @Nullable Instant extendedDueAt) {
        static Group of(AssessedAdvisory advisory) {
            AdvisoryRow row = advisory.row();
            return new Group(
                    advisory.severity(),
                    advisory.reported().threat(),
                    advisory.isPriorityOverridden(),
                    row.firstSeenAt(),
                    row.extendedDueAt());
        }

        private List<Object> key() {
            return List.of(
                    severity,
                    threat == null ? "" : Threats.bandOf(threat),
                    isPriorityOverridden,
                    Optional.ofNullable(extendedDueAt));
        }
    }

    /** A finding shows one of its allowlists. It is a false positive only if all of them say so. */
    private static final Comparator<Allowlist> SHOWN_FIRST = Comparator.comparing(
                    (Allowlist allowlist) -> allowlist.type() == AllowlistType.USER_FALSE_POSITIVE)
            .thenComparing(Comparator.comparing(Allowlist::decidedAt).reversed());

    static AdvisoryState of(FindingAdvisories finding, RefReports ref, Map<Integer, AssessedAdvisory> assessed) {
        List<AssessedAdvisory> all = List.copyOf(assessed.values());
        List<AssessedAdvisory> counted = preferring(all, AssessedAdvisory::isOpen);
        List<StoredAllowlist> allowlists = counted.stream()
                .flatMap(advisory -> Stream.ofNullable(advisory.allowlist()))
                .toList();
        Optional<StoredAllowlist> shown =
                allowlists.stream().min(Comparator.comparing(StoredAllowlist::allowlist, SHOWN_FIRST));

        List<String> terms = termsOf(all, counted);
        String summary = null;
        boolean hasFix = false;
        if (finding.kind().hasPackages()) {
            ReportedPackages packages = ref.packages(finding.kind());
            List<PackageAdvisory> listed = preferring(
                    preferring(PackageAdvisory.listAll(finding, packages, assessed), each -> !each.isSuppressed()),
                    each -> !each.isAllowlisted());
            List<Vulnerability> vulnerabilities =
                    listed.stream().map(PackageAdvisory::vulnerability).toList();
            summary = StoredJson.text(PackageSummary.of(finding.kind(), packages, vulnerabilities));
            hasFix = listed.stream().anyMatch(each -> !each.fixedVersion().isEmpty());
            packages.packages()
                    .forEach(each ->
                            terms.add(SearchTerms.PACKAGE + each.version().name()));
        }

        return new AdvisoryState(
                counted.stream().mapToInt(AssessedAdvisory::severity).max().orElseThrow(),
                Threats.worst(
                        counted.stream().map(advisory -> advisory.reported().threat())),
                List.copyOf(assessed.keySet()),
                all.stream().map(AssessedAdvisory::gateRank).toList(),
                digestOf(all),
                SearchTerms.encode(terms.stream()),
                summary,
                hasFix,
                shown.map(StoredAllowlist::id).orElse(null),
                shown.map(stored -> stored.allowlist().type().name()).orElse(null),
                allowlists.stream()
                        .flatMap(stored -> Stream.ofNullable(stored.allowlist().expiresAt()))
                        .min(Comparator.naturalOrder())
                        .orElse(null),
                counted.stream()
                        .map(Group::of)
                        .collect(Collectors.toMap(
                                Group::key,
                                group -> group,
                                BinaryOperator.minBy(Comparator.comparing(Group::firstSeenAt))))
                        .values());
    }

    /** Returns the elements that pass the test, or all of them if none does. */
    private static <T> List<T> preferring(List<T> all, Predicate<T> test) {
        List<T> preferred = all.stream().filter(test).toList();
        return preferred.isEmpty() ? all : preferred;
    }

    private static List<String> termsOf(List<AssessedAdvisory> all, List<AssessedAdvisory> counted) {
        List<String> terms = new ArrayList<>();
        for (AssessedAdvisory advisory : all) {
            boolean isCounted = advisory.isOpen() || counted.size() == all.size();
            List<String> mainIds = advisory.reported().mainIds();
            for (String id : advisory.reported().ids()) {
                String prefix = mainIds.contains(id) ? SearchTerms.CVE : SearchTerms.ALIAS;
                terms.add((isCounted ? prefix : SearchTerms.DECIDED) + id);
            }
        }
        return terms;
    }

    private static long digestOf(List<AssessedAdvisory> all) {
        Hasher hasher = Hashing.farmHashFingerprint64().newHasher();
        for (AssessedAdvisory advisory : all) {
            hasher.putInt(advisory.row().number())
                    .putInt(advisory.reported().severity())
                    .putInt(advisory.gateRank());
            advisory.reported().ids().forEach(hasher::putUnencodedChars);
        }
        return hasher.hash().asLong();
    }
}
