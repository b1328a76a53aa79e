package dev.merlon.console;

import static dev.merlon.testing.HttpBrowser.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.identity.Requires;
import dev.merlon.testing.Client;
import dev.merlon.testing.HttpBrowser;
import dev.merlon.testing.HttpBrowser.Shown;
import dev.merlon.testing.Route;
import dev.merlon.testing.Rows;
import dev.merlon.testing.Server;
import dev.merlon.testing.TestResponse;
import java.util.List;
import org.junit.jupiter.api.Test;

class PagesTest {
    private static final String EMAIL = "dev@example.com";
    private static final String FORM = "application/x-www-form-urlencoded";

    private final Client admin = Server.newTenant();
    private final HttpBrowser visitor = new HttpBrowser(admin);

    @Test
    void everyPageSaysWhoMayUseItAndOnlyTheseServeAVisitor() {
        List<Route> open = Route.pages().stream()
                .filter(page -> page.handler().hasMethodAnnotation(Requires.Nothing.class))
                .toList();
        assertThat(open.stream().map(Route::pattern).distinct())
                .containsExactlyInAnyOrder(
                        "/",
                        "/app",
                        "/app/",
                        "/app/sign-in",
                        "/app/sign-out",
                        "/app/sso",
                        "/app/sso/callback",
                        "/app/link",
                        "/app/forgot-password");
        String csrfToken =
                visitor.open("/app/sign-in").html().select("[name=_csrf]").val();

        assertThat(Route.pages())
                .filteredOn(page -> !open.contains(page))
                .isNotEmpty()
                .allSatisfy(page -> {
                    assertThat(page.isAboutTheCaller() || !page.scopes().isEmpty())
                            .isTrue();
                    TestResponse response = visitor.send(
                            page.method(),
                            pathOf(page),
                            "",
                            "X-CSRF-TOKEN",
                            csrfToken,
                            "Authorization",
                            "Bearer " + admin.token());
                    assertThat(response.headers().firstValue("Location").orElse(response.text()))
                            .startsWith("/app/sign-in");
                });
    }

    @Test
    void everyFormNeedsItsCsrfToken() {
        HttpBrowser user = HttpBrowser.ofNewUser(admin, EMAIL, "developer");
        List<String> before = Rows.of(admin.tenantId());

        assertThat(Route.pages())
                .filteredOn(page -> !page.method().equals("GET"))
                .isNotEmpty()
                .allSatisfy(page -> {
                    for (HttpBrowser browser : List.of(visitor, user)) {
                        new Shown("", browser.send(page.method(), pathOf(page), "name=x&days=30", "Content-Type", FORM))
                                .refused(403, "This form has expired");
                    }
                });
        assertThat(Rows.of(admin.tenantId())).isEqualTo(before);
    }

    @Test
    void theRootLeadsToSignInUnderAStrictPolicyAndStoresNothing() {
        List<String> before = Rows.of(admin.tenantId());

        Shown page = visitor.open("/");

        assertThat(page.path()).isEqualTo("/app/sign-in");
        assertThat(page.response()
                        .headers()
                        .firstValue("Content-Security-Policy")
                        .orElseThrow())
                .startsWith("default-src 'self';");
        assertThat(page.response().headers().firstValue("Cache-Control").orElseThrow())
                .contains("no-store");
        assertThat(Rows.of(admin.tenantId())).isEqualTo(before);
        assertThat(page.html().select("link, script")).hasSize(5).allSatisfy(element -> {
            TestResponse asset = visitor.get(element.attr("href") + element.attr("src"));
            assertThat(asset.status()).isEqualTo(200);
            assertThat(asset.headers().firstValue("Cache-Control").orElseThrow())
                    .contains("max-age=31536000");
        });
    }

    @Test
    void signingInReturnsToThePageThatWasAskedForAndNeverToAnotherSite() {
        HttpBrowser user = HttpBrowser.ofNewUser(admin, EMAIL, "developer");

        Shown form = visitor.open("/app/missing/page?a=1&b=%26");
        Shown arrived = visitor.submit(form, "/app/sign-in", "email", EMAIL, "password", PASSWORD);

        assertThat(arrived.refused(404, "Page not found").path()).isEqualTo("/app/missing/page?a=1&b=%26");
        for (String next : List.of(
                "//other.example",
                "https://other.example/app/",
                "/app/%5Cother.example",
                "/app/%0d%0aX:1",
                "/application")) {
            assertThat(user.get("/app/sign-in?next=" + next).headers().firstValue("Location"))
                    .contains("/app");
        }
    }

    @Test
    void aUserCreatesAndRevokesAPersonalToken() {
        HttpBrowser user = HttpBrowser.ofNewUser(admin, EMAIL, "developer");
        Shown account = user.open("/app/account");
        Shown rejected = user.submit(account, "/app/account/tokens", "name", " ");
        assertThat(rejected.refused(400, "Name must not be blank.").invalidField())
                .isEqualTo("name");

        Shown created = user.submit(account, "/app/account/tokens", "name", "<laptop>", "days", "90");

        Client client = admin.withToken(created.text(".shown-once pre"));
        assertThat(client.get("/me").okString("/email")).isEqualTo(EMAIL);
        Shown listed = user.open("/app/account");
        assertThat(listed.response().text()).doesNotContain(client.token());
        assertThat(listed.text("td")).contains("<laptop>");
        user.submit(listed, listed.html().select("td form").attr("action")).isSignedIn();
        client.get("/me").refused(401);
        assertThat(admin.all("/admin/audit?action=create-personal-token&action=revoke-personal-token", "entries"))
                .hasSize(2);
    }

    @Test
    void badInputGetsAPageThatNamesTheCause() {
        Shown form = visitor.open("/app/sign-in");

        visitor.submit(form, "/app/sign-in", "email", "a\0b@example.com", "password", "x")
                .refused(400, "NUL");
        visitor.submit(form, "/app/sign-in", "email", "x".repeat(70_000)).refused(413, "64 KiB");
        visitor.submit(form, "/app/sign-in").refused(400, "Email must not be blank");
        visitor.open("/app/link").refused(410, "incomplete");
        visitor.open("/app/sso").refused(404, "not set up");
        visitor.open("/app/sso/callback?code=%ff&state").refused(404, "not set up");
        new HttpBrowser(admin.atHost("unknown.example")).open("/").refused(404, "No organisation uses this host name");
    }

    private static String pathOf(Route page) {
        return page.pattern().replaceAll("\\{[^}]*}|\\*\\*", "x");
    }
}
