package dev.merlon.signin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.console.settings.SettingsUser;
import dev.merlon.testing.Client;
import dev.merlon.testing.HttpBrowser;
import dev.merlon.testing.Server;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class SignInSettingsPageTest {
    private final Client admin = Server.newTenant();
    private final SettingsUser user = SettingsUser.of(admin, "admin");

    @Test
    void anAdminSetsUpTheProviderMapsAGroupAndTurnsPasswordsOff() {
        try (OidcStandIn provider = new OidcStandIn()) {
            String secret = provider.settings().get("clientSecret").toString();
            user.form("sign-in/provider")
                    .rejectsAt("issuer", "issuer", "nowhere", "clientId", "merlon")
                    .rejectsAt("clientSecret", "issuer", provider.issuer(), "clientId", "merlon")
                    .save(
                            "issuer",
                            provider.issuer(),
                            "clientId",
                            "merlon",
                            "clientSecret",
                            secret,
                            "scopes",
                            "openid groups");
            user.form("sign-in/groups/new").rejectsAt("group", "group", "ops").save("group", "ops", "role", "admin");
            JsonNode before = admin.get("/admin/sign_in").ok();

            SettingsUser.OpenForm edit = user.form("sign-in/provider").rejectsAt("clientSecret", "clientId", "other");
            assertThat(edit.page().response().text()).doesNotContain(secret);
            edit.save();
            assertThat(admin.get("/admin/sign_in").ok()).isEqualTo(before);
            assertThat(user.open("audit").text("tbody")).contains("ops gets admin");

            user.press("sign-in/passwords/off").refused(409, "lock everyone out");
            SettingsUser throughProvider = new SettingsUser(new HttpBrowser(admin));
            provider.signIn(throughProvider.browser(), OidcStandIn.person("ann", "ops"));
            assertThat(throughProvider.press("sign-in/passwords/off").text("main"))
                    .contains("Everyone signs in through");
            assertThat(user.open("sign-in").path()).startsWith("/app/sign-in");

            assertThat(throughProvider
                            .press(throughProvider.drawerOf("sign-in", "Edit ops") + "/delete")
                            .text("main"))
                    .contains("No group is mapped");
            throughProvider.press("sign-in/provider/delete");
            assertThat(admin.get("/admin/sign_in").okString("/signIn/passwordsEnabled"))
                    .isEqualTo("true");
        }
    }
}
