package dev.merlon.catalog;

import dev.merlon.catalog.owners.OwnerFilter;
import dev.merlon.identity.AccessScope;
import dev.merlon.infra.sql.Conditions;
import jakarta.persistence.criteria.Expression;
import java.util.List;
import java.util.Set;
import java.util.StringJoiner;
import java.util.UUID;
import org.springframework.data.jpa.domain.Specification;

/** Limits queries to an {@link AccessScope}, and findings to their owners. */
public final class AccessScopeSql {
    private AccessScopeSql() {}

    /** Keeps the rows whose {@code column}, a repository id, is in the scope. */
    public static void restrict(Conditions where, AccessScope scope, String column) {
        Set<UUID> ids = scope.repositoryIds();
        if (ids == null) {
            return;
        }
        // A single value is written as an equality, so that an index can also supply the order.
        String inScope = ids.size() == 1
                ? column + " = " + where.bind(ids.iterator().next())
                : column + " = any(" + where.bind(ids.toArray(UUID[]::new)) + ")";
        where.and(scope.withoutRepository() ? inScope + " or " + column + " is null" : inScope);
    }

    /** Returns a condition that the {@code column}, a repository id or null, is or is not one of the sample data. */
    public static String isSample(String column, boolean expected) {
        return "(" + column + " = any(array(select id from sample_repository_view))) is "
                + (expected ? "true" : "not true");
    }

    /** Keeps the entities whose {@code attribute}, a repository id, is in the scope. */
    public static <T> Specification<T> specification(AccessScope scope, String attribute) {
        Set<UUID> ids = scope.repositoryIds();
        return (root, query, builder) -> {
            if (ids == null) {
                return null;
            }
            Expression<UUID> id = root.get(attribute);
            return scope.withoutRepository() ? builder.or(id.in(ids), id.isNull()) : id.in(ids);
        };
    }

    /** Keeps the findings in the scope. {@code alias} must have {@code repository_id} and {@code owner_set_id}. */
    public static void restrictFindings(Conditions where, AccessScope scope, String alias) {
        restrict(where, scope.withoutTeams(), alias + ".repository_id");
        restrictToOwners(where, teamFilters(scope), alias);
    }

    /** Keeps the findings that match all of the filters. {@code alias} has the column {@code owner_set_id}. */
    public static void restrictToOwners(Conditions where, List<OwnerFilter> filters, String alias) {
        if (!filters.isEmpty()) {
            where.and(alias + ".owner_set_id = any(array(" + ownerSetIds(where, filters) + "))");
        }
    }

    /** Returns one filter for each time that the scope was narrowed to teams. */
    public static List<OwnerFilter> teamFilters(AccessScope scope) {
        return scope.teamRestrictions().stream()
                .map(teamIds -> new OwnerFilter(teamIds, Set.of()))
                .toList();
    }

    /** Returns a query for the ids of the owner sets that match all of the filters. */
    public static String ownerSetIds(Conditions parameters, List<OwnerFilter> filters) {
        Conditions where = parameters.sibling();
        for (OwnerFilter filter : filters) {
            StringJoiner any = new StringJoiner(" or ").setEmptyValue("false");
            if (!filter.teamIds().isEmpty()) {
                any.add("team_ids && " + where.bind(filter.teamIds().toArray(UUID[]::new)));
            }
            if (!filter.fileOwners().isEmpty()) {
                any.add("owner_keys && cast(" + where.bind(filter.fileOwners().toArray(String[]::new)) + " as text[])");
            }
            where.and(any.toString());
        }
        return "select distinct id from owner_set_view where " + where;
    }
}
