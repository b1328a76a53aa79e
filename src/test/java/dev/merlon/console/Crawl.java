package dev.merlon.console;

import dev.merlon.testing.HttpBrowser;
import dev.merlon.testing.HttpBrowser.Shown;
import dev.merlon.testing.Route;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.springframework.http.server.PathContainer;
import org.springframework.web.util.pattern.PathPattern;
import org.springframework.web.util.pattern.PathPatternParser;

/** Follows the links and buttons that the console offers to one user. It opens a few addresses of each route. */
final class Crawl {
    private static final int MAX_VISITS_OF_A_KIND = 2;

    /** The most specific pattern comes first. */
    private static final List<PathPattern> PATTERNS = Route.pages().stream()
            .map(route -> PathPatternParser.defaultInstance.parse(route.pattern()))
            .sorted(PathPattern.SPECIFICITY_COMPARATOR)
            .toList();

    private Crawl() {}

    /** Returns each address with what it answered. */
    static Map<String, Shown> from(HttpBrowser user, List<String> starts) {
        Map<String, Shown> visited = new LinkedHashMap<>();
        Map<String, Integer> visitsByKind = new HashMap<>();
        Deque<String> waiting = new ArrayDeque<>(starts);
        while (!waiting.isEmpty()) {
            String url = waiting.remove().replaceFirst("#.*", "");
            if (!visited.containsKey(url)
                    && (starts.contains(url)
                            || visitsByKind.merge(kindOf(url), 1, Integer::sum) <= MAX_VISITS_OF_A_KIND)) {
                Shown shown = user.open(url);
                visited.put(url, shown);
                shown.html()
                        .select("a[href^=/app], [hx-get^=/app]")
                        .forEach(link -> waiting.add(link.hasAttr("href") ? link.attr("href") : link.attr("hx-get")));
            }
        }
        return visited;
    }

    static String patternOf(String url) {
        PathContainer path = PathContainer.parsePath(url.replaceFirst("\\?.*", ""));
        return PATTERNS.stream()
                .filter(pattern -> pattern.matches(path))
                .findFirst()
                .orElseThrow()
                .getPatternString();
    }

    /** An address's route and the name of its last parameter, which is usually what the link adds. */
    private static String kindOf(String url) {
        return patternOf(url) + " " + (url.contains("?") ? url.replaceFirst(".*[?&]([^=&]*).*", "$1") : "");
    }
}
