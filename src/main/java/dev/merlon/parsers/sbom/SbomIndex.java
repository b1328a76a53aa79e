package dev.merlon.parsers.sbom;

import dev.merlon.domain.packages.ContainerImage;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.domain.scan.Scan;
import dev.merlon.domain.scan.ScanRevision;
import dev.merlon.domain.scan.ScanRoot;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.ReportException;
import dev.merlon.parsers.ReportSink;
import dev.merlon.parsers.input.ByteCounter;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.FilePath;
import dev.merlon.parsers.mapping.ReportTimes;
import dev.merlon.parsers.mapping.RepositoryPaths;
import dev.merlon.parsers.mapping.TextLimits;
import dev.merlon.parsers.packages.ApplicationNames;
import dev.merlon.parsers.packages.DependencyGraph;
import dev.merlon.parsers.packages.DistroPackages;
import dev.merlon.parsers.packages.FoundPackage;
import dev.merlon.parsers.packages.ImageNames;
import dev.merlon.parsers.packages.PackageCollector;
import dev.merlon.parsers.packages.PackageMetadata;
import dev.merlon.parsers.packages.PackageTarget;
import dev.merlon.parsers.packages.ScannedPath;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The entries of an SBOM, with the manifests that contain each and whether it is direct. */
final class SbomIndex {
    // Estimated heap sizes, not counting text.
    private static final int ENTRY_BYTES = 450;
    private static final int LINK_BYTES = 150;

    private final ReadOptions options;
    private final ReportSink sink;
    private final RepositoryPaths paths;
    private final List<SbomEntry> entries = new ArrayList<>();
    private final DependencyGraph graph = new DependencyGraph();
    private final Set<String> roots = new LinkedHashSet<>();
    private final Map<String, List<Position>> positions = new HashMap<>();
    private @Nullable List<String> imageReferences;
    private String applicationName = "";
    private @Nullable ScanRoot application;
    private ScannedPath scanned = ScannedPath.TOP;
    private boolean isInImage;
    private boolean isIncomplete;
    private final ByteCounter bytes = new ByteCounter(
            128, "the SBOM's components and graph take more than %d MiB; send it in parts", ReportException::tooLarge);

    private record Position(String manifest, @Nullable Boolean direct, DependencyGraph.Path path) {
        static final List<Position> UNKNOWN = List.of(new Position("", null, DependencyGraph.Path.EMPTY));
    }

    SbomIndex(ReadOptions options, ReportSink sink) {
        this.options = options;
        this.sink = sink;
        this.paths = new RepositoryPaths(options, sink);
    }

    void add(SbomEntry entry) {
        PackageVersion version = entry.version();
        countBytes(ENTRY_BYTES, entry.ref(), entry.file(), version.name(), version.version(), version.purl());
        bytes.add(entry.metadata().length());
        entries.add(entry);
    }

    void addDependency(String parent, String child) {
        if (!parent.isEmpty() && !child.isEmpty()) {
            countBytes(LINK_BYTES, child, graph.childrenOf(parent).isEmpty() ? parent : "");
            graph.add(parent, child);
        }
    }

    /** Records that the document describes this project, so that its children are direct dependencies. */
    void addProject(String ref) {
        roots.add(ref);
    }

    /** Records the image. The version is a tag or digest. Other references help if the name is a file or an id. */
    void setImage(String name, String version, List<String> others) {
        String versioned = version.isEmpty() ? name : name + (version.contains(":") ? "@" : ":") + version;
        imageReferences =
                Stream.concat(Stream.of(name, versioned), others.stream()).toList();
    }

    List<SbomEntry> entries() {
        return entries;
    }

    /** Records the application that the document describes. The group and the version may be empty. */
    void setApplication(String group, String name, String version) {
        applicationName = name;
        application = ApplicationNames.root(group, name, version, options);
    }

    /** Records that packages may be missing, so that the document covers nothing. */
    void markIncomplete() {
        isIncomplete = true;
    }

    /** Starts the scan. Call it after all entries and dependencies have been added. */
    PackageCollector startScan(String tool, String version, String category, String createdAt) {
        PackageTarget target = PackageTarget.of(image(), options);
        isInImage = target.image() != null;
        entries.stream().filter(entry -> entry.role().isManifest()).forEach(this::locateUnder);
        if (imageReferences == null) {
            locateUnderRoots();
        }
        String name = Text.cutWithHash(tool.strip().toLowerCase(Locale.ROOT), TextLimits.LABEL);
        ScanRoot root = isInImage || imageReferences != null ? null : application;
        if (root != null && isTrivy(name)) {
            // Trivy names the path that it scanned, where other tools name an application.
            scanned = ScannedPath.of(applicationName, manifests());
            root = scanned.root(options);
        }
        ScanRevision revision = new ScanRevision("", "", ReportTimes.parse(createdAt), null);
        Scan scan = target.toScan(name, version, category).withRoot(root).withRevision(revision);
        return new PackageCollector(target, sink.startScan(scan));
    }

    static boolean isTrivy(String tool) {
        return tool.strip().toLowerCase(Locale.ROOT).startsWith("trivy");
    }

