package dev.merlon.sample;

import dev.merlon.catalog.RepositoryService;
import dev.merlon.catalog.owners.Team;
import dev.merlon.catalog.owners.TeamService;
import dev.merlon.catalog.owners.TeamSettings;
import dev.merlon.findings.query.FindingQuery;
import dev.merlon.findings.query.FindingService;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.program.sync.ProjectionRunner;
import dev.merlon.tenancy.SubjectLocks;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Removes the sample's repositories with all that belongs to them, and then its teams. */
@Component
class SampleRemover {
    private final SampleRowRepository rows;
    private final RepositoryService repositories;
    private final TeamService teams;
    private final FindingService findings;
    private final ProjectionRunner projections;
    private final SubjectLocks locks;
    private final JsonMapper json;

    SampleRemover(
            SampleRowRepository rows,
            RepositoryService repositories,
            TeamService teams,
            FindingService findings,
            ProjectionRunner projections,
            SubjectLocks locks,
            JsonMapper json) {
        this.rows = rows;
        this.repositories = repositories;
        this.teams = teams;
        this.findings = findings;
        this.projections = projections;
        this.locks = locks;
        this.json = json;
    }

    /** The caller is in a transaction. */
    void remove(List<UUID> objectIds, Caller caller) {
        Set<UUID> repositoryIds = repositories.sampleIds();
        projections.write(() -> {
            // As in an import, a repository is locked before its images, accounts and sites.
            locks.lock(repositoryIds);
            locks.lock(rows.findSubjects(repositoryIds));
            rows.deleteAll(repositoryIds, objectIds);
            return repositoryIds;
        });
        removeFromTeams(repositoryIds, objectIds, caller);
        rows.deleteEventBatches(repositoryIds);
    }

    /** A sample team that someone has renamed, or given anything real, is theirs now. The sample's findings are gone. */
    private boolean isAdopted(Team team, Set<UUID> sampleRepositoryIds) {
        FindingQuery owned =
                FindingQuery.ALL.with(FindingQuery.TEAMS, List.of(team.id().toString()));
        return !team.name().startsWith("Sample ")
                || !sampleRepositoryIds.containsAll(teams.repositoriesOf(team))
                || findings.count(owned, AccessScope.EVERYTHING) > 0;
    }

    private void removeFromTeams(Set<UUID> repositoryIds, List<UUID> objectIds, Caller caller) {
        for (Team team : teams.findAll()) {
            List<Team.CodeOwnership> real = team.codeOwnerships().stream()
                    .filter(owned ->
                            repositoryIds.stream().noneMatch(id -> id.toString().equals(owned.repositoryId())))
                    .toList();
            if (objectIds.contains(team.id()) && real.isEmpty() && !isAdopted(team, repositoryIds)) {
                rows.deleteActionItemsOf(team.id());
                teams.delete(team.id().toString(), AccessScope.EVERYTHING, caller);
            } else if (!real.equals(team.codeOwnerships())) {
                TeamSettings change = json.convertValue(Map.of("codeOwnerships", real), TeamSettings.class);
                teams.update(team.id().toString(), change, AccessScope.EVERYTHING, caller);
            }
        }
    }
}
