package dev.merlon.inventory;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.merlon.catalog.AccessScopeSql;
import dev.merlon.catalog.LicensePolicy;
import dev.merlon.catalog.PolicyService;
import dev.merlon.catalog.owners.OwnershipResolver;
import dev.merlon.domain.Ids;
import dev.merlon.domain.licenses.License;
import dev.merlon.domain.licenses.LicenseExpression;
import dev.merlon.domain.licenses.LicenseVerdict;
import dev.merlon.domain.packages.PackageName;
import dev.merlon.domain.packages.PackageVersion;
import dev.merlon.domain.versions.VersionRange;
import dev.merlon.domain.versions.VersionRange.Match;
import dev.merlon.identity.AccessScope;
import dev.merlon.infra.StoredJson;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.PageRequest;
import dev.merlon.infra.sql.Columns;
import dev.merlon.infra.sql.Conditions;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.mapping.TextLimits;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;
import org.springframework.transaction.annotation.Transactional;

/** Reads the dependency inventory, oldest first. */
@Repository
@Transactional(readOnly = true)
class OccurrenceRepository {
    /** A row's manifests. An image, or a package whose report names none, has one that is empty. */
    private static final String MANIFESTS =
            "unnest(coalesce(case when subject_name = '' then manifests end, array[''])) manifest";

    private static final String SOURCE_KEY = "concat_ws(' ', repository_id, subject_name, manifest)";

    private final JdbcClient jdbc;
    private final OwnershipResolver ownership;
    private final PolicyService policies;

    OccurrenceRepository(JdbcClient jdbc, OwnershipResolver ownership, PolicyService policies) {
        this.ownership = ownership;
        this.jdbc = jdbc;
        this.policies = policies;
    }

    Page<PackageOccurrence> page(OccurrenceFilter filter, boolean onlyActive, AccessScope access, PageRequest page) {
        List<String> ecosystems = filter.ecosystem().stream()
                .map(name -> name.toLowerCase(Locale.ROOT))
                .toList();
        Conditions where = new Conditions()
                .and(onlyActive ? "removed_at is null" : "true")
                .in("ecosystem", ecosystems)
                .and("direct = ?", filter.direct())
                .and("strpos(lower(name), lower(?)) > 0", filter.search());
        if (!filter.name().isEmpty()) {
            String plain = where.bind(keys("", filter.name()));
            String python = where.bind(keys("pypi", filter.name()));
            where.and("name_key = any(%s) or (name_key = any(%s) and ecosystem = 'pypi')".formatted(plain, python));
        }
        if (filter.projectId() != null) {
            restrictToProject(filter.projectId(), where);
        }
        PackageOwners owners = restrictToScope(where, access);
        if (filter.range() != null) {
            if (filter.name().isEmpty()) {
                throw MerlonException.invalid("range needs name, since versions compare only within a package")
                        .with("name", "name");
            }
            // A constraint matches if it admits any version in the range.
            VersionRange range = PackageMatcher.parseRange("range", filter.range());
            restrictToVersions(
                    where,
                    found -> range.match(found.ecosystem(), found.version()).overlaps());
        }
        if (!filter.license().isEmpty() || !filter.licenseStatus().isEmpty()) {
            restrictToLicenses(filter, where);
        }
        String after = page.after();
        where.and("id > ?", after == null ? null : UUID.fromString(after));
        return page.toPage(
                read(where, owners, page.rowsToFetch()), row -> row.id().toString());
    }

    List<PackageOccurrence> findMatching(List<PackageMatcher> wanted, AccessScope access) {
        Conditions where = new Conditions();
        String[] artifacts = keys(wanted.stream().filter(PackageMatcher::mayBeMavenArtifact));
        where.and("name_key = any(" + where.bind(keys(wanted.stream())) + ")"
                + (artifacts.length == 0
                        ? ""
                        : " or ecosystem = 'maven' and split_part(name_key, ':', 2) = any(" + where.bind(artifacts)
                                + ")"));
        PackageOwners owners = restrictToScope(where, access);
        Predicate<PackageVersion> isWanted = found ->
                PackageMatcher.bestMatch(wanted, found.ecosystem(), found.name(), found.version()) != Match.OUTSIDE;
        return restrictToVersions(where, isWanted) ? read(where, owners, Integer.MAX_VALUE) : List.of();
    }

    List<PackageOccurrence> findNamed(Collection<PackageName> names, AccessScope access) {
        Conditions where = new Conditions();
        String keys = where.bind(names.stream()
                .map(each -> StreamPackage.nameKey(each.ecosystem(), each.name()))
                .toArray(String[]::new));
        where.and("name_key = any(%1$s) or source_name = any(%1$s)".formatted(keys))
                .in(
                        "ecosystem",
                        names.stream().map(PackageName::ecosystem).distinct().toList());
        PackageOwners owners = restrictToScope(where, access);
        return read(where, owners, Integer.MAX_VALUE);
    }

