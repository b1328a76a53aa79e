package dev.merlon.inventory.sbom;

import dev.merlon.catalog.owners.OwnershipResolver;
import dev.merlon.domain.packages.ListedPackage;
import dev.merlon.infra.StoredJson;
import dev.merlon.inventory.ExportSubject;
import dev.merlon.inventory.PackageOwners;
import dev.merlon.inventory.StreamPackage;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.BiConsumer;
import java.util.function.Consumer;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** Reads several streams' package lists as one. Rows are passed on as they arrive, so that a list need not fit in memory. */
@Repository
@Transactional(propagation = Propagation.MANDATORY)
class SbomRepository {
    /** The id of the repository or image itself. No component has it. */
    static final String ROOT = "root";

    private static final int FETCH_SIZE = 1_000;

    /**
     * One component for each package version and manifest, from the tool that says the most about it. An entry without
     * a manifest counts only if no tool names one.
     */
    private static final String COMPONENTS = """
            with entries as (
                select key, location_hash, package, fields.*,
                       coalesce(image_file, manifest, '') <> '' as is_located
                from unnest(:streams) stream (id)
                cross join lateral (
                    select key, location_hash, package from stream_package
                    where stream_id = stream.id and not is_lapsed offset 0) stored
                cross join json_to_record(package::json) fields (
                    ecosystem text, name_key text, name text, version text, manifest text, image_file text,
                    direct boolean, dependency_path text[], licenses text, operating_system boolean)
                where :isWhole or coalesce(manifest, '') = any(:manifests)
            ), components as (
                select distinct on (key, location_hash) *, to_hex(key) || '-' || to_hex(location_hash) as id
                from (select *, bool_or(is_located) over same as has_located, max(licenses) over same as any_licenses
                      from entries window same as (partition by key)) compared
                where is_located or not has_located
                order by key, location_hash, direct is null, length(package) desc, package
            )
            """;

    private final JdbcClient jdbc;
    private final OwnershipResolver ownership;

    SbomRepository(JdbcClient jdbc, OwnershipResolver ownership) {
        this.ownership = ownership;
        this.jdbc = jdbc;
    }

    void forEachComponent(SbomSource source, Consumer<SbomComponent> action) {
        read(source, """
                select id, package, coalesce(licenses, any_licenses, '[]') as licenses from components
                order by ecosystem, name_key, version, manifest, image_file""", row -> {
            ListedPackage listed = StreamPackage.read(row.getString("package"));
            List<String> licenses = List.of(StoredJson.read(row.getString("licenses"), String[].class));
            action.accept(new SbomComponent(row.getString("id"), listed, licenses));
        });
    }

    /** Passes on the ids of each parent and child, ordered by parent. The last step of a path is the parent. */
    void forEachDependency(SbomSource source, BiConsumer<String, String> action) {
        read(source, """
                select parent, id from (
                    select id, is_child, max(id) filter (where not is_child) over same as parent
                    from (select id, false as is_child, location_hash, ecosystem, name || '@' || version as step
                          from components where operating_system is not true
                          union all
                          select id, true, location_hash, ecosystem, dependency_path[cardinality(dependency_path)]
                          from components where dependency_path is not null) steps
                    window same as (partition by location_hash, ecosystem, step)) paired
                where is_child and parent <> id
                union all
                select '%s', id from components where direct
                order by 1, 2""".formatted(ROOT), row -> action.accept(row.getString(1), row.getString(2)));
    }

    private void read(SbomSource source, String query, RowCallbackHandler handler) {
        Optional<List<String>> visible = findVisibleManifests(source);
        jdbc.sql(COMPONENTS + query)
                .param("isWhole", visible.isEmpty())
                .param("manifests", visible.orElse(List.of()).toArray(String[]::new))
                .param("streams", source.streamIds().toArray(UUID[]::new))
                .withFetchSize(FETCH_SIZE)
                .query(handler);
    }

    /** Returns nothing if the caller may see all of the lists. An image is seen whole or not at all. */
    private Optional<List<String>> findVisibleManifests(SbomSource source) {
        ExportSubject subject = source.subject();
        Set<UUID> teamIds = subject.teamLimit();
        if (teamIds == null) {
            return Optional.empty();
        }
        PackageOwners owners = new PackageOwners(ownership, teamIds);
        if (subject.isImage()) {
            return owners.ownImage(subject.repositoryId(), subject.name()) ? Optional.empty() : Optional.of(List.of());
        }
        List<String> manifests = jdbc.sql("""
                select distinct coalesce(package::json ->> 'manifest', '') from stream_package
                where stream_id = any(?) and not is_lapsed""")
                .param(source.streamIds().toArray(UUID[]::new))
                .query((row, index) -> row.getString(1))
                .list();
        return Optional.of(manifests.stream()
                .filter(manifest -> owners.ownManifest(subject.repositoryId(), manifest))
                .toList());
    }
}
