package dev.merlon.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.merlon.domain.Ids;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.infra.SampleReplay;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** Finds or registers the repository of an import, and fills in the details that the catalog still lacks. */
@Service
@Transactional(propagation = Propagation.MANDATORY)
public class RepositoryRegistrar {
    private final RepositoryRepository repositories;
    private final NamespaceRepository namespaces;
    private final CatalogRepository catalog;
    private final AccessScopeResolver scopes;
    private final ApplicationEventPublisher events;
    private final Clock clock;

    RepositoryRegistrar(
            RepositoryRepository repositories,
            NamespaceRepository namespaces,
            CatalogRepository catalog,
            AccessScopeResolver scopes,
            ApplicationEventPublisher events,
            Clock clock) {
        this.repositories = repositories;
        this.namespaces = namespaces;
        this.catalog = catalog;
        this.scopes = scopes;
        this.events = events;
        this.clock = clock;
    }

    /** Finds the reported repository. A token limited to other repositories gets "not found" even if it exists. */
    @Transactional(readOnly = true)
    public Optional<Repository> find(ReportedRepository reported, Caller caller) {
        String name = reported.name();
        Platform platform = reported.platform();
        AccessScope access = scopes.resolve(caller, ScopeParameters.NONE);
        Optional<Repository> found = platform == null
                ? findOnAnyPlatform(requireNonNull(name), access)
                : Optional.ofNullable(reported.hostId())
                        .flatMap(id -> repositories.findByPlatformAndHostId(platform, id))
                        .or(() -> Optional.ofNullable(name)
                                .flatMap(path -> repositories.findByPlatformAndNameKey(platform, GitNames.key(path))));
        if (!access.covers(found.map(Repository::id).orElse(null))) {
            throw MerlonException.notFound("repository", name == null ? String.valueOf(reported.hostId()) : name);
        }
        if (found.isEmpty() && name == null) {
            throw MerlonException.badField(
                    "repository", "is required, since no repository has that id on its host yet");
        }
        found.ifPresent(RepositoryRegistrar::rejectSample);
        found.ifPresent(repository -> rejectSharedRepository(repository, access));
        found.ifPresent(repository -> rejectUnconfirmedHostId(repository, reported, caller));
        return found;
    }

    /** Finds or registers the repository. A new one has no namespace until {@link #assignNamespace} is called. */
    public Repository findOrRegister(ReportedRepository reported, Caller caller) {
        return find(reported, caller).orElseGet(() -> {
            insertIfAbsent(requireNonNullElse(reported.platform(), Platform.GITHUB), requireNonNull(reported.name()));
            return find(reported, caller).orElseThrow();
        });
    }

    /** Reloads the repository once the import holds its lock, and returns a warning for each detail that differs. */
    public List<String> refreshAndCheck(Repository repository, ReportedRepository reported) {
        catalog.refresh(repository);
        String fix = "PATCH /admin/repositories/" + repository.id();
        if (repository.isArchived()) {
            throw MerlonException.conflict("the repository " + Validate.quoted(repository.name())
                    + " is archived; set isArchived to false with " + fix);
        }
        if (differ(reported.hostId(), repository.hostId())) {
            throw MerlonException.conflict(
                    "the repository " + Validate.quoted(repository.name()) + " has the id " + repository.hostId()
                            + " on its host, not " + reported.hostId() + "; rename it or change its id with " + fix);
        }
        RepositoryNamespace owner = repository.owner();
        Map<String, Boolean> differences = new TreeMap<>(Map.of(
                "repository", reported.name() != null && !hasSameName(repository, reported),
                "cloneUrl", differ(reported.cloneUrl(), repository.cloneUrl()),
                "the owner's id", owner != null && differ(reported.ownerHostId(), owner.hostId()),
                "defaultBranch",
                        repository.isDefaultBranchGiven()
                                && differ(reported.defaultBranch(), repository.defaultBranch())));
        return differences.entrySet().stream()
                .filter(Map.Entry::getValue)
                .map(fact -> fact.getKey() + " differs from the catalog's, which is kept; " + fix + " changes it")
                .toList();
    }

    /** Returns what the default branch will be after this import. The imported branch is empty if none is named. */
    public String defaultBranch(Repository repository, ReportedRepository reported, String importedBranch) {
        if (reported.defaultBranch() != null && !repository.isDefaultBranchGiven()) {
            return reported.defaultBranch();
        }
        return repository.defaultBranchAfter(importedBranch);
    }

    /**
     * Replaces a guessed default branch, for branch imports only. Call it before looking up the import's scan streams,
     * because streams that named no branch move to the new default branch.
     */
    public void replaceGuessedDefaultBranch(
            Repository repository, ReportedRepository reported, String importedBranch, Caller caller) {
        if (differ(defaultBranch(repository, reported, importedBranch), repository.defaultBranch())) {
            updateDefaultBranch(repository, reported, importedBranch, caller);
        }
    }

    /**
     * Moves a guessed default branch from one of a repository's versions to another. A guess that names any other
     * scanned branch stays. The caller must hold the repository's lock.
     *
     * @param isInUse whether the default branch has other scans than those of versions. An assumed one then stays too.
     */
    public void moveGuessedDefaultBranch(
            UUID repositoryId, Set<String> versions, String current, boolean isInUse, Caller caller) {
        Repository repository = repositories.findById(repositoryId).orElseThrow();
        String guess = repository.defaultBranch();
        repository.moveGuessedDefaultBranch(versions, current, isInUse);
        announceDefaultBranch(repository, guess, caller);
    }

