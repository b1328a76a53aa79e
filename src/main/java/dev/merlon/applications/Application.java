package dev.merlon.applications;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.identity.AccessScope;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * An application: what a rebuild derived, overlaid with what users edited. It is stored as JSON.
 *
 * @param origin the key by which the next rebuild recognises it, such as {@code name shop}
 * @param deleted true for the marker that keeps a rebuild from bringing back a deleted application
 */
public record Application(
        UUID id, String origin, Derived derived, Edits edits, boolean deleted, Instant createdAt, Instant updatedAt) {
    /** Where an application comes from. If it has several sources, the first in this order gives it its name. */
    public enum Source {
        CATALOG,
        REPOSITORY,
        CLOUD_TAG,
        MANUAL;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    /**
     * The values that a rebuild computes.
     *
     * @param owners its owners' names, as a catalog or a tag writes them
     * @param accounts the cloud accounts in which it has tagged resources
     */
    public record Derived(
            Source source,
            String name,
            String description,
            List<String> tags,
            List<String> owners,
            List<String> accounts,
            List<AppComponent> components) {
        public static Derived empty(String name) {
            return new Derived(Source.MANUAL, name, "", List.of(), List.of(), List.of(), List.of());
        }
    }

    /**
     * The values that users set. Where one is null, the derived value applies.
     *
     * @param listed the components that users added
     * @param removed the ids of the components that users removed
     */
    public record Edits(
            @Nullable String name,
            @Nullable String description,
            @Nullable List<String> tags,
            @Nullable List<UUID> teamIds,
            List<AppComponent> listed,
            List<UUID> removed) {
        public static final Edits NONE = new Edits(null, null, null, null, List.of(), List.of());

        Edits withComponent(AppComponent added) {
            List<AppComponent> all =
                    Stream.concat(listedExcept(added.id()), Stream.of(added)).toList();
            return new Edits(
                    name,
                    description,
                    tags,
                    teamIds,
                    all,
                    removed.stream().filter(id -> !id.equals(added.id())).toList());
        }

        Edits withoutComponent(UUID id) {
            List<UUID> allRemoved =
                    Stream.concat(removed.stream(), Stream.of(id)).distinct().toList();
            return new Edits(name, description, tags, teamIds, listedExcept(id).toList(), allRemoved);
        }

        private Stream<AppComponent> listedExcept(UUID id) {
            return listed.stream().filter(component -> !component.id().equals(id));
        }
    }

    /** Returns the origin of the application that catalogs and tags refer to by this name. */
    public static String originOf(String name) {
        return "name " + AppComponent.nameKey(name);
    }

    public String name() {
        return requireNonNullElse(edits.name, derived.name);
    }

    public String description() {
        return requireNonNullElse(edits.description, derived.description);
    }

    public List<String> tags() {
        return requireNonNullElse(edits.tags, derived.tags);
    }

    public List<AppComponent> components() {
        Map<UUID, AppComponent> all = new LinkedHashMap<>();
        edits.listed.forEach(component -> all.put(component.id(), component));
        derived.components.forEach(component ->
                all.merge(component.id(), component, (listed, found) -> listed.withOwners(found.owners())));
        edits.removed.forEach(all::remove);
        return List.copyOf(all.values());
    }

    public List<AppComponent> visibleComponents(AccessScope access) {
        return components().stream()
                .filter(component -> access.withoutTeamFilters().covers(component.repositoryId()))
                .toList();
    }

    public List<String> visibleAccounts(AccessScope access) {
        return access.withoutTeamFilters().withoutRepository() ? derived.accounts : List.of();
    }

    public List<UUID> repositoryIds() {
        return components().stream()
                .map(AppComponent::repositoryId)
                .filter(Objects::nonNull)
                .distinct()
                .toList();
    }

    public List<UUID> teamIds(TeamIndex teams) {
        return edits.teamIds == null ? teams.resolve(derived.owners) : teams.existing(edits.teamIds);
    }

    /** Returns a component's teams: those that users chose, else its own owners, else the application's. */
    public List<UUID> teamIds(AppComponent component, TeamIndex teams) {
        List<UUID> own = edits.teamIds == null ? teams.resolve(component.owners()) : List.of();
        return own.isEmpty() ? teamIds(teams) : own;
    }

    /** Returns the teams that own the application or any of its components. */
    List<UUID> allTeamIds(TeamIndex teams) {
        return edits.teamIds == null ? teams.resolve(owners()) : teamIds(teams);
    }

    List<String> owners() {
        return Stream.concat(
                        derived.owners.stream(),
                        derived.components.stream().flatMap(component -> component.owners().stream()))
                .distinct()
                .toList();
    }

    static Application create(UUID id, String origin, Derived derived, Instant now) {
        return new Application(id, origin, derived, Edits.NONE, false, now, now);
    }

    Application with(Derived newDerived, Edits newEdits, Instant now) {
        return new Application(id, origin, newDerived, newEdits, deleted, createdAt, now);
    }
}
