package dev.merlon.cli;

import com.google.common.collect.Lists;
import dev.merlon.testing.Dojo;
import dev.merlon.testing.StandIn;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Function;

/** Stands in for DefectDojo 3's API. Each product has one engagement and one test, whose ids are the product's. */
final class DojoStandIn implements AutoCloseable {
    static final String TOKEN = "fake-dojo-token";

    /** Each product's findings, in order of their ids. */
    final Map<String, List<Dojo>> products = new LinkedHashMap<>();

    /** Sees each request first, and answers it by not returning null. */
    Function<StandIn.Received, StandIn.Response> interceptor = request -> null;

    final StandIn server = StandIn.start(this::answer);

    String url() {
        return server.url("/").toString();
    }

    @Override
    public void close() {
        server.close();
    }

    private StandIn.Response answer(StandIn.Received request) {
        StandIn.Response intercepted = interceptor.apply(request);
        if (intercepted != null) {
            return intercepted;
        }
        if (!("Token " + TOKEN).equals(request.header("Authorization"))
                || !request.method().equals("GET")) {
            return StandIn.json(403, Map.of("detail", "Invalid token."));
        }
        List<String> names = List.copyOf(products.keySet());
        List<?> items = switch (request.path()) {
            case "/api/v2/products/" ->
                names.stream()
                        .map(name -> Map.of("id", names.indexOf(name) + 1, "name", name))
                        .toList();
            case "/api/v2/findings/" -> {
                String name = names.get(Integer.parseInt(request.parameter("test__engagement__product")) - 1);
                yield Lists.transform(
                        products.get(name), finding -> finding.inProduct(name).json());
            }
            case "/api/v2/engagements/" ->
                List.of(Map.of("id", Integer.valueOf(request.parameter("product")), "name", "ci"));
            case "/api/v2/tests/" ->
                List.of(Map.of("id", Integer.valueOf(request.parameter("engagement")), "scan_type", "SARIF"));
            case "/api/v2/endpoint_status/" -> List.of(Map.of("id", 5, "endpoint", 70));
            case "/api/v2/endpoints/" ->
                List.of(Map.of(
                        "id", 6, "location_id", 70, "protocol", "https", "host", "shop.example", "path", "cart"));
            default -> throw new IllegalArgumentException(request.path());
        };
        int offset = Math.min(Integer.parseInt(request.parameter("offset")), items.size());
        int end = Math.min(offset + Integer.parseInt(request.parameter("limit")), items.size());
        Map<String, Object> page = new HashMap<>(Map.of("count", items.size(), "results", items.subList(offset, end)));
        page.put("next", end < items.size() ? "https://internal.invalid/next" : null);
        return StandIn.json(200, page);
    }
}
