package dev.merlon.infra.web.request;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonAlias;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import io.swagger.v3.oas.annotations.Parameter;
import jakarta.servlet.http.HttpServletRequest;
import java.lang.reflect.Constructor;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.beans.BeanUtils;
import org.springframework.core.MethodParameter;
import org.springframework.web.bind.support.WebDataBinderFactory;
import org.springframework.web.context.request.NativeWebRequest;
import org.springframework.web.method.support.HandlerMethodArgumentResolver;
import org.springframework.web.method.support.ModelAndViewContainer;

/**
 * Fills a {@link ParameterObject} record from the query string. Its fields are nullable scalars or lists. A list may be
 * repeated or comma-separated, and is sorted so that equal queries give equal records.
 */
class QueryRecordResolver implements HandlerMethodArgumentResolver {
    private static final Pattern COMMA = Pattern.compile(",");
    private static final int MAX_LIST_SIZE = 1000;

    /** Longer text with commas is only a list. As one value, it could exceed its field's limit. */
    private static final int MAX_UNSPLIT_LENGTH = 400;

    private record Shape(Constructor<?> constructor, List<RecordComponent> fields) {}

    private static final Map<Class<?>, Shape> SHAPES = new ConcurrentHashMap<>();

    @Override
    public boolean supportsParameter(MethodParameter parameter) {
        return isQueryRecord(parameter);
    }

    /** The annotation may be on the record or on the parameter. */
    static boolean isQueryRecord(MethodParameter parameter) {
        return parameter.getParameterType().isAnnotationPresent(ParameterObject.class)
                || parameter.hasParameterAnnotation(ParameterObject.class);
    }

    @Override
    public Object resolveArgument(
            MethodParameter parameter,
            @Nullable ModelAndViewContainer container,
            NativeWebRequest request,
            @Nullable WebDataBinderFactory binders) {
        QueryString query = new QueryString(requireNonNull(request.getNativeRequest(HttpServletRequest.class)));
        if (parameter.hasParameterAnnotation(RejectsBlank.class)) {
            query.rejectBlank(shapeOf(parameter.getParameterType()).fields().stream()
                    .flatMap(QueryRecordResolver::namesOf)
                    .toList());
        }
        return read(parameter.getParameterType(), query);
    }

    static Object read(Class<?> type, QueryString query) {
        Shape shape = shapeOf(type);
        Object[] arguments =
                shape.fields().stream().map(field -> value(field, query)).toArray();
        return BeanUtils.instantiateClass(shape.constructor(), arguments);
    }

    private static Shape shapeOf(Class<?> record) {
        return SHAPES.computeIfAbsent(
                record,
                type -> new Shape(BeanUtils.getResolvableConstructor(type), List.of(type.getRecordComponents())));
    }

    /** Returns the parameter's name. {@code @Parameter} overrides it where Java forbids the name, as with "wait". */
    private static String nameOf(RecordComponent field) {
        Parameter declared = field.getAccessor().getAnnotation(Parameter.class);
        return declared == null || declared.name().isEmpty() ? field.getName() : declared.name();
    }

    /** Returns the parameter's name and its aliases, which are the same as in JSON. */
    static Stream<String> namesOf(RecordComponent field) {
        JsonAlias aliases = field.getAccessor().getAnnotation(JsonAlias.class);
        return Stream.concat(Stream.of(nameOf(field)), aliases == null ? Stream.empty() : Stream.of(aliases.value()));
    }

    private static @Nullable Object value(RecordComponent field, QueryString query) {
        String name = nameOf(field);
        List<String> texts = namesOf(field)
                .flatMap(each -> query.all(each).stream())
                .distinct()
                .toList();
        if (field.getGenericType() instanceof ParameterizedType list) {
            Stream<String> unsplit = field.isAnnotationPresent(MayHoldCommas.class)
                    ? texts.stream().filter(text -> text.length() <= MAX_UNSPLIT_LENGTH)
                    : Stream.empty();
            List<Object> values = Stream.concat(texts.stream().flatMap(COMMA::splitAsStream), unsplit)
                    .filter(text -> !text.isBlank())
                    .map(text -> scalar(name, text.strip(), (Class<?>) list.getActualTypeArguments()[0]))
                    .distinct()
                    .sorted(Comparator.comparing(Object::toString))
                    .toList();
            if (values.size() > MAX_LIST_SIZE) {
                throw MerlonException.badField(name, "has more than " + MAX_LIST_SIZE + " values; ask in parts");
            }
            return values;
        }
        if (texts.size() > 1) {
            throw MerlonException.badField(name, "is given with several values, but takes one");
        }
        return texts.isEmpty() ? null : scalar(name, texts.get(0), field.getType());
    }

    private static Object scalar(String name, String text, Class<?> type) {
        if (type.isEnum()) {
            return Validate.choice(name, text, List.of(type.getEnumConstants()));
        }
        if (type == Boolean.class) {
            return Validate.choice(name, text, List.of(true, false));
        }
        if (type == Instant.class) {
            return Validate.time(name, text);
        }
        if (type == Long.class) {
            try {
                return Long.valueOf(text.strip());
            } catch (NumberFormatException notANumber) {
                throw MerlonException.badValue(name, text, "is not a whole number of at most 64 bits");
            }
        }
        return type.cast(text);
    }
}
