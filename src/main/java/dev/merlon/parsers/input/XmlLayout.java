package dev.merlon.parsers.input;

import java.util.Set;

/**
 * Tells the XML cursor how to present a format's XML in the shape of its JSON.
 *
 * @param namespace the prefix of the format's namespaces; elements in other namespaces are extensions, and are skipped
 * @param arrays the elements that only wrap a list, such as {@code components}
 * @param hasDoctype whether the tool writes a DOCTYPE, which is then skipped unread
 */
public record XmlLayout(String namespace, Set<String> arrays, boolean hasDoctype) {
    public XmlLayout(String namespace, Set<String> arrays) {
        this(namespace, arrays, false);
    }
}
