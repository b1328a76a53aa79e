package dev.merlon.catalog;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.merlon.audit.AuditContext;
import dev.merlon.catalog.owners.TeamService;
import dev.merlon.domain.Ids;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.PageRequest;
import dev.merlon.infra.paging.SortOrder;
import dev.merlon.tenancy.SubjectLocks;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.data.domain.Sort;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Lists, registers and updates repositories for the API. Imports use {@link RepositoryRegistrar}. */
@Service
public class RepositoryService {
    private final RepositoryRepository repositories;
    private final CatalogRepository catalog;
    private final RepositoryRegistrar registrar;
    private final TeamService teams;
    private final PolicyService policies;
    private final SubjectLocks locks;
    private final ApplicationEventPublisher events;
    private final Clock clock;

    RepositoryService(
            RepositoryRepository repositories,
            CatalogRepository catalog,
            RepositoryRegistrar registrar,
            TeamService teams,
            PolicyService policies,
            SubjectLocks locks,
            ApplicationEventPublisher events,
            Clock clock) {
        this.teams = teams;
        this.policies = policies;
        this.repositories = repositories;
        this.catalog = catalog;
        this.registrar = registrar;
        this.locks = locks;
        this.events = events;
        this.clock = clock;
    }

    /** Lists repositories in order of id. The search text may appear anywhere in the full path. */
    @Transactional(readOnly = true)
    public Page<Repository> list(AccessScope access, @Nullable String search, PageRequest page) {
        return page.fetch(repositories, matching(access, search), SortOrder.ASC, Repository::id);
    }

    /** Returns all of the tenant's repositories, ordered by id. */
    public List<RepositorySummary> summaries() {
        return catalog.findSummaries();
    }

    /** Returns those of the repositories that exist. It checks no access. */
    public List<Repository> findAll(Collection<UUID> ids) {
        return repositories.findAllById(ids);
    }

    public Repository get(String id, AccessScope access) {
        return Ids.parse(id)
                .filter(access::covers)
                .flatMap(repositories::findById)
                .orElseThrow(() -> MerlonException.notFound("repository", id));
    }

    @Transactional
    public Repository register(RepositorySettings settings, Caller caller) {
        caller.requireWholeTenant("register a repository");
        locks.setLockTimeout();
        Platform platform = requireNonNullElse(settings.platform(), Platform.GITHUB);
        String name = GitNames.repository("name", settings.name().value());
        boolean isNew = registrar.insertIfAbsent(platform, name);
        Repository repository = repositories
                .findByPlatformAndNameKey(platform, GitNames.key(name))
                .orElseThrow();
        if (!isNew) {
            throw alreadyUsed("name", name, repository);
        }
        AuditContext.setTarget(repository.id());
        return apply(settings, repository, caller);
    }

    @Transactional
    public void registerSample(RepositorySettings settings, Caller caller) {
        register(settings, caller).markAsSample();
    }

    /** Returns the ids of the repositories of the sample data. */
    @Transactional(readOnly = true)
    public Set<UUID> sampleIds() {
        return repositories.findSampleIds();
    }

    public Repository update(String id, RepositorySettings settings, AccessScope access, Caller caller) {
        caller.requireNoTeamLimit("change a repository");
        return locks.inLockedTransaction(List.of(get(id, access).id()), () -> {
            Repository repository = get(id, access);
            String formerName = repository.name();
            String formerDefault = repository.defaultBranch();
            boolean wasGuessed = !repository.isDefaultBranchGiven();
            boolean wasArchived = repository.isArchived();
            NetworkExposure exposure = repository.networkExposure();
            Criticality criticality = repository.criticality();
            Policy formerPolicy = policies.effective(repository);
            apply(settings, repository, caller);
            repositories.flush();
            if (!formerName.equals(repository.name())) {
                events.publishEvent(
                        new RepositoryRenamed(repository.id(), formerName, repository.name(), caller.accountId()));
            }
            if (!Objects.equals(formerDefault, repository.defaultBranch())) {
                if (wasGuessed && formerDefault != null) {
                    events.publishEvent(new DefaultBranchGuessReplaced(
                            repository.id(), formerDefault, requireNonNull(repository.defaultBranch())));
                }
                events.publishEvent(new RepositoryChanged.DefaultBranch(repository.id(), caller.accountId()));
            }
            if (repository.isArchived() && !wasArchived) {
                events.publishEvent(new RepositoryChanged.Archived(repository.id(), caller.accountId()));
            }
            if (exposure != repository.networkExposure() || criticality != repository.criticality()) {
                events.publishEvent(new RepositoryRiskChanged(repository.id(), caller.accountId()));
            }
            Policy policy = policies.effective(repository);
            if (!policy.hasSameGateAs(formerPolicy)) {
                events.publishEvent(new GatePolicyChanged(repository.id()));
            }
            if (!policy.licensePolicy().equals(formerPolicy.licensePolicy())) {
                events.publishEvent(new LicensePolicyChanged(repository.id(), caller.accountId()));
            }
            if (!policy.hasSameRulesAs(formerPolicy)) {
                events.publishEvent(new PolicyRulesChanged(repository.id(), caller.accountId()));
            }
            return repository;
        });
    }

