package dev.merlon.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.microsoft.playwright.Dialog;
import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import com.microsoft.playwright.options.AriaRole;
import com.microsoft.playwright.options.FilePayload;
import dev.merlon.testing.Hit;
import dev.merlon.testing.Sarif;
import java.util.regex.Pattern;
import org.junit.jupiter.api.Test;

/** The first five minutes, and the overview. */
class StartBrowserTest extends BrowserTest {
    @Test
    void anAdminMakesACiTokenAndDropsAReport() {
        signInAs("admin");
        page.navigate("/");
        button("Create a token").click();
        assertThat(page.locator(".shown-once pre")).isVisible();

        choose("notes.txt", "hello".getBytes(UTF_8));
        assertThat(page.getByRole(AriaRole.ALERT)).containsText("format is not recognised");
        chromium.inspect(page, "start");

        choose("shop.sarif", Sarif.of(Hit.of("sqli", "app.py", 3, "run(query)")).bytes());
        assertThat(page.locator(".finding-row")).containsText("uploads/shop");
    }

    @Test
    void theSampleDataFillsTheOverviewForEachRoleUntilItIsRemoved() {
        var owner = signInAs("admin");
        page.navigate("/app/start");
        button("Load sample data").click();
        page.waitForURL("**/app/overview", new Page.WaitForURLOptions().setTimeout(180_000));
        chromium.inspect(page, "overview");

        signInAs("auditor");
        page.reload();
        assertThat(button("Remove sample data")).hasCount(0);
        field("Team").selectOption("sample-data");
        assertThat(page.locator(".overview-teams tbody th")).hasText("Sample Data");
        Locator today = page.locator(".chart-column")
                .filter(new Locator.FilterOptions().setHasText(" open"))
                .last();
        today.locator("a").hover();
        assertThat(today.locator(".chart-readout")).isVisible();
        readEveryScreen(true);

        signInAs("security");
        readEveryScreen(true);

        signInAs("developer", "sample-storefront");
        page.navigate("/app/overview");
        Locator overdue = page.locator(".stat-value").last();
        String count = overdue.textContent();
        overdue.click();
        assertThat(page.locator("#total")).hasText(count + " findings");

        readEveryScreen(false);

        use(owner);
        readEveryScreen(true);
        page.reload();
        page.onceDialog(Dialog::accept);
        button("Remove sample data").click();
        assertThat(page.locator("h1")).hasText("Welcome to Merlon");
    }

    /** The sample's request, investigation and cloud findings belong to other teams than the developer's. */
    private void readEveryScreen(boolean seesAllTeams) {
        page.navigate("/app/account");
        read("Overview", "Sample Storefront");
        read("Findings", "SQL query built from request data");
        read("Repositories", "sample/storefront");
        read("Packages", "@sample/templates");
        read("Advisories", "CVE-2099-1102");
        read("Pentests", "Open findings");
        read("Campaigns", "end injection flaws");
        if (seesAllTeams) {
            read("Exceptions", "Request to an address from the caller");
            read("Cloud", "Open findings");
            read("Investigations", "forged tokens");
        }
    }

    private void read(String screen, String expected) {
        page.locator(".sidebar-link", new Page.LocatorOptions().setHasText(Pattern.compile("^\\s*" + screen)))
                .click();
        assertThat(page.locator("h1")).hasText(screen);
        assertThat(page.locator("main")).containsText(expected);
    }

    private void choose(String name, byte[] content) {
        page.locator("[type=file]").setInputFiles(new FilePayload(name, "application/octet-stream", content));
    }
}
