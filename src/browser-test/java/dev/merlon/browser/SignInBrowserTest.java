package dev.merlon.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.merlon.testing.HttpBrowser.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.Cookie;
import dev.merlon.testing.Client;
import dev.merlon.testing.HttpBrowser;
import dev.merlon.testing.Server;
import dev.merlon.testing.ServerProcess;
import dev.merlon.testing.StandIn;
import java.io.IOException;
import java.net.InetAddress;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import no.nav.security.mock.oauth2.MockOAuth2Server;
import no.nav.security.mock.oauth2.OAuth2Config;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.jdbc.autoconfigure.JdbcConnectionDetails;
import tools.jackson.databind.json.JsonMapper;

/** Signs in with a real browser, against an OIDC provider that is not of Merlon's making. */
class SignInBrowserTest extends BrowserTest {
    private static final String EMAIL = "dev@example.com";

    private static MockOAuth2Server provider;

    @BeforeAll
    static void start() {
        provider = new MockOAuth2Server(new OAuth2Config(true));
        provider.start(InetAddress.getLoopbackAddress(), 0);
    }

    @AfterAll
    static void stop() {
        provider.shutdown();
    }

    @Test
    void aUserSignsInAtTheProviderAndGetsTheMappedRoleAndTeams() {
        configureProvider();
        page.navigate(urlOf(admin));
        chromium.inspect(page, "sign-in-with-provider");

        signInAtProvider(page, true);

        openAccount();
        assertThat(page.locator("#role")).hasText("developer");
        assertThat(page.locator("#teams")).hasText("Checkout Shop");
        assertThat(page.evaluate("""
                async () => {
                  const send = (headers) => fetch('/me/tokens', {
                    method: 'POST', body: '{"name": "script"}', headers: {'Content-Type': 'application/json', ...headers}});
                  const token = document.querySelector('meta[name=csrf-token]').content;
                  return [(await send({})).status, (await send({'X-CSRF-TOKEN': token})).status, document.cookie].join();
                }""")).isEqualTo("403,200,");
    }

    @Test
    void anUnverifiedAddressIsRejected() {
        configureProvider();
        HttpBrowser.invite(admin, EMAIL, "admin");
        page.navigate(urlOf(admin));

        signInAtProvider(page, false);

        assertThat(page.getByRole(AriaRole.ALERT)).containsText("has not verified your email address");
        assertSignedOut(page, admin);
    }

    @Test
    void aReplayedCodeIsRejected() {
        configureProvider();
        List<String> visited = new ArrayList<>();
        page.onRequest(request -> visited.add(request.url()));
        page.navigate(urlOf(admin));
        signInAtProvider(page, true);
        String callback = visited.stream()
                .filter(url -> url.contains("/app/sso/callback?"))
                .findFirst()
                .orElseThrow();
        press(page, "Sign out");
        assertThat(page.locator("h1")).hasText("Sign in");

        page.navigate(callback);
        assertThat(page.getByRole(AriaRole.ALERT)).containsText("already used");

        // The old code also fails under the state of a sign-in that is still open.
        page.navigate(urlOf(admin) + "/app/sso");
        page.navigate(callback.replaceFirst("state=[^&]*", page.url().replaceFirst(".*[?&](state=[^&]*).*", "$1")));
        assertThat(page.getByRole(AriaRole.ALERT)).containsText("did not confirm");
        assertSignedOut(page, admin);
    }

    @Test
    void anInvitationWorksOnce() {
        String invitation = HttpBrowser.invite(admin, EMAIL, "security");
        page.navigate(invitation);
        chromium.inspect(page, "invitation");
        page.getByLabel("Choose a password").fill(PASSWORD);
        press(page, "Show");
        assertThat(page.getByLabel("Choose a password")).hasAttribute("type", "text");
        press(page, "Create account");
        openAccount();
        assertThat(page.locator("#role")).hasText("security");

        Page other = newWindow();
        other.navigate(invitation);

        assertThat(other.locator("h1")).hasText("This link no longer works");
        chromium.inspect(other, "used-link");
        assertSignedOut(other, admin);
    }

