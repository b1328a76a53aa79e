package dev.merlon.api;

import dev.merlon.infra.errors.MerlonException;
import jakarta.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** Reads a request body whose fields are all optional, and which may therefore be left out. */
@Component
public class OptionalBody {
    private final JsonMapper json;
    private final HttpServletRequest currentRequest;

    OptionalBody(JsonMapper json, HttpServletRequest currentRequest) {
        this.json = json;
        this.currentRequest = currentRequest;
    }

    /** A missing body means {@code {}}, unless the request has a content type, which shows that one was intended. */
    public <T> T orEmpty(@Nullable T body, Class<T> type) {
        return orElse(body, json.readValue("{}", type));
    }

    /** Like {@link #orEmpty}, for a route where a missing body means something else. */
    public <T> T orElse(@Nullable T body, T ifMissing) {
        if (body == null && currentRequest.getHeader("Content-Type") != null) {
            throw MerlonException.invalid("the body must be one JSON object, such as {}");
        }
        return body == null ? ifMissing : body;
    }
}
