package dev.merlon.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.web.util.UriUtils;

/** The address of a page of the console. Each {@code with…} method returns a new one, and {@link #url} encodes it. */
public record Link(String path, Map<String, List<String>> parameters) {
    /** The findings screen. It takes the filters of {@code GET /findings}, and has the same defaults. */
    public static final Link FINDINGS = to("/app/findings");

    public static Link to(String path) {
        return new Link(path, Map.of());
    }

    /** The page that the request asks for. */
    public static Link of(HttpServletRequest request) {
        Link link = to(request.getRequestURI());
        return request.getMethod().equals("GET") ? link.withAll(request.getParameterMap()) : link;
    }

    /** Adds one segment to the path, whatever characters it has. */
    public Link slash(Object segment) {
        return new Link(path + "/" + UriUtils.encode(segment.toString(), UTF_8), parameters);
    }

    public Link at(String otherPath) {
        return new Link(otherPath, parameters);
    }

    /** Sets a parameter. Null and blank text remove it. */
    public Link with(String name, @Nullable Object value) {
        return withAll(name, Stream.ofNullable(value).toList());
    }

    public Link withAll(String name, Collection<?> values) {
        List<String> texts = textsOf(values);
        Map<String, List<String>> changed = new LinkedHashMap<>(parameters);
        changed.compute(name, (same, old) -> texts.isEmpty() ? null : texts);
        return new Link(path, changed);
    }

    Link withAll(Map<String, String[]> fields) {
        Map<String, List<String>> all = new LinkedHashMap<>(parameters);
        fields.forEach((name, values) -> all.put(name, textsOf(List.of(values))));
        all.values().removeIf(List::isEmpty);
        return new Link(path, all);
    }

    /** Adds a value to those that the parameter has. */
    public Link adding(String name, String value) {
        return withAll(
                name, Stream.concat(values(name).stream(), Stream.of(value)).toList());
    }

    /** Sets the parameters of an encoded {@link #query}. */
    public Link withQuery(String query) {
        return withAll(FormBodyFilter.parse(query));
    }

    public Link without(String... names) {
        Map<String, List<String>> changed = new LinkedHashMap<>(parameters);
        Stream.of(names).forEach(changed::remove);
        return new Link(path, changed);
    }

    public List<String> values(String name) {
        return parameters.getOrDefault(name, List.of());
    }

    /** Returns the parameter's first value, or empty text. */
    public String value(String name) {
        return values(name).stream().findFirst().orElse("");
    }

    public String query() {
        return parameters.entrySet().stream()
                .flatMap(parameter -> parameter.getValue().stream()
                        .map(value -> UriUtils.encode(parameter.getKey(), UTF_8) + "=" + UriUtils.encode(value, UTF_8)))
                .collect(Collectors.joining("&"));
    }

    public String url() {
        return parameters.isEmpty() ? path : path + "?" + query();
    }

    private static List<String> textsOf(Collection<?> values) {
        return values.stream()
                .map(Objects::toString)
                .filter(text -> !text.isBlank())
                .distinct()
                .toList();
    }
}
