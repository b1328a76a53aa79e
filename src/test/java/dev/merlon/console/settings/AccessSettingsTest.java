package dev.merlon.console.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.console.settings.SettingsUser.OpenForm;
import dev.merlon.testing.Client;
import dev.merlon.testing.Hit;
import dev.merlon.testing.HttpBrowser;
import dev.merlon.testing.Sarif;
import dev.merlon.testing.Server;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class AccessSettingsTest {
    private final Client admin = Server.newTenant();
    private final SettingsUser user = SettingsUser.of(admin, "admin");

    @Test
    void anAdminInvitesChangesResetsAndDeactivatesAUser() {
        String team = admin.post("/admin/teams", Map.of("name", "Payments")).okString("/team/id");
        String link = user.form("users/new")
                .rejectsAt("email", "email", "nobody")
                .rejectsAt("email", "email", "ADMIN@example.com")
                .rejectsAt("teamIds", "email", "dev@example.com", "teamIds", "gone")
                .save("email", "dev@example.com", "name", "<b>Dev</b>", "teamIds", team)
                .text(".shown-once pre");
        assertThat(user.open("users?q=DEV").text("tbody"))
                .contains("<b>Dev</b>", "Invited", "Developer", "Payments")
                .doesNotContain("admin@");
        HttpBrowser developer = new HttpBrowser(admin);
        developer.useLink(link, "password", HttpBrowser.PASSWORD).isSignedIn();
        assertThat(user.open("users?teamIds=" + team).text("tbody")).doesNotContain("Invited", "admin@");

        String id = admin.get("/admin/users?email=dev@example.com").okString("/users/0/id");
        OpenForm edit = user.form("users/" + id).rejectsAt("name", "name", " ");
        admin.patch("/admin/users/" + id, Map.of("name", "Theirs")).ok();
        String version = edit.send("role", "auditor")
                .refused(409, "Someone else")
                .html()
                .select(".request-error")
                .attr("data-version");
        edit.save("role", "auditor", "teamIds", null, "_version", version);
        assertThat(admin.get("/admin/users/" + id).ok().get("user").toString()).contains("auditor", "\"teamIds\":[]");

        Client token = admin.asUser(id);
        user.form("users/" + id, "form[action$=revoke]").save();
        token.get("/me").refused(401);
        assertThat(user.press("users/" + id + "/reset").text(".shown-once pre")).contains("/app/link?token=");
        user.press("users/" + id + "/deactivate").isSignedIn();
        assertThat(developer.open("/app/account").path()).startsWith("/app/sign-in");
        assertThat(user.open("users?status=deactivated").text("tbody"))
                .contains("dev@")
                .doesNotContain("admin@");
        user.press("users/" + id + "/activate").isSignedIn();
        assertThat(admin.get("/admin/users/" + id).okString("/user/active")).isEqualTo("true");
    }

    @Test
    void aTokenHasTheChosenLimitsAndIsShownOnce() {
        String shop =
                admin.post("/admin/repositories", Map.of("name", "acme/shop")).okString("/repository/id");
        String token = user.form("tokens/new")
                .rejectsAt("name", "name", " ")
                .rejectsAt("scopes", "name", "ci", "scopes", null)
                .rejectsAt("repositoryIds", "name", "ci", "repositoryIds", "acme/shoop")
                .rejectsAt("expiresAt", "name", "ci", "expiresAt", "2001-01-01")
                .save("name", "ci", "repositoryIds", " ACME/Shop \r\n\r\n")
                .text(".shown-once pre");

        JsonNode account = admin.get("/admin/service_accounts").ok().at("/serviceAccounts/1");
        assertThat(account.toString()).contains("[\"import\"]", shop).doesNotContain("teamIds");
        assertThat(user.open("tokens").response().text())
                .contains("Only in acme/shop")
                .doesNotContain(token);
        user.press("tokens/" + account.get("serviceAccountId").asString() + "/revoke")
                .isSignedIn();
        admin.withToken(token).get("/me").refused(401);
    }

    @Test
    void eachFormOfATeamKeepsWhatItDoesNotShow() {
        String id = admin.post("/admin/teams", """
                    {"name": "Payments", "privacy": "secret", "leadId": "lead", "memberIds": ["a", "b"], "gitlab": {"groupId": 7},
                     "github": {"orgLogin": "acme", "teamSlug": "pay", "teamId": 9000000000},
                     "codeOwnerships": [{"dataSource": "github_teams", "globPatterns": ["/pay/"],
                                         "repository": {"github": {"owner": "acme", "repositoryName": "shop"}}}],
                     "ticketProjectProvider": {"id": "Jira", "jira": {"id": "100", "projectKey": "PAY"},
                                               "linear": {"teamKey": "ENG", "projectId": "p"}}}""").okString("/team/id");
        String page = "teams/" + id;
        JsonNode before = admin.get("/admin/" + page).ok();

        user.form(page).save();
        user.form(page, "form[action$=tickets]").save();
        user.form(user.drawerOf(page, "Edit the rule for acme/shop")).save();
        assertThat(admin.get("/admin/" + page).ok()).isEqualTo(before);

        user.form(page, "form[action$=tickets]").save("jira", "NEW");
        assertThat(admin.get("/admin/" + page)
                        .ok()
                        .at("/team/ticketProjectProvider")
                        .toString())
                .contains("NEW", "ENG")
                .doesNotContain("100");
    }

    @Test
    void anAdminCreatesATeamAndGivesItFiles() {
        admin.imports("repository=acme/shop", Sarif.of(Hit.of("sqli", "pay/app.py", 3, "run(query)")));
        String page = user.form("teams/new").save("name", "Payments").path().substring(SettingsUser.ROOT.length());
        user.form("teams/new").rejectsAt("slug", "name", "payments").rejectsAt("slug", "name", "x", "slug", "a b");
        user.form(page).rejectsAt("teamId", "teamId", "many");

        user.form(page + "/rules/new")
                .rejectsAt("globPatterns")
                .rejectsAt("globPatterns", "globPatterns", "!x")
                .rejectsAt("repositoryId", "repositoryId", "shop")
                .save("repositoryId", "acme/shop", "globPatterns", "/pay/");
        assertThat(admin.all("/findings?teamIds=payments", "findings")).hasSize(1);
        assertThat(admin.get("/admin/audit?action=change-team").okString("/entries/0/target"))
                .isEqualTo(page.substring("teams/".length()));

        user.press(user.drawerOf(page, "Edit the rule for acme/shop") + "/delete")
                .isSignedIn();
        assertThat(admin.all("/findings?teamIds=payments", "findings")).isEmpty();
        assertThat(user.press(page + "/delete").text("main")).contains("No teams yet");
    }

    @Test
    void anApplicationsUntouchedFieldsStayDerived() {
        admin.imports("repository=acme/shop", Sarif.of(Hit.distinct(1)));
        user.press("applications/rebuild").isSignedIn();
        String id = admin.get("/context/applications").okString("/applications/0/id");
        String page = "applications/" + id;
        assertThat(user.form(page).save().text("main")).doesNotContain("Undo all edits");

        user.form(page).rejectsAt("name", "name", " ").save("tags", "pci");
        user.form(page + "/components/new")
                .rejectsAt("repositoryId")
                .rejectsAt("name", "kind", "host", "name", "https://shop.example/")
                .save("kind", "host", "name", "shop.example");
        user.form(page, "form[action$=delete]:has([aria-label$=acme/shop])").save();
        JsonNode edited = admin.get("/context/" + page).ok().get("application");
        assertThat(edited.get("components").findValuesAsString("name")).containsExactly("shop.example");
        assertThat(edited.at("/tags/0").asString()).isEqualTo("pci");
        user.form("applications/new")
                .rejectsAt("name", "name", edited.get("name").asString())
                .save("name", "Other");

        assertThat(user.press(page + "/restore").text("main"))
                .contains("acme/shop")
                .doesNotContain("pci");
        user.press(page + "/delete").isSignedIn();
        admin.get("/context/" + page).refused(404);
    }

    @Test
    void theAuditLogNamesWhoDidWhatAndIsFiltered() {
        user.form("teams/new").save("name", "Payments");
        String team = admin.get("/admin/teams").okString("/teams/0/id");
        admin.post("/admin/users", Map.of("email", "dev@example.com", "role", "developer", "teamIds", List.of(team)))
                .ok();
        String day = admin.get("/admin/audit").okString("/entries/0/time").substring(0, 10);

        assertThat(user.open("audit?action=create-user&to=" + day).text("tbody"))
                .contains("Teams: Payments")
                .doesNotContain("Create team", team);
        assertThat(user.open("audit?action=&actor=&target=" + team).text("tbody tr"))
                .contains("admin@example.com", "Create team: Payments")
                .doesNotContain("Create user");
        assertThat(user.open("audit?actor=operator").text("tbody"))
                .contains("Create tenant")
                .doesNotContain("Payments");
        assertThat(user.open("audit?to=2001-01-01").text("main")).contains("No entry matches");
        assertThat(user.open("audit").html().select("[name=action] option").eachText())
                .contains("Create team", "Create tenant", "Use link");
    }
}
