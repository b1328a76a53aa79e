package dev.merlon.signin;

import static dev.merlon.testing.HttpBrowser.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.merlon.testing.Client;
import dev.merlon.testing.Hit;
import dev.merlon.testing.HttpBrowser;
import dev.merlon.testing.HttpBrowser.Shown;
import dev.merlon.testing.Rows;
import dev.merlon.testing.Sarif;
import dev.merlon.testing.Server;
import dev.merlon.testing.ShiftedClock;
import dev.merlon.testing.TestResponse;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import tools.jackson.databind.JsonNode;

class SessionTest {
    private static final String EMAIL = "lead@example.com";
    private static final String COOKIE = "merlon_session";
    private static final String TEAM = "{\"name\": \"Shop\"}";

    private final Client admin = Server.newTenant();
    private final HttpBrowser browser = HttpBrowser.ofNewUser(admin, EMAIL, "admin");
    private final String user = "/admin/users/" + browser.get("/me").okString("/id");

    @Test
    void aBrowserChangesThingsThroughTheApiOnlyWithItsOwnCsrfToken() {
        String foreign =
                HttpBrowser.ofNewUser(admin, "other@example.com", "admin").csrfToken();

        browser.send("POST", "/admin/teams", TEAM, "Content-Type", "application/json")
                .refused(403, "X-CSRF-TOKEN");
        browser.send("POST", "/admin/teams?_csrf=" + browser.csrfToken(), TEAM).refused(403, "X-CSRF-TOKEN");
        createTeam(foreign).refused(403, "X-CSRF-TOKEN");
        assertThat(admin.all("/admin/teams", "teams")).isEmpty();

        createTeam(browser.csrfToken()).ok();
        assertThat(admin.get("/admin/audit?action=create-team").okString("/entries/0/actorName"))
                .isEqualTo(EMAIL);
    }

    @Test
    void aTokenNeedsNoCookieAndGetsNone() {
        TestResponse response = browser.send(
                "POST",
                "/admin/teams",
                TEAM,
                "Content-Type",
                "application/json",
                "Authorization",
                "Bearer " + admin.token());

        response.ok();
        assertThat(response.headers().allValues("Set-Cookie")).isEmpty();
        assertThat(admin.get("/me").headers().allValues("Set-Cookie")).isEmpty();
        browser.send("GET", "/me", "", "Authorization", "Bearer wrong").refused(401, "token is unknown");
        browser.get("/operator/tenants").refused(401);
        assertThat(sessionCount()).isEqualTo(1);
    }

    @Test
    void aSessionWorksOnlyOnTheHostThatStartedIt() {
        String alias = "alias-" + admin.host();
        Server.shared()
                .operator()
                .patch("/operator/tenants/" + admin.tenantId(), Map.of("hosts", List.of(admin.host(), alias)))
                .ok();

        for (Client elsewhere : List.of(Server.newTenant(), admin.atHost(alias), admin.atHost("unknown.example"))) {
            browser.copyAt(elsewhere).get("/me").refused(401, "not for this host");
        }
        browser.copyAt(admin.atHost(admin.host().toUpperCase(Locale.ROOT) + ":8443"))
                .get("/me")
                .ok();
    }

    @Test
    void signingOutEndsTheSessionOnTheServer() {
        HttpBrowser copied = browser.copyAt(admin);

        Shown page = browser.submit(browser.open("/app"), "/app/sign-out");

        assertThat(page.text("[role=status]")).isEqualTo("You have signed out.");
        assertThat(browser.cookies()).doesNotContainKey(COOKIE);
        copied.get("/me").refused(401);
        assertThat(sessionCount()).isZero();
    }

    @Test
    void aSessionIdThatWasKnownBeforeSigningInIsNotTheOneAfterwards() {
        HttpBrowser victim = new HttpBrowser(admin);
        victim.cookies().put(COOKIE, "planted");

        victim.signIn(EMAIL, PASSWORD).isSignedIn();

        String id = victim.cookies().get(COOKIE);
        assertThat(id).hasSizeGreaterThan(60);
        assertThat(Rows.of(admin.tenantId()).toString()).doesNotContain(id.substring(4));
    }

    @Test
    void aChangedRoleCountsAtTheNextRequestAndDeactivationEndsTheSessionForGood() {
        admin.patch(user, Map.of("active", false)).refused(409, "admin");
        HttpBrowser.invite(admin, "invited@example.com", "admin");
        admin.patch(user, Map.of("active", false)).refused(409, "last admin who can sign in");
        HttpBrowser.ofNewUser(admin, "other@example.com", "admin");

        admin.patch(user, Map.of("role", "developer")).ok();
        browser.get("/admin/users").refused(403);

        admin.patch(user, Map.of("active", false)).ok();
        browser.get("/me").refused(401);
        admin.patch(user, Map.of("active", true)).ok();
        browser.get("/me").refused(401);
        browser.signIn(EMAIL, PASSWORD).isSignedIn();
    }

