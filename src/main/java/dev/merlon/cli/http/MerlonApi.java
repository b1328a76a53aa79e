package dev.merlon.cli.http;

import dev.merlon.cli.output.Terminal;
import dev.merlon.cli.support.JsonValue;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** Calls Merlon's API. */
public final class MerlonApi {
    private static final int MAX_PAGE_SIZE = 1000;

    /** Some items of a list, and whether it has more. */
    public record Listing(List<JsonValue> items, boolean hasMore) {}

    private final ServerAddress server;
    private final HttpCaller http;
    private final Terminal terminal;

    public MerlonApi(ServerAddress server, String token, int retries, Duration timeout, Terminal terminal) {
        this.server = server;
        this.http = new HttpCaller(ServerKind.MERLON, server, token, retries, timeout, terminal);
        this.terminal = terminal;
    }

    public ServerAddress server() {
        return server;
    }

    /** Returns the response, which must have the given field. */
    public JsonValue call(ApiRequest request, String expectedField) {
        return http.call(request, response -> response.get(expectedField).isPresent());
    }

    /** Follows a list's pages until it has {@code limit} items. */
    public Listing list(String path, Map<String, ?> filters, String field, int limit) {
        List<JsonValue> items = new ArrayList<>();
        Map<String, Object> query = new LinkedHashMap<>(filters);
        while (true) {
            query.put("limit", Math.min(MAX_PAGE_SIZE, limit - items.size()));
            JsonValue page = call(ApiRequest.get(path, query), field);
            items.addAll(page.list(field));
            String next = page.text("nextToken");
            if (next.isEmpty() || items.size() >= limit) {
                return new Listing(items, !next.isEmpty());
            }
            query.put("nextToken", next);
            terminal.progress("Read " + items.size() + " " + field);
        }
    }

    /** Writes the response to a file. Each attempt starts the file again. */
    public void download(ApiRequest request, Path file) {
        http.send(request, body -> {
            try (OutputStream out = Files.newOutputStream(file)) {
                return body.transferTo(out);
            }
        });
    }
}
