package dev.merlon.signin;

import static dev.merlon.testing.HttpBrowser.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.merlon.testing.Client;
import dev.merlon.testing.HttpBrowser;
import dev.merlon.testing.HttpBrowser.Shown;
import dev.merlon.testing.Mailbox;
import dev.merlon.testing.Rows;
import dev.merlon.testing.Server;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class OneTimeLinkTest {
    private static final String EMAIL = "dev@example.com";
    private static final String NEW_PASSWORD = "another fake password";

    private final Client admin = Server.newTenant();
    private final HttpBrowser browser = new HttpBrowser(admin);

    @Test
    void anInvitationCanBeOpenedOftenButIsUsedOnce() {
        String url = HttpBrowser.invite(admin, EMAIL, "developer");
        assertThat(url).startsWith("http://" + admin.host() + "/app/link?token=");
        assertThat(Rows.of(admin.tenantId()).toString()).doesNotContain(url.substring(url.length() - 64));
        Map<HttpBrowser, Shown> opened = Stream.generate(() -> new HttpBrowser(admin))
                .limit(4)
                .collect(Collectors.toMap(each -> each, each -> each.open(url)));

        List<Integer> statuses = opened.entrySet().stream()
                .map(each -> CompletableFuture.supplyAsync(
                        () -> each.getKey()
                                .submit(each.getValue(), "/app/link", "password", PASSWORD)
                                .status(),
                        work -> new Thread(work).start()))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();

        assertThat(statuses).containsExactlyInAnyOrder(200, 410, 410, 410);
        browser.open(url).refused(410, "has been used");
    }

    @Test
    void anInvitationExpiresAndWorksOnlyInItsTenant() {
        String url = HttpBrowser.invite(admin, EMAIL, "developer");

        new HttpBrowser(Server.newTenant()).open(url).refused(410, "no longer works");
        Server.shared()
                .clock()
                .ahead(Duration.ofDays(8), () -> browser.open(url).refused(410, "expired"));
        Server.shared()
                .clock()
                .ahead(Duration.ofDays(6), () -> browser.open(url).refused(200, "You are invited as " + EMAIL));
    }

    @Test
    void aLinkEndsWhenItIsReplacedOrItsUserIsDeactivatedOrGetsAnotherAddress() {
        String invitation = HttpBrowser.invite(admin, EMAIL, "developer");
        String second = reset();
        browser.open(invitation).refused(410, "no longer works");
        browser.open(second).refused(200, "You are invited");

        admin.patch(userPath(), Map.of("active", false)).ok();
        admin.post(userPath() + "/password_reset", Map.of()).refused(409, "deactivated");
        admin.patch(userPath(), Map.of("active", true)).ok();
        browser.open(second).refused(410, "no longer works");

        String third = reset();
        admin.patch(userPath(), Map.of("email", "right@example.com")).ok();
        browser.open(third).refused(410, "no longer works");
    }

    @Test
    void aResetReplacesThePasswordAndEndsItsSessions() {
        HttpBrowser before = HttpBrowser.ofNewUser(admin, EMAIL, "developer");
        String url = reset();
        before.get("/me").ok();

        browser.useLink(url, "password", "short").refused(400, "at least 12");
        browser.useLink(url, "password", NEW_PASSWORD, "email", "other@example.com")
                .isSignedIn();

        assertThat(browser.get("/me").okString("/email")).isEqualTo(EMAIL);
        before.get("/me").refused(401);
        before.signIn(EMAIL, PASSWORD).refused(401, "wrong");
        before.signIn(EMAIL, NEW_PASSWORD).isSignedIn();
    }

    @Test
    void theOperatorsLinkMakesANewOrAnExistingUserAnAdmin() {
        String replaced = adminLink(admin);
        String url = adminLink(admin);
        assertThat(url).startsWith("http://" + admin.host() + "/app/link?token=");
        browser.open(replaced).refused(410, "no longer works");

        Shown rejected = browser.useLink(url, "name", "<b>Lead</b>", "email", "lead", "password", PASSWORD);
        assertThat(rejected.text("#email-help.field-error")).contains("not an email address");
        assertThat(rejected.html().select("#name").val()).isEqualTo("<b>Lead</b>");
        Shown account = browser.useLink(url, "name", "<b>Lead</b>", "email", "lead@example.com", "password", PASSWORD);
        account.isSignedIn();
        assertThat(browser.open("/app/account").text(".facts")).contains("<b>Lead</b>", "admin");
        browser.open(url).refused(410, "has been used");

        String id = HttpBrowser.ofNewUser(admin, EMAIL, "developer").get("/me").okString("/id");
        admin.patch(userPath(), Map.of("active", false)).ok();
        browser.useLink(adminLink(admin), "name", "Dev", "email", EMAIL, "password", NEW_PASSWORD)
                .isSignedIn();
        JsonNode me = browser.get("/me").ok();
        assertThat(me.get("id").asString() + " " + me.get("role").asString()).isEqualTo(id + " admin");
        assertThat(admin.all("/admin/audit?actor=operator&action=issue-admin-link", "entries"))
                .hasSize(3);
    }

    @Test
    void aMailedResetLeadsWhereTheUserSignedInWhateverTheVisitorSays() {
        browser.open("/app/forgot-password").refused(200, "Ask an admin");
        HttpBrowser.ofNewUser(admin.atHost(admin.host() + ":8443"), EMAIL, "developer");
        HttpBrowser.invite(admin, "invited@example.com", "developer");
        try (Mailbox mailbox = new Mailbox().serve(admin)) {
            HttpBrowser visitor = new HttpBrowser(admin.atHost(admin.host() + ":6666"));
            for (String email : List.of("nobody@example.com", "invited@example.com", EMAIL)) {
                askForMail(visitor, email).refused(200, "If that address has a password here");
            }
            await().atMost(Duration.ofSeconds(60))
                    .until(() -> Server.shared()
                            .sql("select 1 from scheduled_tasks where task_name = 'password-reset-mail'")
                            .isEmpty());

            assertThat(mailbox.only().to()).isEqualTo(EMAIL);
            String url = mailbox.only()
                    .text()
                    .lines()
                    .filter(line -> line.startsWith("http"))
                    .findFirst()
                    .orElseThrow();
            assertThat(url).startsWith("http://" + admin.host() + ":8443/app/link?token=");
            Server.shared()
                    .clock()
                    .ahead(Duration.ofMinutes(61), () -> browser.open(url).refused(410, "expired"));
            browser.useLink(url, "password", NEW_PASSWORD).isSignedIn();

            assertThat(Stream.generate(() ->
                                    askForMail(visitor, "nobody@example.com").status())
                            .limit(3))
                    .containsExactly(200, 200, 429);
        }
    }

    static String adminLink(Client tenant) {
        return Server.shared()
                .operator()
                .post("/operator/tenants/" + tenant.tenantId() + "/admin_link", Map.of())
                .okString("/adminUrl");
    }

    private static Shown askForMail(HttpBrowser visitor, String email) {
        return visitor.submit(visitor.open("/app/forgot-password"), "/app/forgot-password", "email", email);
    }

    private String reset() {
        return admin.post(userPath() + "/password_reset", Map.of()).okString("/resetUrl");
    }

    private String userPath() {
        return "/admin/users/" + admin.get("/admin/users?email=" + EMAIL).okString("/users/0/id");
    }

    @Test
    void aLinkEndsWhenWhoeverIssuedItIsNoLongerAnAdmin() {
        admin.asNewUser("admin");
        String lasting = HttpBrowser.invite(admin, "stays@example.com", "developer");
        Client demoted = admin.asNewUser("admin");
        Client deactivated = admin.asNewUser("admin");
        Client revoked = admin.withScopes("admin");
        HttpBrowser.invite(admin, EMAIL, "admin");
        List<String> links = List.of(
                HttpBrowser.invite(demoted, "one@example.com", "admin"),
                deactivated.post(userPath() + "/password_reset", Map.of()).okString("/resetUrl"),
                HttpBrowser.invite(revoked, "two@example.com", "admin"));

        admin.patch("/admin/users/" + demoted.callerId(), Map.of("role", "security"))
                .ok();
        admin.patch("/admin/users/" + deactivated.callerId(), Map.of("active", false))
                .ok();
        admin.delete("/admin/service_accounts?serviceAccountId=" + revoked.callerId())
                .ok();

        links.forEach(url -> browser.open(url).refused(410, "no longer works"));
        browser.open(lasting).refused(200, "You are invited");
    }
}
