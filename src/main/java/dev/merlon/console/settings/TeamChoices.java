package dev.merlon.console.settings;

import dev.merlon.catalog.owners.Team;
import dev.merlon.console.Option;
import java.util.Collection;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The tenant's teams by name, for forms and tables that hold their ids. */
public final class TeamChoices {
    private final Map<String, String> namesById = new LinkedHashMap<>();
    private final Map<String, String> idsBySlug = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    TeamChoices(List<Team> teams) {
        for (Team team : teams.stream()
                .sorted(Comparator.comparing(Team::name, String.CASE_INSENSITIVE_ORDER))
                .toList()) {
            namesById.put(team.id().toString(), team.name());
            idsBySlug.put(team.slug(), team.id().toString());
        }
    }

    /** Turns stored ids or slugs into the values of the options. */
    public List<String> values(Collection<?> stored) {
        return stored.stream()
                .map(Object::toString)
                .map(key -> idsBySlug.getOrDefault(key, key.toLowerCase(Locale.ROOT)))
                .toList();
    }

    /** A stored team that has been deleted stays a choice. If a save dropped it, a limit to teams could become no limit. */
    public List<Option> options(Collection<?> stored) {
        return Stream.concat(namesById.keySet().stream(), values(stored).stream())
                .distinct()
                .map(id -> new Option(id, nameOf(id)))
                .toList();
    }

    public String namesOf(Collection<?> stored) {
        return values(stored).stream()
                .map(this::nameOf)
                .sorted(String.CASE_INSENSITIVE_ORDER)
                .collect(Collectors.joining(", "));
    }

    private String nameOf(String id) {
        return namesById.getOrDefault(id, "A deleted team");
    }
}
