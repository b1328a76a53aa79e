package dev.merlon.findings.export;

import com.google.common.base.Suppliers;
import dev.merlon.catalog.owners.Team;
import dev.merlon.catalog.owners.TeamService;
import dev.merlon.findings.Finding;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;

/** Names the teams of the findings in one response. It loads the teams once, and only if a finding has any. */
public final class TeamNames {
    /** A team that owns a finding. */
    public record OwningTeam(UUID id, String name) {}

    private final Supplier<Map<UUID, OwningTeam>> teamById;

    public TeamNames(TeamService teams) {
        teamById = Suppliers.memoize(() -> teams.findAll().stream()
                .collect(Collectors.toMap(Team::id, team -> new OwningTeam(team.id(), team.name()))));
    }

    /** Leaves out a deleted team that the finding has not lost yet. */
    public List<OwningTeam> of(Finding finding) {
        return finding.ownership().teamIds().stream()
                .map(id -> teamById.get().get(id))
                .filter(Objects::nonNull)
                .toList();
    }
}
