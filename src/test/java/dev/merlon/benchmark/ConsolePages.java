package dev.merlon.benchmark;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Client;
import dev.merlon.testing.HttpBrowser;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;

/** Compares the console's main screens with a page of the API, at the larger size. */
final class ConsolePages {
    private static final String API_PAGE = "/findings?limit=100";
    private static final int WARM_UP_ROUNDS = 30;
    private static final int ROUNDS = 21;

    private ConsolePages() {}

    static void measure(Growth growth) {
        Client tenant = growth.large().serving(growth.estate().admin());
        Figures figures = new Figures(
                "The console at %,d findings".formatted(Estate.LARGE.findings()), "ms", "screen", "API page");
        for (String role : List.of("admin", "developer")) {
            HttpBrowser user = new HttpBrowser(tenant);
            Map<String, Object> settings =
                    Map.of("email", UUID.randomUUID() + "@example.com", "role", role, "teamIds", List.of("team-0"));
            user.useLink(
                    tenant.post("/admin/users", settings).okString("/invitationUrl"), "password", HttpBrowser.PASSWORD);
            for (String path : List.of("/app/findings", "/app/findings?groupBy=ruleId", "/app/overview", "/app/mine")) {
                List<Double> screens = new ArrayList<>();
                List<Double> pages = new ArrayList<>();
                for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
                    long start = System.nanoTime();
                    assertThat(user.get(path).status()).as(path).isEqualTo(200);
                    double screen = (System.nanoTime() - start) / 1e6;
                    double page = Latency.answered(new Latency.Request(tenant, API_PAGE));
                    if (round >= 0) {
                        screens.add(screen);
                        pages.add(page);
                    }
                }
                figures.atMost(15, path + " as " + role, Figures.median(screens), Figures.median(pages));
            }
            Figures.note("the findings screen's first load is %,d bytes", bytesOfFirstLoad(user));
        }
    }

    /** The page and every file that it names, uncompressed. */
    private static long bytesOfFirstLoad(HttpBrowser user) {
        HttpBrowser.Shown page = user.open("/app/findings");
        Stream<String> files = page.html().select("link, script, use").stream()
                .map(element -> (element.attr("href") + element.attr("src")).replaceFirst("#.*", ""))
                .distinct()
                .map(url -> user.get(url).text());
        return Stream.concat(Stream.of(page.response().text()), files)
                .mapToLong(text -> text.getBytes(StandardCharsets.UTF_8).length)
                .sum();
    }
}
