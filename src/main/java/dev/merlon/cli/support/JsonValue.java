package dev.merlon.cli.support;

import java.io.ByteArrayInputStream;
import java.io.ByteArrayOutputStream;
import java.io.InputStream;
import java.io.Writer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.ObjectReadContext;
import tools.jackson.core.ObjectWriteContext;
import tools.jackson.core.PrettyPrinter;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonFactory;
import tools.jackson.core.util.DefaultIndenter;
import tools.jackson.core.util.DefaultPrettyPrinter;
import tools.jackson.core.util.Separators;

/**
 * A JSON value held as maps, lists, strings, numbers and booleans. A missing field reads as empty. Jackson's own tree
 * is not used, because its library would triple the size of the jar and slow every command's start.
 */
public record JsonValue(@Nullable Object value) {
    public static final JsonValue MISSING = new JsonValue(null);

    private static final JsonFactory FACTORY =
            JsonFactory.builder().disable(StreamWriteFeature.AUTO_CLOSE_TARGET).build();

    public static JsonParser parser(InputStream json) {
        return FACTORY.createParser(ObjectReadContext.empty(), json);
    }

    /** Creates a generator that puts each field and each element on a line of its own. */
    public static JsonGenerator prettyGenerator(Writer out) {
        ObjectWriteContext pretty = new ObjectWriteContext.Base() {
            @Override
            public PrettyPrinter getPrettyPrinter() {
                DefaultIndenter indenter = new DefaultIndenter("  ", "\n");
                return new DefaultPrettyPrinter(Separators.createDefaultInstance()
                                .withObjectNameValueSpacing(Separators.Spacing.AFTER)
                                .withObjectEmptySeparator("")
                                .withArrayEmptySeparator(""))
                        .withObjectIndenter(indenter)
                        .withArrayIndenter(indenter);
            }
        };
        return FACTORY.createGenerator(pretty, out);
    }

    /** Returns {@link #MISSING} if the bytes are not JSON. */
    public static JsonValue parse(byte[] json) {
        try (JsonParser parser = parser(new ByteArrayInputStream(json))) {
            return parser.nextToken() == null ? MISSING : read(parser);
        } catch (JacksonException notJson) {
            return MISSING;
        }
    }

    /** Reads the value that starts at the parser's current token. */
    public static JsonValue read(JsonParser parser) {
        return new JsonValue(readValue(parser));
    }

    public boolean isPresent() {
        return value != null;
    }

    public JsonValue get(String name) {
        return value instanceof Map<?, ?> fields ? new JsonValue(fields.get(name)) : MISSING;
    }

    /** Returns a string, number or boolean as text, and anything else as an empty string. */
    public String text() {
        return value == null || value instanceof Map || value instanceof List ? "" : value.toString();
    }

    public String text(String name) {
        return get(name).text();
    }

    public long number(String name) {
        return get(name).value instanceof Number number ? number.longValue() : 0;
    }

    public boolean isTrue(String name) {
        return get(name).value instanceof Boolean flag && flag;
    }

    public boolean isList() {
        return value instanceof List;
    }

    public List<JsonValue> list(String name) {
        return get(name).list();
    }

    public List<JsonValue> list() {
        return value instanceof List<?> items
                ? items.stream().map(JsonValue::new).toList()
                : List.of();
    }

    public List<String> texts(String name) {
        return list(name).stream().map(JsonValue::text).toList();
    }

    public List<String> fieldNames() {
        return value instanceof Map<?, ?> fields
                ? fields.keySet().stream().map(String::valueOf).toList()
                : List.of();
    }

    public JsonValue without(String name) {
        if (!(value instanceof Map<?, ?> fields)) {
            return this;
        }
        Map<?, ?> rest = new LinkedHashMap<>(fields);
        rest.remove(name);
        return new JsonValue(rest);
    }

    /** Returns a copy of this object with the field set. */
    public JsonValue with(String name, Object field) {
        Map<Object, @Nullable Object> all = new LinkedHashMap<>(value instanceof Map<?, ?> fields ? fields : Map.of());
        all.put(name, field instanceof JsonValue nested ? nested.value : field);
        return new JsonValue(all);
    }

    public byte[] toBytes() {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (JsonGenerator generator = FACTORY.createGenerator(ObjectWriteContext.empty(), bytes)) {
            writeTo(generator);
        }
        return bytes.toByteArray();
    }

    public void writeTo(JsonGenerator out) {
        if (value instanceof JsonValue nested) {
            nested.writeTo(out);
        } else if (value instanceof Map<?, ?> fields) {
            out.writeStartObject();
            fields.forEach((name, field) -> new JsonValue(field).writeTo(out.writeName(String.valueOf(name))));
            out.writeEndObject();
        } else if (value instanceof List<?> items) {
            out.writeStartArray();
            items.forEach(item -> new JsonValue(item).writeTo(out));
            out.writeEndArray();
        } else if (value instanceof Number number) {
            out.writeNumber(number.toString());
        } else if (value instanceof Boolean flag) {
            out.writeBoolean(flag);
        } else if (value == null) {
            out.writeNull();
        } else {
            out.writeString(value.toString());
        }
    }

    private static @Nullable Object readValue(JsonParser parser) {
        return switch (parser.currentToken()) {
            case START_OBJECT -> {
                Map<String, @Nullable Object> fields = new LinkedHashMap<>();
                while (parser.nextToken() == JsonToken.PROPERTY_NAME) {
                    String name = parser.currentName();
                    parser.nextToken();
                    fields.put(name, readValue(parser));
                }
                yield fields;
            }
            case START_ARRAY -> {
                List<@Nullable Object> items = new ArrayList<>();
                while (parser.nextToken() != JsonToken.END_ARRAY) {
                    items.add(readValue(parser));
                }
                yield items;
            }
            case VALUE_STRING -> parser.getString();
            case VALUE_NUMBER_INT, VALUE_NUMBER_FLOAT -> parser.getNumberValueExact();
            case VALUE_TRUE, VALUE_FALSE -> parser.getBooleanValue();
            default -> null;
        };
    }
}
