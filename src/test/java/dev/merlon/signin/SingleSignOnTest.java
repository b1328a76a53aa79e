package dev.merlon.signin;

import static dev.merlon.signin.OidcStandIn.person;
import static dev.merlon.testing.HttpBrowser.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Client;
import dev.merlon.testing.HttpBrowser;
import dev.merlon.testing.HttpBrowser.Shown;
import dev.merlon.testing.Rows;
import dev.merlon.testing.Server;
import dev.merlon.testing.StandIn;
import dev.merlon.testing.TestResponse;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class SingleSignOnTest {
    private static final String SETTINGS = "/admin/sign_in";
    private static final String PROVIDER = SETTINGS + "/oidc";

    private final Client admin = Server.newTenant();
    private final OidcStandIn provider = new OidcStandIn();
    private final HttpBrowser browser = new HttpBrowser(admin);
    private final Map<String, Object> settings = provider.settings();
    private String shop;

    @BeforeEach
    void configure() {
        shop = admin.post("/admin/teams", Map.of("name", "Shop", "slug", "shop"))
                .okString("/team/id");
        admin.post("/admin/teams", Map.of("name", "Search", "slug", "search")).ok();
        settings.put(
                "groups",
                List.of(
                        Map.of("group", "shop-devs", "role", "developer", "teamIds", List.of("shop")),
                        Map.of("group", "search-devs", "teamIds", List.of("search")),
                        Map.of("group", "appsec", "role", "security"),
                        Map.of("group", "admins", "role", "admin")));
        admin.put(PROVIDER, settings).ok();
    }

    @AfterEach
    void stopProvider() {
        provider.close();
    }

    @Test
    void groupsGiveTheRoleAndTeamsAtEachSignIn() {
        assertThat(accountOf(person("dev", "shop-devs", "search-devs", "other")).text("#role, #teams"))
                .isEqualTo("developer Search Shop");
        String id = browser.get("/me").okString("/id");

        Map<String, Object> renamed = person("dev", "shop-devs", "appsec");
        renamed.put("email", "married@example.com");
        assertThat(accountOf(renamed).text("#role, #teams")).isEqualTo("security Shop");
        assertThat(browser.get("/me").okString("/id")).isEqualTo(id);
        assertThat(admin.get("/admin/audit?action=sign-in&actor=" + id).okString("/entries/0/details/role"))
                .isEqualTo("security");

        provider.signIn(new HttpBrowser(admin), person("dev", "search-devs")).refused(403, "no access");
        browser.get("/me").refused(401);
    }

    @Test
    void aDeletedTeamIsLeftOutAndTheSettingsCanBeSentBack() {
        admin.delete("/admin/teams/" + shop).ok();

        signIn(person("dev", "shop-devs")).isSignedIn();

        assertThat(browser.get("/me").ok().get("teamIds")).isEmpty();
        admin.put(PROVIDER, admin.get(SETTINGS).ok().at("/signIn/oidc")).ok();
        signIn(person("dev", "shop-devs")).isSignedIn();
    }

    @Test
    void withoutGroupsOnlyInvitedUsersGetInUnlessThereIsADefaultRole() {
        settings.remove("groups");
        admin.put(PROVIDER, settings).ok();
        String invitation = admin.post(
                        "/admin/users",
                        Map.of("email", "dev@example.com", "role", "security", "teamIds", List.of("shop")))
                .okString("/invitationUrl");

        signIn(person("stranger", "admins")).refused(403, "no access");
        assertThat(accountOf(person("dev")).text("#role, #teams")).isEqualTo("security Shop");
        browser.open(invitation).refused(410, "no longer works");

        settings.put("defaultRole", "auditor");
        admin.put(PROVIDER, settings).ok();
        assertThat(accountOf(person("stranger")).text("#role")).isEqualTo("auditor");
    }

    @Test
    void onlyAVerifiedAddressLinksToAUser() {
        String id = HttpBrowser.ofNewUser(admin, "kit@example.com", "security")
                .get("/me")
                .okString("/id");
        Map<String, Object> claims = person("kit", "appsec");

        claims.put("email_verified", false);
        signIn(claims).refused(403, "has not verified");
        claims.remove("email_verified");
        signIn(claims).refused(403, "has not verified");
        provider.userInfo.put("email_verified", true);
        signIn(claims).refused(403, "has not verified");
        provider.userInfo.put("email", "\u212Ait@example.com");
        signIn(claims).refused(403, "looks like a plain letter");
        browser.get("/me").refused(401);
        assertThat(admin.all("/admin/users", "users")).hasSize(1);

        provider.userInfo.put("email", "Kit@Example.com");
        signIn(claims).isSignedIn();
        assertThat(browser.get("/me").okString("/id")).isEqualTo(id);
    }

    @Test
    void anotherAccountWithTheSameAddressGetsInOnlyAfterAReactivation() {
        signIn(person("dev", "appsec")).isSignedIn();
        String user = "/admin/users/" + browser.get("/me").okString("/id");
        Map<String, Object> successor = person("dev", "appsec");
        successor.put("sub", "another-id");

        signIn(successor).refused(403, "another account");
        admin.patch(user, Map.of("active", false)).ok();
        signIn(person("dev", "appsec")).refused(403, "deactivated");
        admin.patch(user, Map.of("active", true)).ok();

        signIn(successor).isSignedIn();
    }

    @Test
    void groupsMayBeNestedOrComeFromTheUserInfo() {
        settings.put("groupsClaim", "realm_access.roles");
        admin.put(PROVIDER, settings).ok();
        provider.userInfo.put("realm_access", Map.of("roles", "appsec"));

        assertThat(accountOf(person("dev", "admins")).text("#role")).isEqualTo("security");
    }

    @Test
    void aCodeWorksOnceAndOnlyInTheBrowserThatAskedForIt() {
        String callback =
                provider.authorize(browser.open("/app/sso?next=/app/account?done=x"), person("dev", "appsec"));
        HttpBrowser copied = browser.copyAt(admin);
        HttpBrowser thief = new HttpBrowser(admin);
        thief.open(callback).refused(401, "another browser");
        String ownState =
                provider.authorize(thief.open("/app/sso"), person("thief")).replaceFirst(".*&state=", "");
        thief.open(callback.replaceFirst("&state=.*", "&state=" + ownState)).refused(401, "invalid_grant");

        assertThat(browser.open(callback).isSignedIn().path()).isEqualTo("/app/account?done=x");

        browser.open(callback).refused(401, "already used");
        copied.open(callback).refused(401, "already used");
        copied.get("/me").refused(401);
        thief.get("/me").refused(401);
    }

    @Test
    void anIdTokenThatIsNotForThisSignInIsRejected() {
        long past = Instant.now().getEpochSecond() - 3600;
        for (Map<String, ?> fault : List.<Map<String, ?>>of(
                Map.of("nonce", "other"),
                Map.of("aud", "other"),
                Map.of("iss", provider.issuer() + "2"),
                Map.of("iat", past - 60, "exp", past))) {
            Map<String, Object> claims = person("dev", "admins");
            claims.putAll(fault);
            signIn(claims).refused(401, "did not confirm");
        }
        provider.userInfo.put("sub", "someone-else");
        signIn(person("dev", "admins")).refused(401, "did not confirm");
        provider.userInfo.clear();
        provider.signingKey = OidcStandIn.newKey();
        signIn(person("dev", "admins")).refused(401, "did not confirm");

        assertThat(admin.all("/admin/users", "users")).isEmpty();
    }

    @Test
    void aProviderThatRefusesOrIsDownGivesAClearPage() {
        String callback = provider.authorize(browser.open("/app/sso"), person("dev"));
        browser.open(callback.replaceFirst("code=[^&]*", "error=access_denied")).refused(401, "(access_denied)");

        settings.put("clientSecret", "fake-but-wrong");
        admin.put(PROVIDER, settings).ok();
        signIn(person("dev", "appsec")).refused(401, "(invalid_client)");

        provider.close();
        signIn(person("dev", "appsec")).refused(503, "accepted no connection");
    }

    @Test
    void everyCallToTheProviderGoesThroughTheGuard() {
        try (StandIn internal = StandIn.refused()) {
            for (String endpoint : List.of("token_endpoint", "jwks_uri", "userinfo_endpoint")) {
                provider.discovery.clear();
                provider.discovery.put(endpoint, internal.url("/").toString());
                admin.put(PROVIDER, settings).ok();

                signIn(person("dev", "appsec")).refused(503, "MERLON_OUTBOUND_ALLOW");
            }
            settings.put("issuer", internal.url("/").toString());
            admin.put(PROVIDER, settings).refused(400, "issuer", "MERLON_OUTBOUND_ALLOW");

            assertThat(internal.received()).isEmpty();
        }
    }

    @Test
    void theSecretIsEncryptedNeverShownAndNeverSentToAnotherIssuer() {
        assertThat(admin.get(SETTINGS).text() + Rows.of(admin.tenantId())).doesNotContain(OidcStandIn.SECRET);
        assertThat(admin.get(SETTINGS).okString("/signIn/redirectUri"))
                .isEqualTo("http://" + admin.host() + "/app/sso/callback");
        signIn(person("dev", "appsec")).isSignedIn();

        try (OidcStandIn other = new OidcStandIn()) {
            admin.put(PROVIDER, Map.of("issuer", other.issuer(), "clientId", "merlon"))
                    .refused(400, "clientSecret");
            String begun = provider.authorize(browser.open("/app/sso"), person("dev", "appsec"));
            admin.put(PROVIDER, other.settings()).ok();

            browser.get("/me").refused(401);
            browser.open(begun).refused(401, "try again");
            assertThat(other.received()).allMatch(request -> request.path().contains(".well-known"));
        }
    }

    @Test
    void anIssuerIsCheckedWhenItIsSet() {
        for (String spelling : List.of("/", "/.well-known/openid-configuration")) {
            settings.put("issuer", provider.issuer() + spelling);
            assertThat(admin.put(PROVIDER, settings).okString("/signIn/oidc/issuer"))
                    .isEqualTo(provider.issuer());
        }
        provider.discovery.put("authorization_endpoint", "javascript:alert(1)");
        admin.put(PROVIDER, settings).refused(400, "authorization_endpoint must be at an https URL");
        provider.discovery.put("issuer", provider.issuer() + "2");
        admin.put(PROVIDER, settings).refused(400, "names another issuer");
        settings.put("issuer", provider.issuer() + "/missing");
        admin.put(PROVIDER, settings).refused(400, "answered 404");
        settings.put("groups", List.of(Map.of("group", "x", "teamIds", List.of("nowhere"))));
        admin.put(PROVIDER, settings).refused(400, "groups.teamIds");
    }

    @Test
    void passwordsGoOffOnlyOnceAnAdminHasUsedTheProvider() {
        HttpBrowser withPassword = HttpBrowser.ofNewUser(admin, "old@example.com", "admin");
        Shown form = browser.open("/app/sign-in");
        String invitation = HttpBrowser.invite(admin, "invited@example.com", "developer");
        provider.signIn(new HttpBrowser(admin), person("dev", "appsec")).isSignedIn();
        turnPasswordsOff().refused(409, "no admin has signed in");
        provider.signIn(new HttpBrowser(admin), person("lead", "admins")).isSignedIn();

        turnPasswordsOff().ok();

        withPassword.get("/me").refused(401);
        browser.submit(form, "/app/sign-in", "email", "old@example.com", "password", PASSWORD)
                .refused(403, "turned off");
        assertThat(browser.open("/app/sign-in").html().select("form")).isEmpty();
        browser.open(invitation).refused(410, "no longer works");
        assertThat(HttpBrowser.invite(admin, "new@example.com", "developer")).endsWith("/app/sign-in");
        admin.delete(PROVIDER).ok();
        browser.signIn("old@example.com", PASSWORD).isSignedIn();
    }

    @Test
    void theLastAdminWhoCanSignInIsNeverLockedOut() {
        HttpBrowser.ofNewUser(admin, "old@example.com", "admin");
        signIn(person("lead", "admins")).isSignedIn();
        String lead = "/admin/users/" + browser.get("/me").okString("/id");
        turnPasswordsOff().ok();

        admin.patch(lead, Map.of("active", false)).refused(409, "last admin who can sign in");
        assertThat(accountOf(person("lead")).text("#role")).isEqualTo("admin");
        settings.put("clientId", "other");
        admin.put(PROVIDER, settings).refused(409, "turn passwords on");

        provider.close();
        HttpBrowser rescued = new HttpBrowser(admin);
        rescued.useLink(
                        OneTimeLinkTest.adminLink(admin),
                        "name",
                        "Lead",
                        "email",
                        "lead@example.com",
                        "password",
                        PASSWORD)
                .isSignedIn();
        assertThat(rescued.get(SETTINGS).ok().at("/signIn/passwordsEnabled").asBoolean())
                .isTrue();
    }

    private TestResponse turnPasswordsOff() {
        return admin.patch(SETTINGS, Map.of("passwordsEnabled", false));
    }

    private Shown accountOf(Map<String, Object> claims) {
        signIn(claims).isSignedIn();
        return browser.open("/app/account");
    }

    private Shown signIn(Map<String, Object> claims) {
        return provider.signIn(browser, claims);
    }

    @Test
    void aUserWhoseGroupsGiveNoRoleLosesEveryWayInUntilTheyGiveOneAgain() {
        HttpBrowser withPassword = HttpBrowser.ofNewUser(admin, "dev@example.com", "security");
        signIn(person("dev", "appsec")).isSignedIn();
        String id = browser.get("/me").okString("/id");
        Client token = admin.asUser(id);
        token.get("/me").ok();

        signIn(person("dev")).refused(403, "no access");

        token.get("/me").refused(401);
        withPassword.get("/me").refused(401);
        withPassword.signIn("dev@example.com", PASSWORD);
        withPassword.get("/me").refused(401);
        assertThat(admin.all("/admin/audit?action=lose-role&actor=" + id, "entries"))
                .hasSize(1);

        signIn(person("dev", "appsec")).isSignedIn();
        assertThat(browser.get("/me").okString("/id")).isEqualTo(id);
        token.get("/me").refused(401);

        signIn(person("dev")).refused(403, "no access");
        admin.patch("/admin/users/" + id, Map.of("active", false)).ok();
        signIn(person("dev", "appsec")).refused(403, "deactivated");
    }
}