    /** Lists the archived repositories, or the others, in order of name. */
    @Transactional(readOnly = true)
    public Page<Repository> listByName(
            AccessScope access, @Nullable String search, boolean isArchived, PageRequest page) {
        String after = page.after();
        Specification<Repository> filter = matching(access, search)
                .and((root, query, is) -> is.equal(root.get("isArchived"), isArchived))
                .and((root, query, is) -> {
                    if (after == null) {
                        return null;
                    }
                    String[] idAndName = after.split(" ", 2);
                    return is.or(
                            is.greaterThan(root.get("nameKey"), idAndName[1]),
                            is.and(
                                    is.equal(root.get("nameKey"), idAndName[1]),
                                    is.greaterThan(root.get("id"), UUID.fromString(idAndName[0]))));
                });
        List<Repository> rows = repositories.findBy(
                filter,
                query -> query.sortBy(Sort.by("nameKey", "id"))
                        .limit(page.rowsToFetch())
                        .all());
        return page.toPage(rows, row -> row.id() + " " + GitNames.key(row.name()));
    }

    private static Specification<Repository> matching(AccessScope access, @Nullable String search) {
        return AccessScopeSql.<Repository>specification(access, "id")
                .and((root, query, is) ->
                        search == null ? null : is.gt(is.locate(root.get("nameKey"), GitNames.key(search.strip())), 0));
    }

    private Repository apply(RepositorySettings settings, Repository repository, Caller caller) {
        Platform platform = repository.platform();
        if (settings.platform() != null && settings.platform() != platform) {
            throw MerlonException.badField("platform", "cannot be changed from " + platform);
        }
        settings.name().nonNullValue("name").ifPresent(given -> {
            String name = GitNames.repository("name", given);
            String key = GitNames.key(name);
            if (!key.equals(GitNames.key(repository.name()))) {
                caller.requireWholeTenant("rename a repository");
                requireUnused("name", name, repositories.findByPlatformAndNameKey(platform, key), repository);
            }
            repository.rename(name, registrar.findOrCreateNamespace(platform, name));
        });
        settings.hostId(platform).ifGiven(id -> {
            // Imports find their repository by this id, so changing it could capture another repository's findings.
            caller.requireWholeTenant("change a repository's id on its host");
            if (id != null) {
                requireUnused("the host's id", id, repositories.findByPlatformAndHostId(platform, id), repository);
            }
            repository.setHostId(id, true);
        });
        settings.ownerHostId(platform).ifGiven(id -> {
            caller.requireWholeTenant("change an owner");
            RepositoryNamespace owner = repository.owner();
            if (owner != null) {
                owner.setHostId(id);
            } else if (id != null) {
                throw MerlonException.invalid(
                        "the repository's name has no owner to give an id to; name it as owner/name");
            }
        });
        settings.cloneUrl().map(GitNames::cloneUrl).ifGiven(repository::setCloneUrl);
        settings.defaultBranch()
                .nonNullValue("defaultBranch")
                .map(branch -> GitNames.branch("defaultBranch", Validate.text("defaultBranch", branch, 400)))
                .ifPresent(repository::setDefaultBranch);
        settings.isArchived().nonNullValue("isArchived").ifPresent(repository::setArchived);
        settings.networkExposure().ifGiven(repository::setNetworkExposure);
        settings.criticality().ifGiven(repository::setCriticality);
        settings.ownPolicy(policies.effective(repository))
                .map(Policy::toValidatedJson)
                .ifGiven(repository::overridePolicy);
        settings.teamIds()
                .ifGiven(ids -> teams.assignRepository(repository.id(), requireNonNullElse(ids, List.of()), caller));
        repository.touch(clock.instant());
        return repository;
    }

    private static void requireUnused(String what, String value, Optional<Repository> holder, Repository repository) {
        if (holder.isPresent() && !holder.get().id().equals(repository.id())) {
            throw alreadyUsed(what, value, holder.get());
        }
    }

    private static MerlonException alreadyUsed(String what, String value, Repository holder) {
        return MerlonException.conflict(
                        what + " " + Validate.quoted(value) + " already belongs to the repository " + holder.id())
                .with("name", what)
                .with("repositoryId", holder.id());
    }
}
