package dev.merlon.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Client;
import dev.merlon.testing.HttpBrowser;
import dev.merlon.testing.TestResponse;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;

/** Compares requests from a signed-in browser with the same requests from the same user's personal token. */
final class SessionCost {
    private static final int WARM_UP_ROUNDS = 700;
    private static final int ROUNDS = 300;

    private SessionCost() {}

    static void measure(Path folder) throws Exception {
        try (Node node = new Node(folder.resolve("data"))) {
            Client tenant = node.newTenant();
            int findings = Math.max(1000, Benchmark.size(10_000));
            Report.of(folder.resolve("report.sarif"), findings).sendTo(tenant, "acme/shop", "c1");
            HttpBrowser browser = HttpBrowser.ofNewUser(tenant, "reader@example.com", "security");
            Client token = tenant.withToken(browser.submit(
                            browser.open("/app/account"), "/app/account/tokens", "name", "benchmark", "days", "30")
                    .text(".shown-once pre"));
            node.settle();
            Figures figures =
                    new Figures("A signed-in request among %,d findings".formatted(findings), "µs", "session", "token");
            for (String path : List.of(
                    "/findings?limit=25", "/findings/" + tenant.get("/findings").okString("/findings/0/id"), "/me")) {
                List<Double> signedIn = new ArrayList<>();
                List<Double> withToken = new ArrayList<>();
                for (int round = -Benchmark.size(WARM_UP_ROUNDS); round < ROUNDS; round++) {
                    double session = microseconds(() -> browser.get(path));
                    double bearer = microseconds(() -> token.get(path));
                    if (round >= 0) {
                        signedIn.add(session);
                        withToken.add(bearer);
                    }
                }
                figures.atMost(
                        1.2,
                        path.replaceFirst("/findings/.*", "/findings/{id}"),
                        Figures.median(signedIn),
                        Figures.median(withToken));
            }
        }
    }

    private static double microseconds(Supplier<TestResponse> request) throws Exception {
        return 1e6 * Figures.seconds(() -> assertThat(request.get().status()).isEqualTo(200));
    }
}