    @Test
    void aSessionEndsWhenItIsIdleOrADayOldAndIsThenDeleted() {
        ShiftedClock clock = Server.shared().clock();
        clock.ahead(Duration.ofHours(9), () -> browser.get("/me").refused(401));

        for (int hours : List.of(7, 14, 21)) {
            clock.ahead(Duration.ofHours(hours), () -> browser.get("/me").ok());
        }
        clock.ahead(Duration.ofHours(25), () -> browser.get("/me").refused(401));

        Server.shared()
                .sql("update browser_session set expires_at = now() - interval '1 minute' where tenant_id = '%s'"
                        .formatted(admin.tenantId()));
        await().atMost(Duration.ofSeconds(60)).until(() -> {
            Server.shared().runSoon("sign-in-cleanup");
            return sessionCount() == 0;
        });
    }

    @Test
    void aLongPollAnswersASessionUntilItEnds() {
        HttpBrowser poller = browser.copyAt(admin);
        var waiting = CompletableFuture.supplyAsync(() -> poller.get("/events?wait=20"));
        admin.imports("repository=acme/shop", Sarif.of(Hit.distinct(1)));
        List<JsonNode> events = waiting.join().ok().get("events").valueStream().toList();
        assertThat(events).isNotEmpty();

        String last = events.get(events.size() - 1).get("id").asString();
        waiting = CompletableFuture.supplyAsync(() -> poller.get("/events?wait=20&fromTime=" + last));
        await().during(Duration.ofMillis(500)).until(waiting::isDone, isDone -> !isDone);
        browser.submit(browser.open("/app"), "/app/sign-out");
        admin.imports("repository=acme/other", Sarif.of(Hit.distinct(1)));

        waiting.join().refused(401, "session has ended");
    }

    /** These share one test because starting a node is slow. */
    @Test
    @ExtendWith(OutputCaptureExtension.class)
    void aNodeBehindAProxyPrintsTheFirstLinkAndItsSessionsOutliveIt(CapturedOutput output) {
        HttpBrowser atNode;
        try (Server node = Server.secondNode("server.forward-headers-strategy=native")) {
            assertFirstAdminLinkWorksOnce(node, output.getOut());
            assertCookiesAreSecureOverHttps(node);
            assertOneAddressCannotLockAUserOut(node);
            atNode = new HttpBrowser(admin.on(node));
            atNode.signIn(EMAIL, PASSWORD).isSignedIn();
        }

        HttpBrowser moved = atNode.copyAt(admin);
        assertThat(moved.get("/me").okString("/email")).isEqualTo(EMAIL);
        moved.send("POST", "/admin/teams", TEAM, "Content-Type", "application/json", "X-CSRF-TOKEN", moved.csrfToken())
                .ok();
    }

    private static void assertFirstAdminLinkWorksOnce(Server node, String printed) {
        if (!System.getProperty("merlon.test.database", "embedded").equals("embedded")) {
            // Only the embedded database starts with a tenant.
            return;
        }
        String start = "http://localhost:" + node.port() + "/app/link?token=";
        String link = printed.lines()
                .map(String::strip)
                .filter(line -> line.startsWith(start))
                .findFirst()
                .orElseThrow();
        HttpBrowser owner = new HttpBrowser(node.operator());

        owner.useLink(link, "name", "Owner", "email", "owner@example.com", "password", PASSWORD)
                .isSignedIn();

        assertThat(owner.get("/me").okString("/role")).isEqualTo("admin");
        new HttpBrowser(node.operator()).open(link).refused(410, "has been used");
        assertThat(node.sql("select 1 from one_time_link where purpose = 'FIRST_ADMIN'"))
                .isEmpty();
    }

    private void assertCookiesAreSecureOverHttps(Server node) {
        HttpBrowser secure = new HttpBrowser(admin.on(node), "X-Forwarded-Proto", "https");
        secure.signIn(EMAIL, PASSWORD).isSignedIn();
        assertThat(secure.cookies()).containsOnlyKeys("__Host-merlon_csrf", "__Host-" + COOKIE);

        TestResponse signedOut = secure.send("POST", "/app/sign-out", "", "X-CSRF-TOKEN", secure.csrfToken());
        assertThat(signedOut.headers().firstValue("Set-Cookie").orElseThrow())
                .contains("__Host-" + COOKIE, "Secure", "HttpOnly", "SameSite=Lax", "Path=/")
                .doesNotContain("Domain");
    }

    private void assertOneAddressCannotLockAUserOut(Server node) {
        IntFunction<HttpBrowser> inOneNetwork =
                host -> new HttpBrowser(admin.on(node), "X-Forwarded-For", "2001:db8::" + host);
        IntStream.range(1, 11)
                .forEach(host ->
                        inOneNetwork.apply(host).signIn(EMAIL, "a guess").refused(401, "wrong"));

        inOneNetwork.apply(11).signIn(EMAIL, PASSWORD).refused(429, "too many attempts");
        new HttpBrowser(admin.on(node), "X-Forwarded-For", "203.0.113.7")
                .signIn(EMAIL, PASSWORD)
                .isSignedIn();
    }

    private TestResponse createTeam(String csrfToken) {
        return browser.send(
                "POST", "/admin/teams", TEAM, "Content-Type", "application/json", "X-CSRF-TOKEN", csrfToken);
    }

    private int sessionCount() {
        return Server.shared()
                .sql("select 1 from browser_session where tenant_id = '%s'".formatted(admin.tenantId()))
                .size();
    }
}