    /** Finds the ecosystems of the current packages in the scope, by the id of their repository. */
    SetMultimap<String, String> findEcosystems(AccessScope access) {
        Conditions where = new Conditions().and("removed_at is null and repository_id is not null");
        restrictToScope(where, access);
        SetMultimap<String, String> ecosystems = HashMultimap.create();
        jdbc.sql("select distinct repository_id, ecosystem from package_history where " + where)
                .params(where.parameters())
                .query((RowCallbackHandler) row -> ecosystems.put(row.getString(1), row.getString(2)));
        return ecosystems;
    }

    Map<String, Instant> findInventoryStarts(List<PackageOccurrence> occurrences) {
        return jdbc
                .sql("""
                select wanted, introduced_at from unnest(?) wanted
                cross join lateral (
                    select introduced_at from package_history where repository_id = wanted order by id limit 1) first
                """)
                .param(occurrences.stream()
                        .map(PackageOccurrence::repoId)
                        .distinct()
                        .map(Ids::parse)
                        .flatMap(Optional::stream)
                        .toArray(UUID[]::new))
                .query((row, index) -> Map.entry(row.getString(1), Columns.instant(row, "introduced_at")))
                .list()
                .stream()
                .collect(Collectors.toMap(Map.Entry::getKey, Map.Entry::getValue));
    }

    private static String[] keys(Stream<PackageMatcher> matchers) {
        return matchers.flatMap(PackageMatcher::nameKeys).toArray(String[]::new);
    }

    private List<PackageOccurrence> read(Conditions where, @Nullable PackageOwners owners, int limit) {
        LicenseStatuses statuses = licenseStatuses();
        return jdbc.sql("""
                select *, coalesce((select name from repository_view where id = repository_id), '') as repository
                from package_history where %s order by id limit %s""".formatted(where, where.bind(limit)))
                .params(where.parameters())
                .query((row, index) -> read(row, statuses, owners))
                .list();
    }

    /**
     * SQL cannot match CODEOWNERS patterns, so the few distinct manifests and images are tested here. Returns null unless
     * the caller is limited to teams.
     */
    private @Nullable PackageOwners restrictToScope(Conditions where, AccessScope access) {
        AccessScopeSql.restrict(where, access, "repository_id");
        Set<UUID> teamIds = access.teamLimit();
        if (teamIds == null) {
            return null;
        }
        record Source(@Nullable UUID repositoryId, String image, String manifest, String key) {}
        PackageOwners owners = new PackageOwners(ownership, teamIds);
        String[] owned = jdbc
                .sql("""
                select *, %s from (select distinct repository_id, subject_name, manifest
                                   from package_history, %s where %s) sources""".formatted(SOURCE_KEY, MANIFESTS, where))
                .params(where.parameters())
                .query((row, index) ->
                        new Source(row.getObject(1, UUID.class), row.getString(2), row.getString(3), row.getString(4)))
                .list()
                .stream()
                .filter(source -> source.image().isEmpty()
                        ? owners.ownManifest(source.repositoryId(), source.manifest())
                        : owners.ownImage(source.repositoryId(), source.image()))
                .map(Source::key)
                .toArray(String[]::new);
        where.and("exists (select from %s where %s = any(%s))".formatted(MANIFESTS, SOURCE_KEY, where.bind(owned)));
        return owners;
    }

    /** SQL cannot order versions, so the few distinct ones are tested here. Returns whether any is wanted. */
    private boolean restrictToVersions(Conditions where, Predicate<PackageVersion> isWanted) {
        List<PackageVersion> stored = jdbc.sql(
                        "select distinct ecosystem, name, version from package_history where " + where)
                .params(where.parameters())
                .query((row, index) -> new PackageVersion(row.getString(1), row.getString(2), row.getString(3), ""))
                .list();
        String[] wanted = stored.stream()
                .filter(isWanted)
                .map(found -> String.join(" ", found.ecosystem(), found.name(), found.version()))
                .toArray(String[]::new);
        where.and("concat_ws(' ', ecosystem, name, version) = any(?)", wanted);
        return wanted.length > 0;
    }

