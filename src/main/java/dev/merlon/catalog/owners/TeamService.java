package dev.merlon.catalog.owners;

import static com.google.common.base.Strings.emptyToNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.function.Predicate.not;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.HashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import dev.merlon.audit.AuditContext;
import dev.merlon.catalog.HostedRepositoryResolver;
import dev.merlon.catalog.RepositoryIdValidator;
import dev.merlon.domain.Ids;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.identity.UserService;
import dev.merlon.infra.Patch;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.PageRequest;
import dev.merlon.tenancy.SubjectLocks;
import java.time.Clock;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** Reads and changes teams. Changes hold {@link #LOCK}, so they run one at a time. */
@Service
public class TeamService {
    /** The lock for every change to teams, or to anything that refers to teams. */
    public static final List<UUID> LOCK = List.of(Ids.fromName("teams"));

    private static final int MAX_NAME_LENGTH = 200;
    private static final int MAX_PATTERN_LENGTH = 1000;
    private static final Pattern SLUG = Pattern.compile("[\\p{L}\\p{N}_][\\p{L}\\p{N}_./-]*");

    private final TeamRepository teams;
    private final TeamAssignmentRepository assignments;
    private final TeamDirectory directory;
    private final UserService users;
    private final HostedRepositoryResolver hosted;
    private final RepositoryIdValidator repositories;
    private final SubjectLocks locks;
    private final ApplicationEventPublisher events;
    private final Clock clock;

    TeamService(
            TeamRepository teams,
            TeamAssignmentRepository assignments,
            TeamDirectory directory,
            UserService users,
            HostedRepositoryResolver hosted,
            RepositoryIdValidator repositories,
            SubjectLocks locks,
            ApplicationEventPublisher events,
            Clock clock) {
        this.teams = teams;
        this.assignments = assignments;
        this.directory = directory;
        this.users = users;
        this.hosted = hosted;
        this.repositories = repositories;
        this.locks = locks;
        this.events = events;
        this.clock = clock;
    }

    /** Returns all of the tenant's teams, ordered by id. */
    public List<Team> findAll() {
        return directory.findAll();
    }

    /** Returns the teams assigned to each repository. A repository without teams has no entry. */
    public Map<UUID, List<UUID>> teamIdsByRepository(Collection<UUID> repositoryIds) {
        return assignments.teamIdsByRepository(repositoryIds);
    }

    /** Returns all teams, or only their own for a caller who is limited to teams. They are ordered by name. */
    public List<Team> findWithinLimit(AccessScope access) {
        Set<UUID> limit = access.teamLimit();
        return (limit == null ? findAll() : directory.findByIds(limit))
                .stream()
                        .sorted(Comparator.comparing(Team::name, String.CASE_INSENSITIVE_ORDER))
                        .toList();
    }

    /** Returns, for each repository, those of the teams that are assigned to it or own one of its findings' files. */
    public ListMultimap<UUID, Team> ownersAmong(List<Team> candidates, Collection<UUID> repositoryIds) {
        SetMultimap<UUID, UUID> owned =
                Multimaps.invertFrom(assignments.ownersOf(repositoryIds), HashMultimap.create());
        ListMultimap<UUID, Team> owners = ArrayListMultimap.create();
        candidates.forEach(team -> owned.get(team.id()).forEach(repositoryId -> owners.put(repositoryId, team)));
        return owners;
    }

    List<UUID> teamIdsOf(UUID repositoryId) {
        return teamIdsByRepository(List.of(repositoryId)).getOrDefault(repositoryId, List.of());
    }

    public Set<UUID> repositoriesOf(Team team) {
        return assignments.repositoriesOf(List.of(team));
    }

    /** Lists the visible teams in order of id. The search text may appear anywhere in the name or the slug. */
    public Page<VisibleTeam> list(AccessScope access, @Nullable String search, PageRequest page) {
        List<VisibleTeam> rows = matching(search, page)
                .flatMap(team -> ifVisible(team, access).stream())
                .limit(page.rowsToFetch())
                .toList();
        return page.toPage(rows, row -> row.team().id().toString());
    }

    /** Like {@link #list}, for a caller who sees the whole tenant and does not need each team's repositories. */
    public Page<Team> search(String search, PageRequest page) {
        return page.toPage(
                matching(search, page).limit(page.rowsToFetch()).toList(),
                team -> team.id().toString());
    }

    private Stream<Team> matching(@Nullable String search, PageRequest page) {
        String after = requireNonNullElse(page.after(), "");
        String text = requireNonNullElse(search, "").strip().toLowerCase(Locale.ROOT);
        return findAll().stream()
                .filter(team -> team.id().toString().compareTo(after) > 0)
                .filter(team -> (team.name() + "\n" + team.slug())
                        .toLowerCase(Locale.ROOT)
                        .contains(text));
    }

    public VisibleTeam get(String id, AccessScope access) {
        return ifVisible(get(id), access).orElseThrow(() -> MerlonException.notFound("team", id));
    }

    public Team get(String id) {
        return findAll().stream()
                .filter(team -> team.id().toString().equalsIgnoreCase(id))
                .findFirst()
                .orElseThrow(() -> MerlonException.notFound("team", id));
    }

    public VisibleTeam create(TeamSettings settings, Caller caller) {
        caller.requireWholeTenant("create a team");
        String name = Validate.name("name", settings.name().value(), MAX_NAME_LENGTH);
        String slug = name.toLowerCase(Locale.ROOT)
                .replaceAll("[^\\p{L}\\p{N}]+", "-")
                .replaceAll("^-|-$", "");
        UUID id = AuditContext.setTarget(Ids.newId(clock.instant()));
        Team blank = new Team(id, name, slug, null, null, List.of(), null, null, List.of(), null);
        return withAllRepositories(locks.inLockedTransaction(LOCK, () -> save(blank, settings, caller)));
    }

    public VisibleTeam update(String id, TeamSettings settings, AccessScope access, Caller caller) {
        requireChangeable(id, access, caller);
        return withAllRepositories(locks.inLockedTransaction(LOCK, () -> save(get(id), settings, caller)));
    }

    public void delete(String id, AccessScope access, Caller caller) {
        requireChangeable(id, access, caller);
        locks.inLockedTransaction(LOCK, () -> {
            Team team = get(id);
            Set<UUID> affected = assignments.repositoriesAffectedBy(team);
            teams.deleteById(team.id());
            teams.flush();
            users.removeFromTeam(team.id());
            events.publishEvent(new OwnersChanged.InTeams(affected, caller.accountId()));
            return team;
        });
    }

    /** Replaces the teams assigned to a repository, in the current transaction. */
    @Transactional(propagation = Propagation.MANDATORY)
    public void assignRepository(UUID repositoryId, List<String> teamIds, Caller caller) {
        caller.requireWholeTenant("give a repository to teams");
        locks.lock(LOCK);
        Set<UUID> wanted = requireAll("teamIds", teamIds);
        if (!wanted.equals(Set.copyOf(teamIdsOf(repositoryId)))) {
            assignments.assignRepository(repositoryId, wanted);
            events.publishEvent(new OwnersChanged.InTeams(Set.of(repositoryId), caller.accountId()));
        }
    }

    /** Resolves team ids or slugs to ids, or throws if one is unknown. */
    public Set<UUID> requireAll(String name, List<String> given) {
        Map<String, UUID> known = new HashMap<>();
        for (Team team : findAll()) {
            known.putIfAbsent(team.slug().toLowerCase(Locale.ROOT), team.id());
            known.put(team.id().toString(), team.id());
        }
        return given.stream()
                .map(key -> Optional.ofNullable(known.get(key.strip().toLowerCase(Locale.ROOT)))
                        .orElseThrow(() -> MerlonException.badValue(
                                name, key, "is not the id or slug of a team; POST /admin/teams creates one")))
                .collect(Collectors.toSet());
    }

    private void requireChangeable(String id, AccessScope access, Caller caller) {
        caller.requireWholeTenant("change or delete a team");
        get(id, access);
    }

    private VisibleTeam withAllRepositories(Team team) {
        return new VisibleTeam(team, List.copyOf(repositoriesOf(team)));
    }

    /** A request that is limited to some repositories sees only the teams that own something in them. */
    private Optional<VisibleTeam> ifVisible(Team team, AccessScope access) {
        AccessScope repositoryScope = access.withoutTeams();
        List<UUID> owned =
                repositoriesOf(team).stream().filter(repositoryScope::covers).toList();
        boolean isVisible = access.coversFinding(null, List.of(team.id()))
                || owned.stream().anyMatch(id -> access.coversFinding(id, List.of(team.id())));
        return isVisible ? Optional.of(new VisibleTeam(team.visibleTo(repositoryScope), owned)) : Optional.empty();
    }

    private Team save(Team old, TeamSettings given, Caller caller) {
        String lead = optionalName("leadId", given.leadId().orElse(old.leadId()));
        Team team = new Team(
                old.id(),
                Validate.name("name", given.name().nonNullValue("name").orElse(old.name()), MAX_NAME_LENGTH),
                slug(given.slug()
                        .nonNullValue("slug")
                        .filter(not(String::isBlank))
                        .orElse(old.slug())),
                given.privacy().orElse(old.privacy()),
                lead,
                replaced(old.memberIds(), given.memberIds(), id -> Validate.name("memberIds", id, MAX_NAME_LENGTH))
                        .distinct()
                        .toList(),
                given.github().map(TeamService::validated).orElse(old.github()),
                given.gitlab().orElse(old.gitlab()),
                replaced(old.codeOwnerships(), given.codeOwnerships(), owned -> validated(owned, caller))
                        .toList(),
                given.ticketProjectProvider().orElse(old.ticketProjectProvider()));
        for (Team other : findAll()) {
            if (!other.id().equals(team.id()) && other.slug().equalsIgnoreCase(team.slug())) {
                String message = "slug " + Validate.quoted(team.slug()) + " already belongs to the team "
                        + Validate.quoted(other.name());
                throw MerlonException.conflict(message).with("name", "slug").with("teamId", other.id());
            }
        }
        Set<UUID> affected = new HashSet<>(assignments.repositoriesAffectedBy(old));
        affected.addAll(assignments.repositoriesAffectedBy(team));
        teams.saveAndFlush(new StoredTeam(team));
        events.publishEvent(new OwnersChanged.InTeams(affected, caller.accountId()));
        return team;
    }

    /** Returns the given items, each validated, or the old ones if the field is absent. Null clears the list. */
    private static <T> Stream<T> replaced(List<T> old, Patch<List<T>> given, UnaryOperator<T> validate) {
        return given.isGiven()
                ? requireNonNullElse(given.value(), List.<T>of()).stream().map(validate)
                : old.stream();
    }

    private Team.CodeOwnership validated(Team.CodeOwnership given, Caller caller) {
        List<String> patterns = requireNonNullElse(given.globPatterns(), List.<String>of()).stream()
                .map(TeamService::pattern)
                .toList();
        UUID repositoryId = null;
        if (given.repositoryId() != null) {
            repositoryId = repositories
                    .requireAll("codeOwnerships.repositoryId", List.of(given.repositoryId()))
                    .iterator()
                    .next();
        } else if (given.repository() != null) {
            repositoryId = hosted.findOrRegister("codeOwnerships.repository", given.repository(), caller)
                    .id();
        } else if (patterns.isEmpty()) {
            throw MerlonException.badField("codeOwnerships.globPatterns", "must be given if no repository is");
        }
        return new Team.CodeOwnership(
                requireNonNullElse(given.dataSource(), Team.Source.MANUAL),
                patterns.isEmpty() ? List.of("**") : patterns,
                given.repository(),
                Objects.toString(repositoryId, null));
    }

    private static Team.OnGitHub validated(Team.OnGitHub given) {
        String organisation = optionalName("github.orgLogin", given.orgLogin());
        return new Team.OnGitHub(organisation, optionalName("github.teamSlug", given.teamSlug()), given.teamId());
    }

    private static @Nullable String optionalName(String name, @Nullable String value) {
        return emptyToNull(Validate.optionalName(name, value, MAX_NAME_LENGTH));
    }

    private static String slug(String given) {
        String slug = Validate.name("slug", given, MAX_NAME_LENGTH);
        if (!SLUG.matcher(slug).matches()) {
            throw MerlonException.badValue("slug", slug, "must be letters, digits and _ . / -");
        }
        return slug;
    }

    private static String pattern(String given) {
        String name = "codeOwnerships.globPatterns";
        String pattern = Validate.name(name, given, MAX_PATTERN_LENGTH);
        if (pattern.startsWith("!")) {
            throw MerlonException.badValue(name, pattern, "cannot exclude with !; list what the team does own");
        }
        return pattern;
    }
}
