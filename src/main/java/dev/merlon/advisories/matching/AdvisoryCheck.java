package dev.merlon.advisories.matching;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.Streams;
import dev.merlon.advisories.osv.OsvStore;
import dev.merlon.catalog.Repository;
import dev.merlon.domain.packages.ListedPackage;
import dev.merlon.domain.packages.PackageDetails;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.domain.packages.Vulnerability;
import dev.merlon.domain.packages.VulnerablePackage;
import dev.merlon.domain.scan.KnownFinding;
import dev.merlon.imports.derived.CheckOutcome;
import dev.merlon.imports.derived.PackageList;
import dev.merlon.imports.derived.PackageListCheck;
import dev.merlon.infra.sql.BatchBuffer;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.packages.AdvisoryBuilder;
import dev.merlon.parsers.packages.FoundPackage;
import dev.merlon.parsers.packages.PackageCollector;
import dev.merlon.parsers.packages.PackageTarget;
import dev.merlon.tenancy.JobQueue;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Derives dependency and container findings from a package list, by matching it to the stored advisories. */
@Component
class AdvisoryCheck implements PackageListCheck {
    private static final int PACKAGES_PER_LOOKUP = 2_500;

    private final OsvStore store;
    private final JobQueue jobs;

    AdvisoryCheck(OsvStore store, JobQueue jobs) {
        this.store = store;
        this.jobs = jobs;
    }

    @Override
    public String name() {
        return "advisories";
    }

    @Override
    public Run start() {
        return new AdvisoryRun();
    }

    private final class AdvisoryRun implements Run {
        private final OsvStore.Contents contents = store.contents();
        private final AdvisoryMatcher matcher = new AdvisoryMatcher(store);
        private final Map<String, Boolean> isWithdrawnById = new HashMap<>();

        @Override
        public boolean appliesTo(@Nullable Repository repository) {
            return !contents.isEmpty();
        }

        @Override
        public CheckOutcome check(PackageList list, ReportSink.Results results) {
            PackageCollector collector = new PackageCollector(new PackageTarget(list.image()), results);
            UncheckedPackages unchecked = new UncheckedPackages();
            GemBuilds gems = new GemBuilds();
            unchecked.addUnnamed(list.unnamed());
            BatchBuffer<ListedPackage> batches = new BatchBuffer<>(PACKAGES_PER_LOOKUP, batch -> {
                List<PackageQuery> queries =
                        batch.stream().map(PackageQuery::of).toList();
                Map<PackageQuery, List<AdvisoryMatcher.Match>> matches = matcher.match(queries);
                Streams.forEachPair(batch.stream(), queries.stream(), (listed, query) -> {
                    unchecked.add(listed, query, contents, matcher.hasRecordsOf(query));
                    List<AdvisoryMatcher.Match> found = requireNonNull(matches.get(query));
                    if (!found.isEmpty()
                            && list.image() == null
                            && listed.version().ecosystem().equals("gem")) {
                        gems.add(new GemBuilds.Matched(listed, found));
                    } else {
                        found.forEach(match -> add(listed, listed.version(), match, list, collector));
                    }
                });
            });
            list.entries().accept(listed -> {
                if (!listed.isOperatingSystem()) {
                    batches.add(listed);
                }
            });
            batches.flush();
            gems.forEach((build, version) ->
                    build.matches().forEach(match -> add(build.listed(), version, match, list, collector)));
            collector.finishPackages(null);
            return unchecked.toOutcome();
        }

        @Override
        public List<PackageVersion> packagesOf(KnownFinding finding) {
            return finding.details(PackageDetails.class).packages().stream()
                    .map(VulnerablePackage::version)
                    .toList();
        }

        @Override
        public boolean isWithdrawn(KnownFinding finding) {
            return finding.details(PackageDetails.class).packages().stream()
                    .flatMap(each -> each.vulnerabilities().stream())
                    .allMatch(flaw -> isWithdrawnById.computeIfAbsent(flaw.id(), absent -> hasWithdrawnRecord(flaw)));
        }

        @Override
        public void beforeCommit(List<UUID> streamIds) {
            if (store.holdGeneration() != contents.generation()) {
                streamIds.forEach(id -> jobs.enqueue(AdvisoryMatchJob.OF_STREAM, id.toString()));
            }
        }

        private boolean hasWithdrawnRecord(Vulnerability flaw) {
            Set<String> ids = flaw.ids().map(id -> id.toUpperCase(Locale.ROOT)).collect(Collectors.toSet());
            return store.findNamed(ids).stream()
                    .anyMatch(record -> record.withdrawn() != null
                            && ids.contains(record.id().toUpperCase(Locale.ROOT)));
        }
    }

    private static void add(
            ListedPackage listed,
            PackageVersion reportedAs,
            AdvisoryMatcher.Match match,
            PackageList list,
            PackageCollector collector) {
        AdvisoryBuilder advisory = match.toAdvisory();
        list.suppressions().get().findReason(listed.version(), match.ids()).ifPresent(advisory::suppressed);
        collector.add(
                new FoundPackage(reportedAs, listed.manifest(), 0, listed.direct(), List.of(listed.imageFile())),
                advisory);
    }
}
