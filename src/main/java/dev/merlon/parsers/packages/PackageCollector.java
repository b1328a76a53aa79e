package dev.merlon.parsers.packages;

import dev.merlon.domain.Kind;
import dev.merlon.domain.OccurrenceCollector;
import dev.merlon.domain.ReportedOccurrences.Entry;
import dev.merlon.domain.packages.ContainerImage;
import dev.merlon.domain.packages.DistroPackage;
import dev.merlon.domain.packages.ListedPackage;
import dev.merlon.domain.packages.PackageDetails;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.domain.packages.Vulnerability;
import dev.merlon.domain.packages.VulnerablePackage;
import dev.merlon.domain.scan.Coverage;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportException;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.ByteCounter;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.FilePath;
import dev.merlon.parsers.mapping.TextLimits;
import dev.merlon.redaction.Redactor;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.function.Consumer;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Groups one scan's advisories by package. A finding is a whole package or image, and its results can be anywhere in
 * the file, so no observation is emitted until {@link #finish}.
 */
public final class PackageCollector {
    /** The cause of failure for an audit of nothing. */
    public static final String NO_PACKAGES = "it found no packages to check";

    private static final int MAX_RESULTS_IN_FINDING = 100_000;

    // Estimated heap sizes.
    private static final int PACKAGE_BYTES = 400;
    private static final int RECORD_BYTES = 300;
    private static final int TEXT_BYTES = 90;
    private static final int REFERENCE_BYTES = 8;

    /** Finds the outer archive in a path. Some tools give a library's path inside it, and others only the archive. */
    private static final Pattern OUTER_ARCHIVE = Pattern.compile("\\.[jwe]ar(?=[/:!])");

    private final @Nullable ContainerImage image;
    private final ReportSink.Results results;
    private final SortedMap<Key, PackageEntry> packages = new TreeMap<>(
            Comparator.comparing(Key::manifest).thenComparing(Key::name).thenComparing(Key::version));
    private final Map<String, String> texts = new HashMap<>();
    private final Map<Vulnerability, Vulnerability> records = new HashMap<>();
    private final OccurrenceCollector imageFiles = new OccurrenceCollector();
    private final TyposquatDetector typosquats = new TyposquatDetector();
    private @Nullable Consumer<ListedPackage> inventory;
    private final ByteCounter bytes = new ByteCounter(
            192,
            "the report's packages and advisories take more than %d MiB; send it in parts",
            ReportException::tooLarge);
    private int total;

    private record Key(String manifest, String name, String version) {
        static Key of(FoundPackage found) {
            PackageVersion version = found.version();
            return new Key(found.manifest(), version.packageKey(), version.version());
        }
    }

    public PackageCollector(PackageTarget target, ReportSink.Results results) {
        this.image = target.image();
        this.results = results;
    }

    /** Starts the scan of a tool whose report names neither an image nor a folder. The version may be empty. */
    public static PackageCollector start(String tool, String version, ReadOptions options, ReportSink sink) {
        PackageTarget target = PackageTarget.of(null, options);
        return new PackageCollector(target, sink.startScan(target.toScan(tool, version, "")));
    }

    /** Adds one result. It counts as a skip if the package has no name or the advisory has no id. */
    public void add(FoundPackage reported, AdvisoryBuilder advisory) {
        add(reported, advisory, 1);
    }

    /** Adds an advisory for a package in one or more manifests. A "not affected" statement is not a result. */
    public void add(List<FoundPackage> occurrences, AdvisoryBuilder advisory, boolean isResult) {
        add(occurrences.get(0), advisory, isResult ? 1 : 0);
        occurrences.stream().skip(1).forEach(found -> add(found, advisory, 0));
    }

    private void add(FoundPackage reported, AdvisoryBuilder advisory, int count) {
        PackageVersion version = reported.version();
        if (version.name().isEmpty() || !advisory.hasId()) {
            if (count > 0) {
                results.skip(advisory.hasId() ? "the advisory names no package" : "the advisory has no id");
            }
            return;
        }
        FoundPackage found = normalise(reported);
        PackageEntry entry = packages.computeIfAbsent(Key.of(found), absent -> {
            bytes.add(PACKAGE_BYTES
                    + 2L * version.name().length()
                    + version.version().length()
                    + version.purl().length());
            return new PackageEntry(found);
        });
        Vulnerability record = records.computeIfAbsent(advisory.build(version.ecosystem(), this::intern), fresh -> {
            bytes.add(RECORD_BYTES);
            return fresh;
        });
        entry.records.add(record);
        entry.mergeLocation(found);
        bytes.add((long) REFERENCE_BYTES * (1 + record.aliases().size()));
        if (image != null) {
            reported.imageFiles().forEach(file -> addOccurrence(version, file));
        }
        entry.results += count;
        total += count;
        if ((image == null ? entry.records.size() : total) > MAX_RESULTS_IN_FINDING) {
            throw ReportException.tooLarge(
                    "one package or image has more than %d advisories".formatted(MAX_RESULTS_IN_FINDING));
        }
    }

    /** Declares that the report lists all packages, even if {@link #addToInventory} is never called. */
    public Consumer<ListedPackage> openInventory() {
        if (inventory == null) {
            inventory = results.openInventory(image);
        }
        return inventory;
    }

    /**
     * Adds a package to the inventory. Call it only for a report that lists all packages. If the package was
     * {@linkplain #add added} earlier, this also fills in its line and whether it is direct.
     */
    public void addToInventory(FoundPackage reported, String bomRef, PackageMetadata metadata, List<String> path) {
        FoundPackage found = normalise(reported);
        String imageFile = image == null || reported.imageFiles().isEmpty()
                ? ""
                : pathInImage(reported.imageFiles().get(0));
        openInventory()
                .accept(new ListedPackage(
                        found.version(),
                        found.manifest(),
                        imageFile,
                        found.direct(),
                        path,
                        Text.cutWithHash(bomRef, TextLimits.NAME),
                        metadata.distro(),
                        metadata.licenses(),
                        metadata.isDevelopment(),
                        false));
        if (found.version().name().isEmpty()) {
            return;
        }
        typosquats.checkName(found);
        PackageEntry entry = packages.get(Key.of(found));
        if (entry != null) {
            entry.mergeLocation(found);
        }
    }

    /** Adds the entry with which an SBOM names its operating system. */
    public void addOperatingSystem(PackageVersion system, String bomRef) {
        String ref = Text.cutWithHash(bomRef, TextLimits.NAME);
        openInventory()
                .accept(new ListedPackage(
                        system, "", "", null, List.of(), ref, DistroPackage.NONE, List.of(), false, true));
    }

    /**
     * States that the report covers the packages within these limits. Call it after the last package is listed.
     *
     * @param isChecked whether the report shows that its packages were checked against advisories
     */
    public void covered(Coverage limits, boolean isChecked) {
        boolean listsAll = inventory != null;
        limits.onlyKinds(Set.of(image == null ? Kind.DEPENDENCY : Kind.CONTAINER, Kind.SUPPLY_CHAIN))
                .except(finding ->
                        finding.kind() == Kind.SUPPLY_CHAIN && !typosquats.isRuledOut(finding, listsAll, isChecked));
        results.covered(isChecked ? limits : limits.withoutAdvisoryCheck());
    }

    /** Returns the estimated heap size, for a parser that keeps many collectors open. */
    public long heldBytes() {
        return bytes.bytes();
    }

    /** See {@link ReportSink.Results#failed}. */
    public void failed(String cause) {
        results.failed(cause);
    }

    public void finish() {
        finish(null);
    }

    /** Emits the observations, each with the {@linkplain PackageDetails#reportFolder report's folder}. */
    public void finish(@Nullable String reportFolder) {
        finishPackages(reportFolder);
        typosquats.observations().forEach(observation -> results.add(observation, 0));
    }

    /** Like {@link #finish}, but emits no supply chain observations. */
    public void finishPackages(@Nullable String reportFolder) {
        List<VulnerablePackage> inImage = new ArrayList<>();
        for (PackageEntry entry : packages.values()) {
            FoundPackage found = entry.found;
            List<Vulnerability> merged =
                    AdvisoryMerger.merge(found.version().ecosystem(), new LinkedHashSet<>(entry.records));
            typosquats.checkAdvisories(found, merged);
            if (image == null) {
                results.add(PackageObservations.dependency(found, merged, reportFolder), entry.results);
            } else {
                inImage.add(new VulnerablePackage(found.version(), found.direct(), merged));
            }
        }
        if (image != null && !inImage.isEmpty()) {
            results.add(PackageObservations.container(image, List.copyOf(inImage), imageFiles.build()), total);
        }
    }

    /** A path in an image starts at the image's root, so neither a checkout nor a monorepo's folder applies to it. */
    private static String pathInImage(String file) {
        String belowRoot = FilePath.of(file).text();
        // Tools disagree on the leading slash.
        return belowRoot.isEmpty() ? "" : Redactor.IDENTIFIER.mask("/" + belowRoot, TextLimits.NAME);
    }

    private void addOccurrence(PackageVersion version, String file) {
        String path = pathInImage(file);
        if (path.isEmpty()) {
            return;
        }
        boolean isHeld = imageFiles.add(Entry.ofPackage(path, version.name(), version.version()));
        bytes.add(REFERENCE_BYTES + (isHeld ? RECORD_BYTES + 2L * path.length() : 0));
    }

    private FoundPackage normalise(FoundPackage found) {
        if (image != null) {
            return new FoundPackage(found.version(), "", 0, found.direct());
        }
        Matcher archive = OUTER_ARCHIVE.matcher(found.manifest());
        boolean isNested = found.version().ecosystem().equals("maven") && archive.find();
        String manifest = isNested ? found.manifest().substring(0, archive.end()) : found.manifest();
        return new FoundPackage(found.version(), intern(manifest), found.line(), found.direct());
    }

    private String intern(String text) {
        return texts.computeIfAbsent(text, fresh -> {
            bytes.add(TEXT_BYTES + (fresh.chars().allMatch(character -> character < 256) ? 1L : 2L) * fresh.length());
            return fresh;
        });
    }

    /** One version of a package in one manifest, with an advisory record for each result. */
    private static final class PackageEntry {
        private static final Comparator<PackageVersion> FULLEST_FIRST = Comparator.<PackageVersion, Boolean>comparing(
                        version -> version.purl().isEmpty())
                .thenComparing(PackageVersion::name)
                .thenComparing(PackageVersion::purl);

        final List<Vulnerability> records = new ArrayList<>(1);
        FoundPackage found;
        int results;

        PackageEntry(FoundPackage found) {
            this.found = found;
        }

        void mergeLocation(FoundPackage other) {
            boolean isFuller = FULLEST_FIRST.compare(other.version(), found.version()) < 0;
            boolean isEarlier = found.line() == 0 || (other.line() > 0 && other.line() < found.line());
            boolean isMoreDirect = found.direct() == null || Objects.equals(other.direct(), true);
            found = new FoundPackage(
                    isFuller ? other.version() : found.version(),
                    found.manifest(),
                    isEarlier ? other.line() : found.line(),
                    isMoreDirect ? other.direct() : found.direct());
        }
    }
}
