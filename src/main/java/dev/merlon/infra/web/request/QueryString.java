package dev.merlon.infra.web.request;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;

import com.google.common.base.Splitter;
import com.google.common.collect.LinkedListMultimap;
import com.google.common.collect.ListMultimap;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import jakarta.servlet.http.HttpServletRequest;
import java.net.URLDecoder;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** A request's query parameters, parsed from the URL alone. The servlet API would also consume a form body. */
public final class QueryString {
    private final ListMultimap<String, String> values = LinkedListMultimap.create();

    public QueryString(HttpServletRequest request) {
        this(requireNonNullElse(request.getQueryString(), ""));
    }

    public QueryString(String encoded) {
        for (String pair : Splitter.on('&').omitEmptyStrings().split(encoded)) {
            String[] parts = pair.split("=", 2);
            values.put(decode(parts[0]), parts.length == 1 ? "" : decode(parts[1]));
        }
    }

    /** Fills a record, as for a controller's {@code @ParameterObject}. */
    public <T extends Record> T toRecord(Class<T> type) {
        return type.cast(QueryRecordResolver.read(type, this));
    }

    /** Returns the names under which such a record's fields can be given. */
    public static Set<String> namesOf(Class<?> type) {
        return Stream.of(type.getRecordComponents())
                .flatMap(QueryRecordResolver::namesOf)
                .collect(Collectors.toSet());
    }

    public void rejectUnknown(Set<String> known) {
        for (String name : values.keySet()) {
            if (!known.contains(name)) {
                throw UnknownNameErrors.of("parameter", "", name, known);
            }
        }
    }

    /** Rejects any of these parameters that has no value, as in {@code ?partial} or {@code ?ids=,}. */
    public void rejectBlank(List<String> names) {
        for (String name : names) {
            if (values.containsKey(name)
                    && String.join("", all(name)).replace(",", "").isBlank()) {
                throw MerlonException.badField(name, "is given without a value; give one, or leave it out");
            }
        }
    }

    /** Returns the parameter's values. A blank one counts as absent. */
    List<String> all(String name) {
        return values.get(name).stream()
                .filter(value -> !value.isBlank())
                .map(value -> Validate.storable(name, value))
                .distinct()
                .toList();
    }

    private static String decode(String text) {
        try {
            // Decode strictly. Otherwise two names that differ only in invalid bytes would become the same text.
            byte[] bytes = URLDecoder.decode(text, ISO_8859_1).getBytes(ISO_8859_1);
            return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
        } catch (CharacterCodingException otherEncoding) {
            throw MerlonException.badValue("query text", text, "is not percent-encoded UTF-8");
        } catch (IllegalArgumentException malformed) {
            throw MerlonException.badValue(
                    "query text", text, "has a broken percent-escape; write a percent sign as %25");
        }
    }
}
