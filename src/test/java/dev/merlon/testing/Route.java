package dev.merlon.testing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import io.swagger.v3.oas.annotations.Parameter;
import jakarta.servlet.http.HttpServletRequest;
import java.lang.annotation.Annotation;
import java.lang.reflect.RecordComponent;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.core.MethodParameter;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestHeader;
import org.springframework.web.method.HandlerMethod;
import org.springframework.web.servlet.mvc.method.annotation.RequestMappingHandlerMapping;

/** One route of the API. A test that walks {@link #all} also covers routes that are added later. */
public record Route(String method, String pattern, HandlerMethod handler) {
    /** A query parameter of the route. */
    public record QueryParameter(String name, RecordComponent component, boolean isRequired) {}

    /**
     * Returns the routes in an order in which all can succeed on one tenant: deletions last, the tenant's at the end.
     */
    public static List<Route> all() {
        return mapped().stream()
                .filter(route -> !route.isPage() && !route.isPeers())
                .toList();
    }

    /** Dependency-Track's and DefectDojo's routes, which {@link #all} leaves out because they have other conventions. */
    public static List<Route> ofPeers() {
        return mapped().stream().filter(Route::isPeers).toList();
    }

    private boolean isPeers() {
        return pattern.startsWith("/api/");
    }

    /** The console's pages and forms, which {@link #all} leaves out. */
    public static List<Route> pages() {
        return mapped().stream().filter(Route::isPage).toList();
    }

    private boolean isPage() {
        return handler.getBeanType().getName().startsWith("dev.merlon.console.");
    }

    private static List<Route> mapped() {
        List<Route> routes = new ArrayList<>();
        Server.shared()
                .context()
                .getBean("requestMappingHandlerMapping", RequestMappingHandlerMapping.class)
                .getHandlerMethods()
                .forEach((mapping, handler) -> {
                    if (!handler.getBeanType().getName().startsWith("org.springdoc.")) {
                        assertThat(mapping.getMethodsCondition().getMethods())
                                .as("the methods of %s", handler)
                                .isNotEmpty();
                        mapping.getMethodsCondition()
                                .getMethods()
                                .forEach(method -> mapping.getPatternValues()
                                        .forEach(pattern -> routes.add(new Route(method.name(), pattern, handler))));
                    }
                });
        routes.sort(Comparator.comparing((Route route) -> route.method.equals("DELETE"))
                .thenComparing(Route::isOperators)
                .thenComparing(Route::toString));
        return routes;
    }

    /** The routes that take a tenant's token with certain scopes. */
    public static List<Route> ofTenants() {
        return all().stream().filter(route -> !route.scopes().isEmpty()).toList();
    }

    public List<Permission> scopes() {
        Requires requires = handler.getMethodAnnotation(Requires.class);
        return requires == null ? List.of() : List.of(requires.value());
    }

    /** Whether the route needs no scope, because it serves only the caller's own records. */
    public boolean isAboutTheCaller() {
        return handler.hasMethodAnnotation(Requires.AnyCaller.class)
                || handler.hasMethodAnnotation(Requires.AnyUser.class);
    }

    public boolean isOperators() {
        return handler.hasMethodAnnotation(Requires.Operator.class);
    }

    public boolean isSigned() {
        return handler.hasMethodAnnotation(Requires.Signature.class);
    }

    public boolean takesUpload() {
        return !method.equals("GET")
                && Arrays.asList(handler.getMethod().getParameterTypes()).contains(HttpServletRequest.class);
    }

    public Optional<Class<?>> bodyType() {
        return typesMarked(RequestBody.class).findFirst();
    }

    public List<QueryParameter> queryParameters() {
        return typesMarked(ParameterObject.class)
                .flatMap(type -> Arrays.stream(type.getRecordComponents()))
                .map(field -> {
                    Parameter declared = field.getAccessor().getAnnotation(Parameter.class);
                    return new QueryParameter(
                            declared == null || declared.name().isEmpty() ? field.getName() : declared.name(),
                            field,
                            declared != null && declared.required());
                })
                .toList();
    }

    /** The request headers that the route's own method takes. */
    public List<String> headers() {
        return Arrays.stream(handler.getMethodParameters())
                .flatMap(parameter -> Stream.ofNullable(parameter.getParameterAnnotation(RequestHeader.class)))
                .map(RequestHeader::name)
                .toList();
    }

    @Override
    public String toString() {
        return method + " " + pattern;
    }

    private Stream<Class<?>> typesMarked(Class<? extends Annotation> mark) {
        return Arrays.stream(handler.getMethodParameters())
                .filter(parameter -> parameter.hasParameterAnnotation(mark)
                        || parameter.getParameterType().isAnnotationPresent(mark))
                .map(MethodParameter::getParameterType);
    }
}
