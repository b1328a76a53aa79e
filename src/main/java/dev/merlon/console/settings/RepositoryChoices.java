package dev.merlon.console.settings;

import com.google.common.collect.ListMultimap;
import com.google.common.collect.MultimapBuilder;
import dev.merlon.catalog.RepositorySummary;
import dev.merlon.domain.Ids;
import dev.merlon.infra.errors.MerlonException;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** The tenant's repositories by name, for forms and tables that hold their ids. */
public final class RepositoryChoices {
    private static final int MAX_SUGGESTIONS = 500;

    private final Map<String, String> namesById = new HashMap<>();
    private final ListMultimap<String, String> idsByName = MultimapBuilder.treeKeys(String.CASE_INSENSITIVE_ORDER)
            .arrayListValues()
            .build();

    RepositoryChoices(List<RepositorySummary> repositories) {
        for (RepositorySummary repository : repositories) {
            namesById.put(repository.id().toString(), repository.name());
            idsByName.put(repository.name(), repository.id().toString());
        }
    }

    /** Returns the text that {@link #idOf} turns back into this id. That is the id itself if two hosts have the name. */
    public String nameOf(Object id) {
        String name = namesById.get(id.toString());
        return name != null && idsByName.get(name).size() == 1 ? name : id.toString();
    }

    public List<String> namesOf(Collection<?> ids) {
        return ids.stream().map(this::nameOf).toList();
    }

    /** Names the repositories for a reader. Those of sample data that was removed have no name, and are counted. */
    public String describe(Collection<?> ids) {
        List<String> parts = new ArrayList<>(namesOf(
                ids.stream().filter(id -> namesById.containsKey(id.toString())).toList()));
        if (parts.size() < ids.size()) {
            int removed = ids.size() - parts.size();
            parts.add(removed == 1 ? "a removed repository" : removed + " removed repositories");
        }
        return String.join(", ", parts);
    }

    public List<String> suggestions() {
        return idsByName.keySet().stream().limit(MAX_SUGGESTIONS).toList();
    }

    /** Returns the id of the repository whose name or id was typed into the field. */
    String idOf(String field, String typed) {
        List<String> ids = idsByName.get(typed);
        if (ids.size() > 1) {
            throw MerlonException.badValue(
                    field, typed, "is on several hosts; give the id from the address of its page");
        }
        if (ids.isEmpty() && Ids.parse(typed).isEmpty()) {
            throw MerlonException.badValue(
                    field, typed, "is not known; give a repository's full name, such as acme/shop");
        }
        return ids.isEmpty() ? typed : ids.get(0);
    }
}
