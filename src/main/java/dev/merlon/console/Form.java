package dev.merlon.console;

import static java.util.Objects.requireNonNull;

import dev.merlon.infra.StoredJson;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import dev.merlon.infra.paging.PageParameters;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.core.MethodParameter;
import org.springframework.http.MediaType;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;

/**
 * The fields of a posted form, or the query of a GET. A controller receives it by declaring a parameter of this type. Give
 * each input the name that the service's errors use, so that an error appears beside it.
 */
public final class Form {
    static final String VERSION = "_version";

    private final Map<String, String[]> fields;

    private Form(Map<String, String[]> fields) {
        this.fields = fields;
    }

    /** Returns the field as it was typed, or empty text if it is absent. */
    public String text(String name) {
        String[] values = fields.get(name);
        return values == null ? "" : values[0].replace("\r\n", "\n");
    }

    /** Returns the field without surrounding white space, or null if nothing is left. */
    public @Nullable String optional(String name) {
        return text(name).isBlank() ? null : text(name).strip();
    }

    public boolean has(String name) {
        return fields.containsKey(name);
    }

    /** A browser sends a box only if it is ticked. */
    public boolean isChecked(String name) {
        return has(name);
    }

    /** Returns the fields as the query of a link that has no path yet. */
    public Link toLink() {
        return Link.to("").withAll(fields);
    }

    /** Returns the values of the ticked boxes that have this name. */
    public List<String> values(String name) {
        return Stream.of(fields.getOrDefault(name, new String[0]))
                .filter(value -> !value.isBlank())
                .toList();
    }

    /** Returns the lines of a text area that are not blank. */
    public List<String> lines(String name) {
        return text(name)
                .lines()
                .map(String::strip)
                .filter(line -> !line.isEmpty())
                .toList();
    }

    /** Returns the values of a field in which commas or white space separate them. */
    public List<String> words(String name) {
        return List.of(StringUtils.split(text(name), ", \t\n"));
    }

    public <T extends Enum<T>> @Nullable T choice(String name, Class<T> type) {
        String text = optional(name);
        return text == null ? null : Validate.choice(name, text, List.of(type.getEnumConstants()));
    }

    public <T extends Enum<T>> List<T> choices(String name, Class<T> type) {
        return values(name).stream()
                .map(text -> Validate.choice(name, text, List.of(type.getEnumConstants())))
                .toList();
    }

    public @Nullable Integer number(String name) {
        String text = optional(name);
        try {
            return text == null ? null : Integer.valueOf(text);
        } catch (NumberFormatException notANumber) {
            throw MerlonException.badValue(name, requireNonNull(text), "is not a whole number of at most nine digits");
        }
    }

    public @Nullable Long longNumber(String name) {
        String text = optional(name);
        try {
            return text == null ? null : Long.valueOf(text);
        } catch (NumberFormatException notANumber) {
            throw MerlonException.badValue(name, requireNonNull(text), "is not a whole number");
        }
    }

    /** The page of a list that the template {@code more} asks for, or the first. */
    public PageParameters page(long size) {
        return new PageParameters(size, optional("nextToken"));
    }

    /** A date without a time is the start of that day in UTC. */
    public @Nullable Instant time(String name) {
        String text = optional(name);
        return text == null ? null : Validate.time(name, text);
    }

    /**
     * Rejects the form once if what it edits differs from the {@code edits} that the template {@code form} was given. The
     * error carries the new version, so that the user can then save all the same.
     */
    public void requireUnchanged(Object stored) {
        requireUnchanged(
                stored,
                "someone else has changed this since you opened it, so nothing was saved."
                        + " Reload the page to see their change, or save again to replace it");
    }

    public void requireUnchanged(Object stored, String message) {
        String version = versionOf(stored);
        if (!version.equals(text(VERSION))) {
            throw MerlonException.conflict(message).with(VERSION, version);
        }
    }

    public static String versionOf(Object stored) {
        return DigestUtils.sha256Hex(StoredJson.bytes(stored));
    }

    static final class Resolver implements HandlerMethodArgumentResolver {
        @Override
        public boolean supportsParameter(MethodParameter parameter) {
            return parameter.getParameterType() == Form.class;
        }

        @Override
        public Object resolveArgument(
                MethodParameter parameter,
                @Nullable ModelAndViewContainer container,
                NativeWebRequest request,
                @Nullable WebDataBinderFactory binders) {
            // An upload's body is its file, so its fields are in the query.
            HttpServletRequest http = requireNonNull(request.getNativeRequest(HttpServletRequest.class));
            return new Form(
                    MediaType.APPLICATION_OCTET_STREAM_VALUE.equals(http.getContentType())
                            ? FormBodyFilter.parse(Objects.toString(http.getQueryString(), ""))
                            : http.getParameterMap());
        }
    }
}
