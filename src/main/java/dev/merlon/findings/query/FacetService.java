package dev.merlon.findings.query;

import dev.merlon.catalog.owners.Team;
import dev.merlon.catalog.owners.TeamService;
import dev.merlon.domain.Severity;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.User;
import dev.merlon.identity.UserDirectory;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Counts findings by kind, team, rule and other fields. */
@Service
@Transactional(readOnly = true)
public class FacetService {
    private final FacetRepository facets;
    private final TeamService teams;
    private final UserDirectory users;

    FacetService(FacetRepository facets, TeamService teams, UserDirectory users) {
        this.facets = facets;
        this.teams = teams;
        this.users = users;
    }

    /** Returns the facet's most frequent values, largest first. The query's filters on that field are ignored. */
    public List<FacetValue> count(Facet facet, FindingQuery query, AccessScope access, int limit) {
        return countWithin(facet, facet.withoutOwnFilters(query), access, limit);
    }

    /** Like {@link #count}, but all of the query's filters apply. */
    public List<FacetValue> countWithin(Facet facet, FindingQuery query, AccessScope access, int limit) {
        List<FacetValue> values = facets.count(facet, query, access, limit);
        Map<String, String> names = switch (facet) {
            case TEAM ->
                teams.findAll().stream()
                        .collect(Collectors.toMap(team -> team.id().toString(), Team::name));
            case ASSIGNEE ->
                users.findByEmails(values.stream().map(FacetValue::value).toList()).stream()
                        .collect(Collectors.toMap(User::email, User::name));
            default -> Map.of();
        };
        return values.stream()
                .map(each -> new FacetValue(each.value(), names.get(each.value()), each.count()))
                .toList();
    }

    /** A severity without findings has no entry. */
    public Map<Severity, Long> countBySeverity(FindingQuery query, AccessScope access) {
        return count(Facet.SEVERITY, query, access, Severity.values().length).stream()
                .collect(Collectors.toMap(each -> Severity.valueOf(each.value()), FacetValue::count));
    }
}