    /** SQL cannot read a licence expression, so the few distinct ones are tested here. */
    private void restrictToLicenses(OccurrenceFilter filter, Conditions where) {
        LicenseStatuses statuses = licenseStatuses();
        List<License> named = filter.license().stream()
                .flatMap(text -> LicenseExpression.parse(Text.cut(text, TextLimits.LABEL))
                        .licenses())
                .toList();
        String ownPolicy = "case when repository_id = any(%s) then repository_id end"
                .formatted(where.bind(statuses.repositoriesWithOwnPolicy()));
        String variant = "concat_ws(' ', %s, ecosystem, licenses)".formatted(ownPolicy);
        List<String> wanted = new ArrayList<>();
        jdbc.sql("select distinct %s, ecosystem, licenses, %s from package_history where %s"
                        .formatted(ownPolicy, variant, where))
                .params(where.parameters())
                .query((RowCallbackHandler) row -> {
                    String ecosystem = row.getString(2);
                    List<String> licenses = jsonStrings(row.getString(3));
                    LicenseVerdict.Status status = statuses.of(row.getObject(1, UUID.class), ecosystem, licenses);
                    boolean hasStatus = filter.licenseStatus().isEmpty()
                            || (status != null && filter.licenseStatus().contains(status));
                    boolean isNamed = named.isEmpty()
                            || licenses.stream()
                                    .flatMap(text ->
                                            LicenseExpression.parse(text).licenses())
                                    .anyMatch(license -> named.stream().anyMatch(license::isVersionOf));
                    if (hasStatus && isNamed) {
                        wanted.add(row.getString(4));
                    }
                });
        where.and(variant + " = any(" + where.bind(wanted.toArray(String[]::new)) + ")");
    }

    private LicenseStatuses licenseStatuses() {
        Map<UUID, LicensePolicy> overrides = new HashMap<>();
        jdbc.sql("""
                select id, cast(policy as json) ->> 'licenses' from repository_view
                where cast(policy as json) ->> 'licenses' is not null""").query((RowCallbackHandler) row ->
                overrides.put(row.getObject(1, UUID.class), StoredJson.read(row.getString(2), LicensePolicy.class)));
        return new LicenseStatuses(policies.defaults().licensePolicy(), overrides);
    }

    private void restrictToProject(String projectId, Conditions where) {
        jdbc.sql("""
                select distinct repository_id, path from scan_stream_view
                where path <> '' and repository_id is not null
                """).query((row, index) -> Map.entry(row.getObject(1, UUID.class), row.getString(2))).list().stream()
                .filter(project -> Ids.ofProject(project.getKey().toString(), project.getValue())
                        .toString()
                        .equalsIgnoreCase(projectId))
                .findFirst()
                .ifPresentOrElse(
                        project ->
                                where.and("repository_id = ?", project.getKey()).and("path = ?", project.getValue()),
                        () -> where.and("false"));
    }

    private static String[] keys(String ecosystem, List<String> names) {
        return names.stream()
                .map(name -> StreamPackage.nameKey(ecosystem, name))
                .toArray(String[]::new);
    }

    private static List<String> jsonStrings(@Nullable String json) {
        return json == null ? List.of() : List.of(StoredJson.read(json, String[].class));
    }

    private static List<String> visibleManifests(ResultSet row, @Nullable PackageOwners owners) throws SQLException {
        List<String> manifests = row.getArray("manifests") == null ? List.of() : Columns.strings(row, "manifests");
        UUID repositoryId = row.getObject("repository_id", UUID.class);
        return owners == null || !row.getString("subject_name").isEmpty()
                ? manifests
                : manifests.stream()
                        .filter(manifest -> owners.ownManifest(repositoryId, manifest))
                        .toList();
    }

    private static PackageOccurrence read(ResultSet row, LicenseStatuses statuses, @Nullable PackageOwners owners)
            throws SQLException {
        String repositoryId = Objects.toString(row.getString("repository_id"), "");
        String path = row.getString("path");
        String ecosystem = row.getString("ecosystem");
        List<String> licenses = jsonStrings(row.getString("licenses"));
        return new PackageOccurrence(
                row.getObject("id", UUID.class),
                repositoryId,
                row.getString("repository"),
                row.getString("subject_name"),
                path.isEmpty() ? null : Ids.ofProject(repositoryId, path),
                path,
                ecosystem,
                row.getString("name"),
                row.getString("version"),
                row.getString("purl"),
                row.getString("bom_ref"),
                row.getObject("direct", Boolean.class),
                visibleManifests(row, owners),
                jsonStrings(row.getString("dependency_path")),
                row.getObject("is_development", Boolean.class),
                LicenseExpression.ofPackage(ecosystem, licenses)
                        .map(Object::toString)
                        .orElse(""),
                licenses,
                statuses.of(row.getObject("repository_id", UUID.class), ecosystem, licenses),
                row.getString("distribution"),
                row.getString("release"),
                row.getString("source_name"),
                row.getString("source_version"),
                Columns.instant(row, "introduced_at"),
                row.getString("introduced_commit"),
                Columns.optionalInstant(row, "removed_at"),
                row.getString("removed_commit"));
    }
}
