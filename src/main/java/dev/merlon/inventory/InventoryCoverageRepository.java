package dev.merlon.inventory;

import com.google.common.collect.SetMultimap;
import com.google.common.collect.Sets;
import dev.merlon.catalog.AccessScopeSql;
import dev.merlon.identity.AccessScope;
import dev.merlon.infra.sql.Columns;
import dev.merlon.infra.sql.Conditions;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** Tells where the inventory is reliable. A package is known to be absent only where some scan lists packages. */
@Repository
@Transactional(readOnly = true)
public class InventoryCoverageRepository {
    /**
     * A repository together with its images, or an image that belongs to no repository.
     *
     * @param repositoryId empty for an image
     * @param image empty for a repository
     * @param ecosystems the ecosystems in which it currently has packages
     * @param withoutSources those of them in which a list of a distribution's packages names no source package at all
     */
    public record Target(
            String repositoryId,
            String repositoryName,
            String image,
            Set<String> ecosystems,
            Set<String> withoutSources,
            boolean isSample) {
        private Target limitedTo(Set<String> visible) {
            return new Target(
                    repositoryId,
                    repositoryName,
                    image,
                    Set.copyOf(Sets.intersection(ecosystems, visible)),
                    Set.copyOf(Sets.intersection(withoutSources, visible)),
                    isSample);
        }
    }

    private final JdbcClient jdbc;
    private final OccurrenceRepository occurrences;

    InventoryCoverageRepository(JdbcClient jdbc, OccurrenceRepository occurrences) {
        this.jdbc = jdbc;
        this.occurrences = occurrences;
    }

    /**
     * Finds the repositories that are not archived, and the images without a repository that are still scanned. For a caller
     * who is limited to teams, they have only the ecosystems of those teams' packages.
     */
    public List<Target> findTargets(AccessScope access) {
        List<Target> targets = findWholeTargets(access);
        if (access.teamLimit() == null) {
            return targets;
        }
        SetMultimap<String, String> owned = occurrences.findEcosystems(access);
        return targets.stream()
                .map(target -> target.limitedTo(owned.get(target.repositoryId())))
                .toList();
    }

    private List<Target> findWholeTargets(AccessScope access) {
        Conditions where = new Conditions();
        AccessScopeSql.restrict(where, access, "repository_id");
        // The recursion steps through the index from one ecosystem to the next, and so reads no other package.
        // Syft names a source only if it differs from the package, so its lists may rightly name none.
        return jdbc.sql("""
                with recursive listed as (
                    select * from (
                        select id as subject_id, id as repository_id, '' as image, '' as ecosystem
                        from repository_view
                        union
                        select subject_id, repository_id,
                               case when repository_id is null then subject_name else '' end, ''
                        from scan_stream_view
                        where subject_type = 'IMAGE' and retired_at is null and pull_request = '') subjects
                    where %s
                    union all
                    select subject_id, repository_id, image, next.ecosystem
                    from listed cross join lateral (
                        select ecosystem from package_history
                        where subject_id = listed.subject_id and removed_at is null and ecosystem > listed.ecosystem
                        order by ecosystem limit 1) next)
                select coalesce(cast(repository_id as text), '') as repository_id, coalesce(name, '') as name, image,
                       array_remove(array_agg(distinct ecosystem), '') as ecosystems,
                       array_remove(array_agg(distinct without_sources), null) as without_sources,
                       bool_or(%s) as is_sample
                from listed left join repository_view on repository_view.id = listed.repository_id
                cross join lateral (
                    select case when listed.ecosystem not in ('deb', 'apk') then null
                                when exists (select from package_history
                                             where subject_id = listed.subject_id and removed_at is null
                                               and ecosystem = listed.ecosystem and source_name is not null offset 0) then null
                                when exists (select from scan_stream_view
                                             where subject_id = listed.subject_id and retired_at is null and pull_request = ''
                                               and tool = 'syft' offset 0) then null
                                else listed.ecosystem end as without_sources) sources
                where is_archived is not true group by 1, 2, 3""".formatted(where, AccessScopeSql.isSample("repository_id", true)))
                .params(where.parameters())
                .query((row, index) -> new Target(
                        row.getString("repository_id"),
                        row.getString("name"),
                        row.getString("image"),
                        Set.copyOf(Columns.strings(row, "ecosystems")),
                        Set.copyOf(Columns.strings(row, "without_sources")),
                        row.getBoolean("is_sample")))
                .list();
    }

    /**
     * Finds the occurrences that ended although no scan showed that the version was gone. That happens if its manifest
     * is no longer scanned, its stream was retired or the default branch changed, and no other stream lists that folder
     * instead.
     */
    public Set<UUID> findUnconfirmedRemovals(List<PackageOccurrence> occurrences) {
        UUID[] removed = occurrences.stream()
                .filter(occurrence -> occurrence.removedAt() != null)
                .map(PackageOccurrence::id)
                .toArray(UUID[]::new);
        if (removed.length == 0) {
            return Set.of();
        }
        return Set.copyOf(jdbc.sql("""
                select ended.id from package_history ended
                cross join lateral (
                    select exists (select from package_history
                                   where subject_id = ended.subject_id and ecosystem = ended.ecosystem
                                     and removed_at is null and path = ended.path) as is_listed) folder
                where ended.id = any(?)
                  and not exists (select from package_history
                                  where name_key = ended.name_key and subject_id = ended.subject_id
                                    and path = ended.path
                                    and key = ended.key and id > ended.id)
                  and (not is_listed and not exists (
                           select from scan_stream_view
                           where subject_id = ended.subject_id and path = ended.path and scanned_at >= ended.removed_at)
                       or exists (
                           select from scan_stream_view join stream_package on stream_id = scan_stream_view.id
                           where subject_id = ended.subject_id and path = ended.path and pull_request = ''
                             and key = ended.key and is_lapsed)
                       or exists (
                           select from scan_stream_view old
                           where subject_id = ended.subject_id and path = ended.path and pull_request = ''
                             and (retired_at is not null or ended.removed_commit = '')
                             and exists (select from stream_package where stream_id = old.id and key = ended.key)
                             and not (is_listed and exists (
                                 select from scan_stream_view live
                                 where subject_id = old.subject_id and path = old.path and retired_at is null
                                   and pull_request = '' and id <> old.id
                                   and exists (select from stream_package where stream_id = live.id)
                                   and (live.root_folder <> old.root_folder) is not true
                                   and (live.root_application = old.root_application
                                        or coalesce(live.root_application, '') = ''
                                        or coalesce(old.root_application, '') = '')))))""").param(removed).query(Columns.FIRST_ID).list());
    }
}
