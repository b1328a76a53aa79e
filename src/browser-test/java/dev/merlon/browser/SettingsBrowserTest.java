package dev.merlon.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;

import com.microsoft.playwright.Dialog;
import com.microsoft.playwright.Locator;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SettingsBrowserTest extends BrowserTest {
    @Test
    void anAdminCreatesATeamInvitesItsDeveloperAndSetsUpANotice() {
        signInAs("admin");
        page.onDialog(Dialog::accept);
        page.navigate("/app/settings/teams");
        button("Create a team").click();
        field("Name").fill("Payments");
        button("Create team").click();
        button("Add a rule").click();
        field("Files").fill("!docs/");
        button("Save rule").click();
        assertThat(field("Files"))
                .hasAccessibleDescription("Files \"!docs/\" cannot exclude with !; list what the team does own.");
        assertThat(field("Files")).hasValue("!docs/");
        field("Files").fill("/pay/");
        button("Save rule").click();
        assertThat(page.locator("tbody")).containsText("/pay/");
        chromium.inspect(page, "settings-team");

        link("Users").click();
        button("Invite a user").click();
        field("Email").fill("dev@example.com");
        field("Payments").check();
        button("Create invitation").click();
        assertThat(page.locator(".shown-once pre")).containsText("/app/link?token=");
        button("Close").click();
        assertThat(page.locator("tbody tr").last()).containsText("Payments");
        chromium.inspect(page, "settings-users");

        link("Notices").click();
        button("Add a rule").click();
        page.locator(".type-choice").first().click();
        field("Critical").check();
        button("Add rule").click();
        assertThat(page.locator(".field-error")).hasText("People must not be empty if the rule has no channel.");
        chromium.inspect(page, "settings-notice-rule");
        field("The owning team").check();
        button("Add rule").click();
        button("Edit New finding").click();
        assertThat(field("Critical")).isChecked();
        button("Delete rule").click();
        assertThat(toast()).containsText("The rule has been deleted");
    }

    @Test
    void anAuditorReadsThePolicyAndFiltersTheAuditLog() {
        admin.put("/admin/policy", Map.of("failOn", "HIGH")).ok();
        signInAs("auditor");
        page.navigate("/app/settings/policy");
        assertThat(field("Fail a scan for")).hasValue("HIGH");
        assertThat(field("Fail a scan for")).isDisabled();
        assertThat(button("Save")).hasCount(0);
        chromium.inspect(page, "settings-read-only");

        link("Audit log").click();
        field("Action").selectOption("replace-policy");
        Locator entries = page.locator("tbody tr");
        assertThat(entries).hasCount(1);
        assertThat(entries).containsText("Replace policy");
        chromium.inspect(page, "settings-audit");
    }
}