    @Test
    void theFirstAdminsFormKeepsWhatWasTypedBesideAnError() {
        page.navigate(withPort(Server.shared().operator())
                .post("/operator/tenants/" + admin.tenantId() + "/admin_link", Map.of())
                .okString("/adminUrl"));
        page.getByLabel("Name").fill("Security Lead");
        page.getByLabel("Email").fill("lead@example.com");
        page.getByLabel("Choose a password").fill("short");
        press(page, "Create account");

        assertThat(page.getByLabel("Choose a password"))
                .hasAccessibleDescription("Password must have at least 12 characters.");
        assertThat(page.getByLabel("Choose a password")).isFocused();
        assertThat(page.getByLabel("Name")).hasValue("Security Lead");
        chromium.inspect(page, "admin-link");

        page.getByLabel("Choose a password").fill(PASSWORD);
        press(page, "Create account");
        openAccount();
        assertThat(page.locator("#role")).hasText("admin");
    }

    @Test
    void aSessionFromAnotherTenantsHostIsRejected() {
        HttpBrowser.ofNewUser(admin, EMAIL, "admin");
        Client other = withPort(Server.newTenant());
        HttpBrowser.ofNewUser(other, EMAIL, "admin");
        page.navigate(urlOf(admin));
        signIn(page, "not the password");
        chromium.inspect(page, "wrong-password");
        signIn(page, PASSWORD);
        assertThat(page.locator(".sidebar")).isVisible();

        page.context()
                .addCookies(page.context().cookies().stream()
                        .map(cookie -> new Cookie(cookie.name, cookie.value).setUrl(urlOf(other)))
                        .toList());

        assertSignedOut(page, other);
        assertThat(page.navigate(urlOf(other) + "/me").text()).contains("not for this host");
    }

    @Test
    void aSessionSurvivesTheLossOfTheNodeThatMadeIt(@TempDir Path folder) throws IOException {
        HttpBrowser.ofNewUser(admin, EMAIL, "admin");
        JdbcConnectionDetails database = Server.shared().bean(JdbcConnectionDetails.class);
        Map<String, String> settings =
                ServerProcess.database(database.getJdbcUrl(), database.getUsername(), database.getPassword());
        try (ServerProcess node = ServerProcess.quick(folder, settings)) {
            page.navigate(urlOf(withPort(node.start().awaitReady().serving(admin))));
            signIn(page, PASSWORD);
            assertThat(page.locator(".sidebar")).isVisible();

            node.kill();
        }

        // A cookie belongs to a host on all of its ports, so this is what a load balancer would do.
        page.navigate("/app/account");
        page.getByLabel("Token name").fill("After the failure");
        press(page, "Create token");
        link("Done").click();
        assertThat(page.locator("tbody")).containsText("After the failure");
    }

    private void configureProvider() {
        admin.post("/admin/teams", Map.of("name", "Shop", "slug", "shop")).ok();
        admin.post("/admin/teams", Map.of("name", "Checkout", "slug", "checkout"))
                .ok();
        admin.put(
                        "/admin/sign_in/oidc",
                        Map.of(
                                "name", "Acme ID",
                                "issuer",
                                        "http://" + StandIn.ALLOWED + ":"
                                                + provider.baseUrl().port() + "/acme",
                                "clientId", "merlon",
                                "clientSecret", "fake-client-secret",
                                "groups",
                                        List.of(
                                                Map.of("group", "engineering", "role", "developer"),
                                                Map.of("group", "shop-team", "teamIds", List.of("shop", "checkout")),
                                                Map.of("group", "appsec", "role", "security"))))
                .ok();
    }

    private static void signInAtProvider(Page page, boolean isVerified) {
        page.getByText("Continue with Acme ID").click();
        page.locator("[name=username]").fill("dev");
        page.locator("[name=claims]")
                .fill(JsonMapper.shared()
                        .writeValueAsString(Map.of(
                                "email",
                                EMAIL,
                                "email_verified",
                                isVerified,
                                "groups",
                                List.of("engineering", "shop-team"))));
        page.locator("[type=submit]").click();
        page.waitForURL(url -> url.contains(".example:") && !url.contains("/acme/"));
    }

    private void openAccount() {
        page.getByTitle("Your account").click();
    }

    private static void signIn(Page page, String password) {
        page.getByLabel("Email").fill(EMAIL);
        page.getByLabel("Password").fill(password);
        press(page, "Sign in");
    }

    private static void press(Page page, String button) {
        page.getByRole(AriaRole.BUTTON, new Page.GetByRoleOptions().setName(button))
                .click();
        page.waitForLoadState();
    }

    private static void assertSignedOut(Page page, Client tenant) {
        page.navigate(urlOf(tenant) + "/app/account");
        assertThat(page.locator("h1")).hasText("Sign in");
    }
}
