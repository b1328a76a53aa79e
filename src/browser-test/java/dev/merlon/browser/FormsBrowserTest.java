package dev.merlon.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static dev.merlon.testing.HttpBrowser.PASSWORD;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every form does when its request fails, tried on the account page. */
class FormsBrowserTest extends BrowserTest {
    @BeforeEach
    void openAccount() {
        signInAs("security");
        page.navigate("/app/account");
    }

    @Test
    void anErrorAppearsBesideItsFieldUnderThatFieldsLabel() {
        field("Current password").fill(PASSWORD);
        field("New password").fill("short");
        button("Change password").click();

        assertThat(field("New password")).hasAccessibleDescription("New password must have at least 12 characters.");
        assertThat(field("New password")).isFocused();
        assertThat(field("Current password")).hasValue(PASSWORD);
        chromium.inspect(page, "account");

        field("New password").fill("another fake password");
        page.evaluate(
                "addEventListener('pagehide', () => (sessionStorage.errors = document.querySelectorAll('.request-error').length))");
        button("Change password").click();
        assertThat(toast()).containsText("Your password has been changed");
        assertThat(page.evaluate("sessionStorage.errors")).isEqualTo("0");
    }

    @Test
    void aLostConnectionLosesNoInput() {
        field("Token name").fill("Laptop");
        page.context().setOffline(true);
        button("Create token").click();
        assertThat(page.getByRole(AriaRole.ALERT)).containsText("Merlon cannot be reached");

        page.context().setOffline(false);
        button("Create token").click();

        String token = page.locator(".shown-once pre").textContent();
        assertThat(admin.withToken(token).get("/me/tokens").text()).contains("Laptop");
    }

    @Test
    void anExpiredSessionLosesNoInput() {
        field("Token name").fill("Laptop");
        page.context().clearCookies();
        button("Create token").click();
        assertThat(page.getByRole(AriaRole.ALERT)).containsText("Your session has ended");

        Page tab = page.context()
                .waitForPage(() -> link("Sign in again in a new tab").click());
        tab.getByLabel("Email").fill("security@example.com");
        tab.getByLabel("Password").fill(PASSWORD);
        tab.getByLabel("Password").press("Enter");
        assertThat(tab.locator(".sidebar")).isVisible();
        button("Create token").click();

        link("Done").click();
        assertThat(page.locator("tbody tr")).containsText("Laptop");
    }
}
