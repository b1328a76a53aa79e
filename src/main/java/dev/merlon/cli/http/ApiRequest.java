package dev.merlon.cli.http;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.merlon.cli.support.JsonValue;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URLEncoder;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * One call to the server.
 *
 * @param target the path and the query
 * @param isRepeatable whether it does no harm if the server carries it out twice
 * @param idempotencyKey empty for none
 */
public record ApiRequest(String target, @Nullable Body body, boolean isRepeatable, String idempotencyKey) {
    /** The body of a POST. Each attempt writes it again. */
    public interface Body {
        String contentType();

        long length() throws IOException;

        void writeTo(OutputStream out) throws IOException;
    }

    public static ApiRequest get(String path, Map<String, ?> query) {
        return new ApiRequest(target(path, query), null, true, "");
    }

    public static ApiRequest post(String path, Map<String, ?> query, Body body) {
        return new ApiRequest(target(path, query), body, true, "");
    }

    public static ApiRequest postJson(String path, Map<String, ?> query, Map<String, ?> fields) {
        return postJson(path, query, new JsonValue(fields));
    }

    public static ApiRequest postJson(String path, Map<String, ?> query, JsonValue value) {
        byte[] json = value.toBytes();
        return post(path, query, new Body() {
            @Override
            public String contentType() {
                return "application/json";
            }

            @Override
            public long length() {
                return json.length;
            }

            @Override
            public void writeTo(OutputStream out) throws IOException {
                out.write(json);
            }
        });
    }

    /** Returns a request that is sent again only if the server is known not to have carried it out. */
    public ApiRequest atMostOnce() {
        return new ApiRequest(target, body, false, idempotencyKey);
    }

    /** Returns a request that the server recognises if it arrives again, and then answers as it did before. */
    public ApiRequest withIdempotencyKey() {
        return new ApiRequest(target, body, isRepeatable, UUID.randomUUID().toString());
    }

    /** Encodes text as one segment of a path, or as the value of a parameter. */
    public static String encode(String text) {
        return URLEncoder.encode(text, UTF_8).replace("+", "%20");
    }

    /** A list becomes a repeated parameter. */
    private static String target(String path, Map<String, ?> query) {
        StringJoiner target = new StringJoiner("&", path + "?", "").setEmptyValue(path);
        query.forEach((name, value) -> {
            List<?> values = value instanceof List<?> list ? list : List.of(value);
            values.forEach(each -> target.add(name + "=" + encode(String.valueOf(each))));
        });
        return target.toString();
    }
}
