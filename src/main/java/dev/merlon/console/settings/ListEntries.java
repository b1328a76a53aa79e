package dev.merlon.console.settings;

import dev.merlon.console.Form;
import dev.merlon.infra.errors.MerlonException;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.stream.IntStream;

/**
 * Edits one entry of a stored list whose entries have no ids, such as a policy's rules. An entry's key is a hash of its
 * content. So it still names that entry after others have moved, and names nothing once someone has changed the entry.
 */
public final class ListEntries {
    /** The key of an entry that is yet to be added. */
    public static final String NEW = "new";

    private ListEntries() {}

    public static String keyOf(Object entry) {
        return Form.versionOf(entry).substring(0, 20);
    }

    /** Returns {@code blank} for a new entry. */
    static <T> T find(List<T> entries, String key, T blank) {
        return key.equals(NEW) ? blank : entries.get(indexOf(entries, key));
    }

    /** Replaces the entry, or adds a new one at the end. */
    static <T> List<T> put(List<T> entries, String key, T entry) {
        List<T> changed = new ArrayList<>(entries);
        if (key.equals(NEW)) {
            changed.add(entry);
        } else {
            changed.set(indexOf(entries, key), entry);
        }
        return changed;
    }

    static <T> List<T> remove(List<T> entries, String key) {
        List<T> changed = new ArrayList<>(entries);
        changed.remove(indexOf(entries, key));
        return changed;
    }

    static <T> List<T> moveUp(List<T> entries, String key) {
        List<T> changed = new ArrayList<>(entries);
        int index = indexOf(entries, key);
        Collections.swap(changed, index, Math.max(0, index - 1));
        return changed;
    }

    private static int indexOf(List<?> entries, String key) {
        return IntStream.range(0, entries.size())
                .filter(index -> keyOf(entries.get(index)).equals(key))
                .findFirst()
                .orElseThrow(
                        () -> MerlonException.conflict(
                                "someone else has changed or removed this since you opened the page, so nothing was saved. Reload the page to see their change"));
    }
}