    /** Stores details that the catalog lacks. Not for pull request imports, whose CI job may run untrusted code. */
    public void fillInMissing(
            Repository repository, ReportedRepository reported, String importedBranch, Caller caller) {

        if (reported.hostId() != null && !repository.isHostIdConfirmed()) {
            repository.setHostId(reported.hostId(), !caller.isLimited());
        }
        if (repository.cloneUrl() == null) {
            repository.setCloneUrl(reported.cloneUrl());
        }
        repository.touch(clock.instant());
        updateDefaultBranch(repository, reported, importedBranch, caller);
    }

    /**
     * Links the repository to its namespace, and stores the namespace's host id if it has none. An import does this
     * last, because repositories share the namespace's row and their imports would wait for its lock.
     */
    public void assignNamespace(Repository repository, @Nullable String ownerHostId) {
        RepositoryNamespace owner = repository.owner();
        if (owner == null) {
            owner = findOrCreateNamespace(repository.platform(), repository.name());
            repository.rename(repository.name(), owner);
        }
        if (owner != null && ownerHostId != null) {
            namespaces.fillInHostId(owner.id(), ownerHostId);
        }
    }

    boolean insertIfAbsent(Platform platform, String name) {
        Instant now = clock.instant();
        return repositories.insertIfAbsent(Ids.newId(now), platform.name(), name, GitNames.key(name), now) == 1;
    }

    @Nullable
    RepositoryNamespace findOrCreateNamespace(Platform platform, String repository) {
        int slash = repository.lastIndexOf('/');
        if (slash < 0) {
            return null;
        }
        String name = repository.substring(0, slash);
        namespaces.insertIfAbsent(Ids.newId(clock.instant()), platform.name(), name, GitNames.key(name));
        return namespaces.getByPlatformAndNameKey(platform, GitNames.key(name));
    }

    private void updateDefaultBranch(
            Repository repository, ReportedRepository reported, String importedBranch, Caller caller) {
        String guess = repository.defaultBranch();
        String branch = defaultBranch(repository, reported, importedBranch);
        if (reported.defaultBranch() != null) {
            repository.setDefaultBranch(branch);
        } else {
            repository.guessDefaultBranch(importedBranch);
        }
        announceDefaultBranch(repository, guess, caller);
    }

    private void announceDefaultBranch(Repository repository, @Nullable String guess, Caller caller) {
        repositories.flush();
        String branch = repository.defaultBranch();
        if (guess != null && branch != null && !guess.equals(branch)) {
            events.publishEvent(new DefaultBranchGuessReplaced(repository.id(), guess, branch));
            events.publishEvent(new RepositoryChanged.DefaultBranch(repository.id(), caller.accountId()));
        }
    }

    /** A real report in a sample repository would be deleted with the sample. */
    private static void rejectSample(Repository repository) {
        if (repository.isSample() && !SampleReplay.isActive()) {
            throw MerlonException.badValue(
                    "repository", repository.name(), "is sample data, which takes no reports; use another name");
        }
    }

    /** Finds the one accessible repository with this path. An archived one counts only if there is no active one. */
    private Optional<Repository> findOnAnyPlatform(String path, AccessScope access) {
        List<Repository> named =
                repositories.findByPlatformInAndNameKeyOrderByPlatform(List.of(Platform.values()), GitNames.key(path));
        List<Repository> accessible =
                named.stream().filter(found -> access.covers(found.id())).toList();
        List<Repository> active =
                accessible.stream().filter(found -> !found.isArchived()).toList();
        if (active.size() > 1) {
            List<Platform> platforms = active.stream().map(Repository::platform).toList();
            throw MerlonException.badField(
                    "platform",
                    "is required, since " + Validate.quoted(path) + " is a repository on each of " + platforms);
        }
        return (active.isEmpty() ? accessible : active).stream().findFirst();
    }

    /** An import can close any finding of its repository, and its gate lists them. */
    private void rejectSharedRepository(Repository repository, AccessScope access) {
        AccessScope one = access.narrowedTo(Set.of(repository.id()), false);
        if (!scopes.narrowToWholeRepositories(one).covers(repository.id())) {
            throw MerlonException.forbidden("the repository " + Validate.quoted(repository.name())
                    + " has findings that the caller's teams do not own; import with a token that is limited to"
                    + " repositories instead");
        }
    }

    /** A limited token could claim another repository's host id, and then read the imports meant for that one. */
    private static void rejectUnconfirmedHostId(Repository repository, ReportedRepository reported, Caller caller) {
        if (!hasSameName(repository, reported)
                && !repository.isHostIdConfirmed()
                && !Set.of(repository.id()).equals(caller.repositoryIds())) {
            throw MerlonException.conflict("only a limited token has said that the id " + repository.hostId()
                    + " is that of " + Validate.quoted(repository.name())
                    + "; confirm or clear it with PATCH /admin/repositories/" + repository.id());
        }
    }

    private static boolean hasSameName(Repository repository, ReportedRepository reported) {
        return reported.name() != null && GitNames.key(reported.name()).equals(GitNames.key(repository.name()));
    }

    private static boolean differ(@Nullable String reported, @Nullable String known) {
        return reported != null && known != null && !reported.equals(known);
    }
}