    /** Adds all packages to the inventory and states the coverage. See {@link PackageCollector#covered}. */
    void fillInventory(PackageCollector collector, boolean isChecked) {
        if (entries.stream().noneMatch(SbomIndex::isPackage)) {
            collector.failed("the SBOM lists no packages");
            return;
        }
        collector.openInventory();
        Map<String, PackageVersion> byRef = new HashMap<>();
        entries.stream()
                .filter(entry -> !graph.childrenOf(entry.ref()).isEmpty() && isPackage(entry))
                .forEach(entry -> byRef.putIfAbsent(entry.ref(), entry.version()));
        List<PackageVersion> systems = operatingSystems();
        for (SbomEntry entry : entries) {
            if (entry.role() == SbomEntry.Role.OPERATING_SYSTEM) {
                collector.addOperatingSystem(entry.version(), entry.ref());
            } else if (entry.role() == SbomEntry.Role.PACKAGE) {
                PackageMetadata metadata = systems.size() == 1 ? inSystem(entry, systems.get(0)) : entry.metadata();
                for (Position position : positions.getOrDefault(entry.ref(), Position.UNKNOWN)) {
                    collector.addToInventory(
                            occurrence(entry, position), entry.ref(), metadata, names(position.path(), byRef));
                }
            }
        }
        if (!isIncomplete) {
            collector.covered(scanned.coverage(paths), isChecked);
        }
    }

    private static PackageMetadata inSystem(SbomEntry entry, PackageVersion system) {
        PackageMetadata own = entry.metadata();
        return own.withDistro(DistroPackages.inSystem(entry.version(), own.distro(), system.name(), system.version()));
    }

    private static List<String> names(DependencyGraph.Path path, Map<String, PackageVersion> byRef) {
        return path.refs().stream()
                .filter(byRef::containsKey)
                .map(byRef::get)
                .map(DependencyGraph::stepName)
                .toList();
    }

    private List<PackageVersion> operatingSystems() {
        return entries.stream()
                .filter(entry -> entry.role() == SbomEntry.Role.OPERATING_SYSTEM)
                .map(SbomEntry::version)
                .distinct()
                .toList();
    }

    private static boolean isPackage(SbomEntry entry) {
        return entry.role().isListed() && !entry.version().name().isEmpty();
    }

    private List<String> manifests() {
        return entries.stream()
                .map(SbomEntry::file)
                .filter(file -> !file.isEmpty())
                .distinct()
                .toList();
    }

    /** Returns one occurrence for each manifest that contains the entry, and always at least one. */
    List<FoundPackage> occurrences(SbomEntry entry) {
        return positions.getOrDefault(entry.ref(), Position.UNKNOWN).stream()
                .map(position -> occurrence(entry, position))
                .toList();
    }

    private FoundPackage occurrence(SbomEntry entry, Position position) {
        String manifest = Text.firstNonBlank(position.manifest(), entry.file());
        String path = isInImage || manifest.isEmpty() ? "" : paths.findingPath(FilePath.of(manifest));
        List<String> imageFiles = List.of(Text.firstNonBlank(entry.file(), manifest));
        return new FoundPackage(entry.version(), path, 0, position.direct(), imageFiles);
    }

    private @Nullable ContainerImage image() {
        if (imageReferences == null) {
            return null;
        }
        PackageVersion system = operatingSystems().stream().findFirst().orElse(new PackageVersion("", "", "", ""));
        return ImageNames.of(imageReferences, system.name(), system.version());
    }

    /** If a lock file has no graph, Trivy lists every package as its child, which does not make them direct. */
    private void locateUnder(SbomEntry manifest) {
        Set<String> top = graph.childrenOf(manifest.ref());
        Map<String, DependencyGraph.Path> descendants = graph.reachableFrom(top);
        boolean hasGraph = descendants.size() > top.size();
        boolean hasProject = manifest.role() == SbomEntry.Role.PROJECT_MANIFEST && top.size() == 1;
        Set<String> direct = hasProject ? graph.childrenOf(top.iterator().next()) : top;
        Map<String, DependencyGraph.Path> fromDirect = hasProject ? graph.reachableFrom(direct) : descendants;
        for (String ref : descendants.keySet()) {
            boolean isProject = top.contains(ref) && !direct.contains(ref);
            Boolean isDirect = (hasGraph && !isProject) ? direct.contains(ref) : null;
            locate(
                    ref,
                    new Position(manifest.file(), isDirect, fromDirect.getOrDefault(ref, DependencyGraph.Path.EMPTY)));
        }
    }

    private void locateUnderRoots() {
        Set<String> direct = new LinkedHashSet<>();
        roots.forEach(root -> direct.addAll(graph.childrenOf(root)));
        entries.stream()
                .filter(entry -> entry.role() != SbomEntry.Role.PACKAGE)
                .forEach(entry -> direct.remove(entry.ref()));
        graph.reachableFrom(direct).forEach((ref, path) -> {
            if (!positions.containsKey(ref) && !roots.contains(ref)) {
                locate(ref, new Position("", direct.contains(ref), path));
            }
        });
    }

    private void locate(String ref, Position position) {
        countBytes(LINK_BYTES);
        positions.computeIfAbsent(ref, absent -> new ArrayList<>(1)).add(position);
    }

    /** Counts the memory of a map entry that a parser keeps beside the index. */
    void countLink(String... texts) {
        countBytes(LINK_BYTES, texts);
    }

    private void countBytes(int overhead, String... texts) {
        bytes.add(overhead + Stream.of(texts).mapToLong(String::length).sum());
    }
}
