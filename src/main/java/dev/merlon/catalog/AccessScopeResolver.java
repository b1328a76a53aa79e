package dev.merlon.catalog;

import static java.util.Objects.requireNonNull;

import dev.merlon.catalog.owners.Team;
import dev.merlon.catalog.owners.TeamDirectory;
import dev.merlon.domain.Ids;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.springframework.stereotype.Service;

/** Builds a request's {@link AccessScope} from its caller, its scope parameters and its repository filters. */
@Service
public class AccessScopeResolver {
    private final CatalogRepository repositories;
    private final TeamDirectory teams;

    AccessScopeResolver(CatalogRepository repositories, TeamDirectory teams) {
        this.repositories = repositories;
        this.teams = teams;
    }

    public AccessScope resolve(Caller caller, ScopeParameters scope) {
        AccessScope access = caller.repositoryIds() == null
                ? AccessScope.EVERYTHING
                : new AccessScope(caller.repositoryIds(), false);
        Set<UUID> ownTeams = caller.teamIds();
        if (ownTeams != null) {
            access = limitToTeams(access, ownTeams);
        }
        Long teamId = scope.githubTeamId();
        if (teamId != null) {
            access = narrowToMatchingTeams(
                    access,
                    team -> team.github() != null && teamId.equals(team.github().teamId()));
        }
        boolean namesRepositories = !scope.repositoryIds().isEmpty();
        return namesRepositories || !scope.namespaceIds().isEmpty() || scope.installationId() != null
                ? access.narrowedTo(repositories.findIdsInScope(scope), !namesRepositories)
                : access;
    }

    /** Leaves what a member of only these teams may see. */
    public AccessScope limitToTeams(AccessScope access, Set<UUID> teamIds) {
        return access.limitedToTeams(teamIds, teams.repositoriesOf(teams.findByIds(teamIds)));
    }

    /** Resolves the scope, then applies the filters of {@link #narrowToRepositories}. */
    public AccessScope resolve(Caller caller, ScopeParameters scope, List<String> ids, List<String> names) {
        return narrowToRepositories(resolve(caller, scope), ids, names);
    }

    /** Narrows to repositories given by id or by name ({@code acme/shop} or {@code shop}). An empty list is ignored. */
    public AccessScope narrowToRepositories(AccessScope wider, List<String> ids, List<String> names) {
        AccessScope access = wider;
        if (!ids.isEmpty()) {
            access = access.narrowedTo(
                    ids.stream().map(Ids::parse).flatMap(Optional::stream).collect(Collectors.toSet()), false);
        }
        if (!names.isEmpty()) {
            access = access.narrowedTo(
                    repositories.findIdsByName(names.stream().map(GitNames::key).toList()), false);
        }
        return access;
    }

    /** Narrows to what any of these teams owns. A team is given by its id or slug, and an empty list is ignored. */
    public AccessScope narrowToTeams(AccessScope access, List<String> given) {
        Set<String> keys = given.stream().map(GitNames::key).collect(Collectors.toSet());
        Predicate<Team> isGiven =
                team -> keys.contains(team.id().toString()) || keys.contains(GitNames.key(team.slug()));
        return keys.isEmpty() ? access : narrowToMatchingTeams(access, isGiven);
    }

    /**
     * Narrows to the repositories of one namespace, given by Merlon's id or by its id on the source host. As with the
     * scope parameters, a host id also matches namespaces whose host id is unknown.
     */
    public AccessScope narrowToNamespace(AccessScope access, String id) {
        String key = GitNames.key(id.strip()).replace("{", "").replace("}", "");
        return access.narrowedTo(repositories.findIdsInNamespace(key), false);
    }

    /**
     * For a caller who is limited to teams, leaves out the repositories that also have findings which those teams do not
     * own. Use it for whatever counts or changes all of a repository's findings at once, as an import does.
     */
    public AccessScope narrowToWholeRepositories(AccessScope access) {
        Set<UUID> ownTeams = access.teamLimit();
        return ownTeams == null
                ? access
                : access.narrowedTo(teams.withOnlyFindingsOf(ownTeams, requireNonNull(access.repositoryIds())), false);
    }

    private AccessScope narrowToMatchingTeams(AccessScope access, Predicate<Team> matches) {
        List<Team> matching = teams.findAll().stream().filter(matches).toList();
        return access.narrowedToTeams(
                matching.stream().map(Team::id).collect(Collectors.toSet()), teams.repositoriesOf(matching));
    }
}
