package dev.merlon.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import dev.merlon.identity.AuthenticationFilter;
import dev.merlon.identity.Caller;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.web.ApiErrorMapper;
import dev.merlon.sample.SampleDataService;
import gg.jte.ContentType;
import gg.jte.TemplateEngine;
import gg.jte.output.StringOutput;
import jakarta.servlet.http.Cookie;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Optional;
import org.apache.commons.codec.binary.Base64;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.http.HttpHeaders;
import org.springframework.http.ResponseCookie;
import org.springframework.security.web.csrf.CsrfToken;
import org.springframework.stereotype.Component;
import org.springframework.web.servlet.View;
import org.springframework.web.servlet.resource.ResourceUrlProvider;
import org.springframework.web.util.WebUtils;

/** Makes the views that controllers return, from the templates in {@code src/main/jte/console}. */
@Component
public class Pages {
    /** Carries a message across a redirect. */
    private static final String NOTICE_COOKIE = "merlon_notice";

    private static final TemplateEngine TEMPLATES = TemplateEngine.createPrecompiled(ContentType.Html);

    private final ObjectProvider<ResourceUrlProvider> assets;
    private final SampleDataService samples;
    private final Clock clock;

    Pages(ObjectProvider<ResourceUrlProvider> assets, SampleDataService samples, Clock clock) {
        this.samples = samples;
        this.assets = assets;
        this.clock = clock;
    }

    /** Whether htmx or another script of the console sent the request, and not the browser's address bar. */
    public static boolean isFromScript(HttpServletRequest request) {
        return request.getHeader("HX-Request") != null;
    }

    /** Sends the browser on with a GET. The location is sent as it is, so it needs no knowledge of a proxy. */
    public static View redirect(String location) {
        return (model, request, response) -> {
            if (isFromScript(request)) {
                response.setStatus(HttpServletResponse.SC_NO_CONTENT);
                response.setHeader("HX-Redirect", location);
            } else {
                response.setStatus(HttpServletResponse.SC_SEE_OTHER);
                response.setHeader(HttpHeaders.LOCATION, location);
            }
        };
    }

    /** Like {@link #redirect(String)}, and the next page shows the notice once, such as "The team has been saved.". */
    public static View redirect(String location, String notice) {
        return (model, request, response) -> {
            setNotice(response, StringUtils.abbreviate(notice, 300), Duration.ofSeconds(30));
            redirect(location).render(model, request, response);
        };
    }

    /** Shows a template, such as {@code settings/users}. It gets these parameters, and {@code page}. */
    public View show(String template, Map<String, ?> parameters) {
        return show(template, null, parameters);
    }

    /** The error, if there is one, sets the status. */
    public View show(String template, @Nullable MerlonException error, Map<String, ?> parameters) {
        return (model, request, response) -> write(template, error, parameters, request, response);
    }

    void write(
            String template,
            @Nullable MerlonException error,
            Map<String, ?> parameters,
            HttpServletRequest request,
            HttpServletResponse response)
            throws IOException {
        Map<String, Object> all = new HashMap<>(parameters);
        all.put("page", contextOf(error, request, response));
        StringOutput html = new StringOutput();
        TEMPLATES.render("console/" + template + ".jte", all, html);
        if (error != null) {
            response.setStatus(ApiErrorMapper.statusOf(error.kind()));
            Optional.ofNullable(error.context().get(MerlonException.RETRY_AFTER))
                    .ifPresent(seconds -> response.setHeader(HttpHeaders.RETRY_AFTER, seconds.toString()));
        }
        response.setContentType("text/html;charset=UTF-8");
        response.getOutputStream().write(html.toString().getBytes(UTF_8));
    }

    static String csrfTokenOf(HttpServletRequest request) {
        return request.getAttribute(CsrfToken.class.getName()) instanceof CsrfToken token ? token.getToken() : "";
    }

    private PageContext contextOf(
            @Nullable MerlonException error, HttpServletRequest request, HttpServletResponse response) {
        String notice = isFromScript(request) ? "" : cookie(request, NOTICE_COOKIE);
        if (!notice.isEmpty()) {
            setNotice(response, "", Duration.ZERO);
        }
        Caller caller = AuthenticationFilter.currentCaller().orElse(null);
        // The page for a server error must not need the database.
        boolean isServerError = error != null && ApiErrorMapper.statusOf(error.kind()) >= 500;
        return new PageContext(
                caller,
                csrfTokenOf(request),
                Link.of(request),
                new String(Base64.decodeBase64(notice), UTF_8),
                cookie(request, "merlon_theme"),
                clock.instant(),
                caller == null || isServerError || isFromScript(request)
                        ? null
                        : samples.status().orElse(null),
                path -> requireNonNull(assets.getObject().getForLookupPath(path), path));
    }

    private static void setNotice(HttpServletResponse response, String notice, Duration lifetime) {
        ResponseCookie cookie = ResponseCookie.from(
                        NOTICE_COOKIE, Base64.encodeBase64URLSafeString(notice.getBytes(UTF_8)))
                .path("/app")
                .httpOnly(true)
                .sameSite("Lax")
                .maxAge(lifetime)
                .build();
        response.addHeader(HttpHeaders.SET_COOKIE, cookie.toString());
    }

    private static String cookie(HttpServletRequest request, String name) {
        Cookie cookie = WebUtils.getCookie(request, name);
        return cookie == null ? "" : cookie.getValue();
    }
}
