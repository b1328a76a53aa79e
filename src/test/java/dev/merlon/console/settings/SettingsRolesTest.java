package dev.merlon.console.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.audit.Audited;
import dev.merlon.identity.Permission;
import dev.merlon.testing.Client;
import dev.merlon.testing.HttpBrowser;
import dev.merlon.testing.HttpBrowser.Shown;
import dev.merlon.testing.Route;
import dev.merlon.testing.Server;
import dev.merlon.testing.TenantFixture;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.jsoup.nodes.Document;
import org.junit.jupiter.api.Test;

class SettingsRolesTest {
    private static final List<Route> ROUTES = Route.pages().stream()
            .filter(route -> route.pattern().startsWith("/app/settings"))
            .toList();

    @Test
    void anAuditorReadsEveryPageAndIsOfferedNoChange() {
        Client admin = TenantFixture.ofNewTenant().admin();
        HttpBrowser auditor = HttpBrowser.ofNewUser(admin, "reader@example.com", "auditor");
        Deque<String> unread = new ArrayDeque<>(List.of("/app/settings"));
        Set<String> seen = new HashSet<>(unread);

        while (!unread.isEmpty()) {
            Shown shown = auditor.open(unread.remove());
            Document page = shown.html();
            page.select("header.sidebar").remove();
            assertThat(shown.status()).as(shown.path()).isEqualTo(200);
            assertThat(page.select("form[method=post], [hx-post], [type=password]"))
                    .as(shown.path())
                    .isEmpty();
            Stream.concat(page.select("a").eachAttr("href").stream(), page.select("button").eachAttr("hx-get").stream())
                    .filter(url -> url.startsWith("/app/settings") && !url.contains("?") && seen.add(url))
                    .forEach(unread::add);
        }

        assertThat(ROUTES)
                .filteredOn(route -> route.scopes().contains(Permission.AUDIT))
                .allSatisfy(route -> assertThat(seen)
                        .anyMatch(url -> url.matches(route.pattern().replaceAll("\\{\\w+}", "[^/]+"))));
    }

    @Test
    void onlyAnAdminChangesAnythingAndOnlyAnAuditorAlsoReads() {
        Client admin = Server.newTenant();
        for (String role : List.of("auditor", "security", "developer")) {
            HttpBrowser user = HttpBrowser.as(admin, role);
            String csrfToken = user.csrfToken();
            assertThat(ROUTES)
                    .filteredOn(
                            route -> !role.equals("auditor") || !route.method().equals("GET"))
                    .isNotEmpty()
                    .allSatisfy(route -> new Shown(
                                    "",
                                    user.send(
                                            route.method(),
                                            route.pattern().replaceAll("\\{\\w+}", "x"),
                                            "",
                                            "X-CSRF-TOKEN",
                                            csrfToken,
                                            "HX-Request",
                                            "true"))
                            .refused(403, "needs the scope"));
        }
    }

    @Test
    void everyChangeIsAuditedUnderADocumentedName() throws IOException {
        String manual = Files.readString(Path.of("docs/reference/operations.md"));

        assertThat(ROUTES)
                .filteredOn(route -> route.method().equals("POST"))
                .allSatisfy(route -> assertThat(manual)
                        .contains("`"
                                + route.handler()
                                        .getMethodAnnotation(Audited.class)
                                        .value() + "`"));
    }
}
