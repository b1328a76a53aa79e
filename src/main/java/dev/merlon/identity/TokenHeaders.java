package dev.merlon.identity;

import jakarta.servlet.http.HttpServletRequest;
import java.util.Optional;
import org.springframework.http.HttpHeaders;

/** Reads a request's token. The routes of Dependency-Track and DefectDojo also take it in the header that each uses. */
final class TokenHeaders {
    private static final String DEPENDENCY_TRACK = "/api/v1/";
    private static final String DEFECT_DOJO = "/api/v2/";

    private TokenHeaders() {}

    static Optional<String> find(HttpServletRequest request) {
        String path = request.getServletPath();
        return authorization(request, "Bearer ")
                .or(() -> path.startsWith(DEFECT_DOJO) ? authorization(request, "Token ") : Optional.empty())
                .or(() ->
                        Optional.ofNullable(path.startsWith(DEPENDENCY_TRACK) ? request.getHeader("X-Api-Key") : null))
                .map(String::strip);
    }

    /** Returns the header that an error message asks for. */
    static String expected(HttpServletRequest request) {
        String path = request.getServletPath();
        if (path.startsWith(DEPENDENCY_TRACK)) {
            return "X-Api-Key: <token>";
        }
        return path.startsWith(DEFECT_DOJO) ? "Authorization: Token <token>" : "Authorization: Bearer <token>";
    }

    private static Optional<String> authorization(HttpServletRequest request, String scheme) {
        return Optional.ofNullable(request.getHeader(HttpHeaders.AUTHORIZATION))
                .filter(header -> header.regionMatches(true, 0, scheme, 0, scheme.length()))
                .map(header -> header.substring(scheme.length()));
    }
}
