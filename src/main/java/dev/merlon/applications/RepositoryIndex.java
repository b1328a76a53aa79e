package dev.merlon.applications;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.merlon.catalog.RepositorySummary;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.regex.Pattern;

/** A snapshot of a tenant's repositories, for looking them up by id, or by a name as tags and catalogs write it. */
final class RepositoryIndex {
    private static final Pattern URL_PREFIX = Pattern.compile("^(?:[a-z+]+://[^/]*/|[^/@]+@[^/:]+:)");
    private static final Pattern URL_SUFFIX = Pattern.compile("(?:\\.git)?/?$");

    private final Map<UUID, RepositorySummary> byId = new LinkedHashMap<>();
    private final SetMultimap<String, UUID> byPath = HashMultimap.create();
    private final SetMultimap<String, UUID> byBaseName = HashMultimap.create();

    RepositoryIndex(List<RepositorySummary> repositories, Set<UUID> leftOut) {
        this(repositories.stream()
                .filter(repository -> !leftOut.contains(repository.id()))
                .toList());
    }

    RepositoryIndex(List<RepositorySummary> repositories) {
        SetMultimap<String, UUID> byFormerPath = HashMultimap.create();
        SetMultimap<String, UUID> byFormerBaseName = HashMultimap.create();
        for (RepositorySummary repository : repositories) {
            byId.put(repository.id(), repository);
            byPath.put(AppComponent.nameKey(repository.name()), repository.id());
            byBaseName.put(AppComponent.baseName(repository.name()), repository.id());
            for (String path : repository.formerNames()) {
                byFormerPath.put(path, repository.id());
                byFormerBaseName.put(AppComponent.baseName(path), repository.id());
            }
        }
        // A former name still refers to its repository until another repository takes that name.
        byFormerPath.keySet().removeIf(byPath::containsKey);
        byFormerBaseName.keySet().removeIf(byBaseName::containsKey);
        byPath.putAll(byFormerPath);
        byBaseName.putAll(byFormerBaseName);
    }

    Set<UUID> ids() {
        return byId.keySet();
    }

    Collection<RepositorySummary> all() {
        return byId.values();
    }

    RepositorySummary get(UUID id) {
        return requireNonNull(byId.get(id));
    }

    /** Returns the component that stands for a whole repository. */
    AppComponent component(UUID id) {
        return AppComponent.of(AppComponent.Kind.REPOSITORY, get(id).name(), id);
    }

    /** Finds nothing if repositories on several platforms have this path. */
    Optional<UUID> findByPath(String path) {
        return single(byPath.get(AppComponent.nameKey(path)));
    }

    /** Finds a repository by its full path, by its URL, or by the last part of its path if that is unique. */
    Optional<UUID> findByName(String name) {
        String path = URL_SUFFIX
                .matcher(URL_PREFIX.matcher(AppComponent.nameKey(name)).replaceFirst(""))
                .replaceFirst("")
                .replace("/_git/", "/");
        int slash = path.indexOf('/');
        if (slash < 0) {
            return findByPath(path).or(() -> single(byBaseName.get(path)));
        }
        boolean startsWithHost = path.lastIndexOf('.', slash) >= 0;
        return findByPath(path).or(() -> startsWithHost ? findByPath(path.substring(slash + 1)) : Optional.empty());
    }

    /** Returns the only id, or nothing if there are none or several. */
    static Optional<UUID> single(Set<UUID> ids) {
        return ids.size() == 1 ? ids.stream().findFirst() : Optional.empty();
    }
}
