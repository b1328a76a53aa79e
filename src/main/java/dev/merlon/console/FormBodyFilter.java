package dev.merlon.console;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.merlon.identity.AuthenticationFilter;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.Collections;
import java.util.Enumeration;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.hc.core5.net.WWWFormCodec;
import org.jspecify.annotations.Nullable;
import org.springframework.http.MediaType;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;
import org.springframework.web.filter.OncePerRequestFilter;

/** Makes a posted form's fields the request's parameters. Tomcat reads no forms, since curl labels uploads as forms. */
final class FormBodyFilter extends OncePerRequestFilter {
    private static final int MAX_KIB_OF_VISITOR = 64;
    private static final int MAX_KIB_OF_USER = 1024;

    @Override
    protected void doFilterInternal(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws ServletException, IOException {
        // A POST takes nothing from its query, so a password or a CSRF token is never valid in a URL.
        String encoded =
                request.getMethod().equals("POST") ? formOf(request) : Objects.toString(request.getQueryString(), "");
        chain.doFilter(new WithFields(request, parse(encoded)), response);
    }

    static Map<String, String[]> parse(String encoded) {
        MultiValueMap<String, String> values = new LinkedMultiValueMap<>();
        WWWFormCodec.parse(encoded, UTF_8)
                .forEach(field -> values.add(
                        field.getName(), Validate.storable("a field", Objects.toString(field.getValue(), ""))));
        Map<String, String[]> fields = new LinkedHashMap<>();
        values.forEach((name, texts) -> fields.put(name, texts.toArray(String[]::new)));
        return fields;
    }

    private static String formOf(HttpServletRequest request) throws IOException {
        String type = Objects.toString(request.getContentType(), "").toLowerCase(Locale.ROOT);
        if (!type.startsWith(MediaType.APPLICATION_FORM_URLENCODED_VALUE)) {
            return "";
        }
        int maxKib = AuthenticationFilter.currentCaller().isPresent() ? MAX_KIB_OF_USER : MAX_KIB_OF_VISITOR;
        byte[] body = request.getInputStream().readNBytes(maxKib * 1024 + 1);
        if (body.length > maxKib * 1024) {
            throw MerlonException.tooLarge("the form is larger than " + maxKib + " KiB, and nothing was changed");
        }
        return new String(body, UTF_8);
    }

    private static final class WithFields extends HttpServletRequestWrapper {
        private final Map<String, String[]> fields;

        WithFields(HttpServletRequest request, Map<String, String[]> fields) {
            super(request);
            this.fields = fields;
        }

        @Override
        public @Nullable String getParameter(String name) {
            String[] values = fields.get(name);
            return values == null ? null : values[0];
        }

        @Override
        public String @Nullable [] getParameterValues(String name) {
            return fields.get(name);
        }

        @Override
        public Map<String, String[]> getParameterMap() {
            return Collections.unmodifiableMap(fields);
        }

        @Override
        public Enumeration<String> getParameterNames() {
            return Collections.enumeration(fields.keySet());
        }
    }
}
