package dev.merlon.parsers.input;

import static javax.xml.stream.XMLStreamConstants.CDATA;
import static javax.xml.stream.XMLStreamConstants.CHARACTERS;
import static javax.xml.stream.XMLStreamConstants.END_DOCUMENT;
import static javax.xml.stream.XMLStreamConstants.END_ELEMENT;
import static javax.xml.stream.XMLStreamConstants.START_ELEMENT;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Streams XML as if it were JSON. An element becomes an object of its attributes and children, by local name, unless
 * the layout lists it as an array. Text is trimmed, because a pretty-printer may have indented it.
 */
final class XmlCursor extends ReportCursor {
    private final SafeXmlReader events;
    private final XmlLayout layout;
    private final Deque<Map.Entry<String, String>> attributes = new ArrayDeque<>();
    private @Nullable String attributeValue;
    private boolean atElement;

    XmlCursor(SafeXmlReader events, XmlLayout layout) {
        this.events = events;
        this.layout = layout;
    }

    @Override
    public void enterRoot() {
        events.root();
        if (events.hasDoctype() && !layout.hasDoctype()) {
            throw malformed("the report has a DOCTYPE, which is never read; send it without one");
        }
        attributes.addAll(events.attributes());
    }

    @Override
    public boolean enterObject() {
        if (!atElement || isArray()) {
            return false;
        }
        attributes.addAll(events.attributes());
        atElement = false;
        return true;
    }

    @Override
    public boolean enterArray() {
        if (!isArray()) {
            return false;
        }
        atElement = false;
        return true;
    }

    @Override
    public boolean next() {
        if (atElement) {
            skipElement();
        }
        Map.Entry<String, String> attribute = attributes.poll();
        attributeValue = attribute == null ? null : attribute.getValue();
        atElement = attribute == null && nextChild(null);
        if (attribute != null) {
            name = attribute.getKey();
        } else if (atElement) {
            name = events.element().getLocalPart();
        }
        return attribute != null || atElement;
    }

    @Override
    public boolean isNull() {
        return false;
    }

    @Override
    public boolean isArray() {
        return atElement && layout.arrays().contains(name);
    }

    @Override
    public Json value() {
        if (atElement) {
            atElement = false;
            return build(bytesRead);
        }
        return attributeValue == null ? Json.ABSENT : Json.scalar(countText(attributeValue, bytesRead));
    }

    /** Reads to the end of the file. The parser itself rejects anything but comments after the root element. */
    @Override
    public void expectEnd() {
        int event;
        do {
            event = events.next();
        } while (event != END_DOCUMENT);
    }

    @Override
    public String position() {
        return events.position();
    }

    @Override
    public void close() {
        events.close();
    }

    private Json build(long start) {
        boolean isArray = layout.arrays().contains(events.element().getLocalPart());
        List<String> names = new ArrayList<>(0);
        List<Json> values = new ArrayList<>(0);
        if (!isArray) {
            for (Map.Entry<String, String> attribute : events.attributes()) {
                names.add(attribute.getKey());
                values.add(Json.scalar(countText(attribute.getValue(), start)));
            }
        }
        StringBuilder text = new StringBuilder(0);
        while (nextChild(text)) {
            // Drop the text before each child, so that open ancestors do not hold text in memory.
            text = new StringBuilder(0);
            names.add(events.element().getLocalPart());
            values.add(build(start));
        }
        String content = countText(text.toString(), start);
        if (isArray) {
            return Json.array(values);
        }
        return names.isEmpty() ? Json.scalar(content) : Json.object(content, names, values);
    }

    /** Moves to the open element's next child, collecting text on the way. Returns false at the element's end. */
    private boolean nextChild(@Nullable StringBuilder text) {
        for (int event = events.next(); event != END_ELEMENT; event = events.next()) {
            if (event == START_ELEMENT) {
                String namespace = events.element().getNamespaceURI();
                if (namespace.isEmpty() || namespace.startsWith(layout.namespace())) {
                    return true;
                }
                skipElement();
            } else if (text != null && (event == CHARACTERS || event == CDATA)) {
                if (text.append(events.text()).length() > MAX_STRING_LENGTH) {
                    throw tooLarge("a text in the report is too long");
                }
                ParserMemoryBudget.reserve(BYTES_PER_BUFFERED_CHARACTER * text.length());
            }
        }
        return false;
    }

    private void skipElement() {
        int depth = events.depth();
        while (events.depth() >= depth) {
            events.next();
        }
    }

    private String countText(String text, long start) {
        return countValue(Text.clean(text.strip()), start);
    }
}
