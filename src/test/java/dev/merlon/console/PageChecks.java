package dev.merlon.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Client;
import dev.merlon.testing.HttpBrowser;
import dev.merlon.testing.HttpBrowser.Shown;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jsoup.nodes.Element;

/** Checks that hold for any page that counts findings. */
final class PageChecks {
    private static final Pattern COUNT = Pattern.compile("(?:^| )(\\d+)(?: (?:open )?findings?)?$");

    /** Links that differ only in ids and values are opened once, to keep the tests quick. */
    private static final Set<String> OPENED = ConcurrentHashMap.newKeySet();

    private PageChecks() {}

    /** Opens a page, and checks that its links to the console work and that each count is that of its list. */
    static Shown open(HttpBrowser user, String path) {
        Shown page = user.open(path).isSignedIn();
        for (Element link : page.html().select("main a[href^=/app/]")) {
            String url = link.attr("href");
            if (OPENED.add(url.replaceAll("[\\da-f-]{36}|=[^&]*", ""))) {
                assertThat(user.open(url).status()).as(url + " on " + path).isEqualTo(200);
            }
            Matcher count = COUNT.matcher(link.text());
            if (url.startsWith("/app/findings?") && count.find()) {
                assertThat(user.get(url.substring("/app".length()) + "&includeTotal=true")
                                .okInt("/total"))
                        .as(url + " on " + path)
                        .isEqualTo(Integer.parseInt(count.group(1)));
            }
        }
        return page;
    }

    static void offersNoChange(Shown page) {
        assertThat(page.html().select("main form[method=post], main [hx-get][aria-haspopup]:not([hx-get*=export])"))
                .as(page.path())
                .isEmpty();
    }

    static List<String> audited(Client admin, String action) {
        return Client.texts(admin.all("/admin/audit?action=" + action, "entries"), "target");
    }
}
