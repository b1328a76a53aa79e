package dev.merlon.peers;

import dev.merlon.catalog.GitNames;
import dev.merlon.catalog.RepositoryRegistrar;
import dev.merlon.domain.Ids;
import dev.merlon.domain.PeerNames;
import dev.merlon.findings.streams.ScanStream;
import dev.merlon.findings.streams.ScanStreamRepository;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.imports.ScanStreamService;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.peers.PeerImporter.Destination;
import dev.merlon.tenancy.SubjectLocks;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Finds, creates and deletes Dependency-Track's projects, and keeps the current version on the default branch. */
@Service
public class PeerProjectService {
    public static final int MAX_NAME_LENGTH = 255;

    public record ProjectPage(List<PeerProject> projects, long total) {}

    private final PeerProjectRepository projects;
    private final PeerNameRepository names;
    private final UnversionedBranchFinder unversioned;
    private final PeerImporter importer;
    private final RepositoryRegistrar registrar;
    private final ScanStreamRepository streams;
    private final ScanStreamService streamService;
    private final SubjectLocks locks;
    private final Clock clock;

    PeerProjectService(
            PeerProjectRepository projects,
            PeerNameRepository names,
            UnversionedBranchFinder unversioned,
            PeerImporter importer,
            RepositoryRegistrar registrar,
            ScanStreamRepository streams,
            ScanStreamService streamService,
            SubjectLocks locks,
            Clock clock) {
        this.projects = projects;
        this.names = names;
        this.unversioned = unversioned;
        this.importer = importer;
        this.registrar = registrar;
        this.streams = streams;
        this.streamService = streamService;
        this.locks = locks;
        this.clock = clock;
    }

    public PeerProject get(String uuid, AccessScope access) {
        return Ids.parse(uuid.strip())
                .flatMap(projects::findById)
                .filter(project -> access.covers(project.repositoryId()))
                .orElseThrow(() -> MerlonException.notFound("project", uuid));
    }

    public PeerProject lookUp(String name, String version, AccessScope access) {
        return Optional.ofNullable(importer.destinationOf("name", name, access).id())
                .flatMap(repositoryId -> projects.findVersion(repositoryId, version))
                .orElseThrow(() -> MerlonException.notFound("project", (name + " " + version).strip()));
    }

    /** Lists projects by name, and a name's newest version first. Neither the name nor the search text is required. */
    public ProjectPage list(
            String name, String search, boolean onlyActive, long offset, long limit, AccessScope access) {
        AccessScope named =
                name.isEmpty() ? access : access.narrowedTo(Set.copyOf(names.findRepositories(name, access)), false);
        return projects.page(named, search, onlyActive, offset, limit);
    }

    /** Creates a project before its first BOM. */
    public PeerProject create(String name, String version, boolean isLatest, Caller caller) {
        Destination destination = importer.destinationOf("name", name, importer.accessOf(caller));
        GitNames.branch("version", version);
        UUID repositoryId = importer.register(destination, caller);
        if (projects.findVersion(repositoryId, version).isPresent()) {
            throw MerlonException.conflict("a project with this name and version already exists");
        }
        return findOrCreate(repositoryId, name, version, branchOf(repositoryId, version), isLatest, caller);
    }

    public PeerProject setLatest(PeerProject project, boolean isLatest, Caller caller) {
        return locks.inLockedTransaction(
                List.of(project.repositoryId()), () -> markAndReload(project, isLatest, caller));
    }

    /** Retires the streams of the project's BOMs and migration. Their findings are archived, and keep their decisions. */
    public void delete(PeerProject project, AccessScope access, Caller caller) {
        List<ScanStream> migrated =
                streams.findLive(project.repositoryId(), project.ref(), PeerNames.MIGRATED_BOM_CATEGORY);
        Stream.concat(liveStreamsOf(project).stream(), migrated.stream())
                .forEach(stream -> streamService.retire(stream.id().toString(), access, caller));
        locks.inLockedTransaction(List.of(project.repositoryId()), () -> {
            projects.delete(project.id());
            updateDefaultBranch(project, caller);
            return project;
        });
    }

    /** Returns the branch that a version has or would get. */
    String branchOf(@Nullable UUID repositoryId, String version) {
        if (!version.isEmpty() || repositoryId == null) {
            return GitNames.branch("projectVersion", version);
        }
        return unversioned.branchIn(repositoryId);
    }

    /** As in Dependency-Track, {@code isLatest} applies only to a new project. */
    PeerProject findOrCreate(
            UUID repositoryId, String name, String version, String branch, boolean isLatest, Caller caller) {
        Supplier<Optional<PeerProject>> find = () -> projects.findVersion(repositoryId, version);
        return find.get()
                .orElseGet(() -> locks.inLockedTransaction(
                        List.of(repositoryId),
                        () -> find.get().orElseGet(() -> {
                            projects.insert(Ids.newId(clock.instant()), repositoryId, name, version, branch);
                            return markAndReload(find.get().orElseThrow(), isLatest, caller);
                        })));
    }

    List<ScanStream> liveStreamsOf(PeerProject project) {
        return streams.findLive(project.repositoryId(), project.ref(), PeerNames.BOM_CATEGORY);
    }

    private PeerProject markAndReload(PeerProject project, boolean isLatest, Caller caller) {
        projects.setLatest(project, isLatest);
        updateDefaultBranch(project, caller);
        return projects.findById(project.id()).orElseThrow(() -> MerlonException.notFound("project", project.id()));
    }

    /** Without this, the first version that was ever uploaded would stay the default branch, and fill every list. */
    private void updateDefaultBranch(PeerProject changed, Caller caller) {
        List<PeerProject> versions = projects.findVersions(changed.repositoryId());
        Set<String> branches = Stream.concat(versions.stream(), Stream.of(changed))
                .map(PeerProject::branch)
                .collect(Collectors.toSet());
        if (versions.stream().noneMatch(version -> version.branch().isEmpty())) {
            boolean isInUse = streams.hasOthersOnDefaultBranch(
                    changed.repositoryId(), new String[] {PeerNames.BOM_CATEGORY, PeerNames.MIGRATED_BOM_CATEGORY});
            CurrentVersion.of(versions)
                    .ifPresent(current -> registrar.moveGuessedDefaultBranch(
                            current.repositoryId(), branches, current.branch(), isInUse, caller));
        }
    }
}
