package dev.merlon.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static org.assertj.core.api.Assertions.assertThat;

import com.microsoft.playwright.Locator;
import com.microsoft.playwright.Page;
import dev.merlon.testing.Hit;
import dev.merlon.testing.Sarif;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TriageBrowserTest extends BrowserTest {
    private final Locator rows = page.locator("#rows > li");
    private final Locator paneTitle = page.locator("#pane .pane-title h2");

    @Test
    void aSecurityEngineerTriagesWithTheKeyboardAlone() throws IOException {
        importExample("code-review.sarif");
        signInAs("security");
        page.navigate("/app/findings");

        page.keyboard().press("j");
        assertThat(page.locator("#pane .source-line")).containsText("cursor.execute");
        assertThat(page.locator("#pane .flow")).containsText("shop/routes.py:17");
        assertThat(page.locator("#pane .reasons")).containsText("80 points");
        chromium.inspect(page, "findings");

        // The reason is typed before its form has arrived, and has letters that are keys too.
        page.keyboard().type("ftest codex");
        page.keyboard().press("Backspace");
        assertThat(page.locator("#drawer")).containsText("This changes 1 finding.");
        assertThat(field("Reason")).hasValue("test code");
        chromium.inspect(page, "allowlist-form");
        page.keyboard().press("Enter");
        assertThat(rows).hasCount(3);
        assertThat(paneTitle).hasText("Password in source code");
        assertThat(admin.get("/findings?status=false_positive").okString("/findings/0/allowlistReason"))
                .isEqualTo("test code");

        page.keyboard().press("z");
        assertThat(rows).hasCount(4);

        page.keyboard().type("xjxa");
        assertThat(page.locator("#drawer")).containsText("This changes 2 findings.");
        page.keyboard().press("Enter");
        assertThat(toast()).containsText("Changed the assignee of 2 findings.");
        page.keyboard().type("/assignee:me\n");
        assertThat(rows).hasCount(2);
        page.goBack();
        assertThat(rows).hasCount(4);
        assertThat(paneTitle).hasText("Weak hash function");
    }

    @Test
    void anAdminActsOnAllOfAGroupAndUndoesIt() throws IOException {
        admin.imports("repository=acme/big&branch=main", Sarif.of(Hit.distinct(60)));
        importExample("code-review.sarif");
        signInAs("admin");
        page.navigate("/app/findings");
        page.getByText("Repository", new Page.GetByTextOptions().setExact(true))
                .first()
                .click();
        assertThat(page.locator(".menu[open] a")).hasText(new String[] {"acme/big 60", "acme/shop 4"});
        button("Show more").click();
        assertThat(rows).hasCount(64);
        page.navigate("/app/findings?groupBy=repository");
        link("acme/big 60").click();
        assertThat(rows).hasCount(50);

        field("Select all that are shown").check();
        button("Select all 60").click();
        button("Accept risk").click();
        assertThat(page.locator("#drawer")).containsText("This changes 60 findings.");
        field("Reason").fill("To be switched off");
        button("Allowlist").click();
        assertThat(page.locator("#total")).hasText("4 findings");

        button("Undo").click();
        assertThat(page.locator("#total")).hasText("64 findings");
    }

    @Test
    void aDeveloperFindsWhatIsTheirsAndAsksForAnException() throws IOException {
        String team = admin.post("/admin/teams", Map.of("name", "Shop", "slug", "shop"))
                .okString("/team/id");
        admin.patch("/admin/repositories/" + importExample("code-review.sarif"), Map.of("teamIds", List.of(team)))
                .ok();
        admin.imports("repository=acme/other&branch=main", Sarif.of(Hit.distinct(2)));
        admin.put("/admin/policy", Map.of("allowlistApprovalFrom", "HIGH")).ok();
        signInAs("developer", team);
        page.navigate("/app/mine");
        assertThat(link("Open in your teams: 4")).isVisible();
        chromium.inspect(page, "mine");

        link("SQL query built from request data").click();
        assertThat(page.locator("main")).containsText("Pass values as parameters");
        button("Accept risk").click();
        assertThat(page.locator("#drawer")).containsText("This needs approval");
        field("Reason").fill("Only staff can reach it");
        button("Allowlist").click();

        assertThat(page.locator("main")).containsText("has asked for an exception");
        assertThat(page.locator(".headline")).containsText("Open");
        chromium.inspect(page, "finding");
    }

    @Test
    void anAuditorReadsScannersTextAsTextAndIsOfferedNoAction() {
        String markup = "<img src=x onerror=run()>";
        admin.imports("repository=acme/shop&branch=main", Sarif.of(Hit.of(markup, markup + ".py", 1, markup)));
        signInAs("auditor");
        page.navigate("/app/findings");

        page.keyboard().type("jf");

        assertThat(page.locator("#pane .source-line")).containsText(markup);
        assertThat(page.locator("main img, main [type=checkbox], #pane [hx-get], dialog[open]"))
                .hasCount(0);
        Number transferred = (Number)
                page.evaluate("performance.getEntries().reduce((sum, entry) => sum + (entry.transferSize ?? 0), 0)");
        assertThat(transferred.intValue()).isBetween(50_000, 300_000);
    }

    /** Returns the repository's id. */
    private String importExample(String name) throws IOException {
        return admin.upload("repository=acme/shop&branch=main", Files.readAllBytes(Path.of("docs/examples", name)))
                .okString("/import/repositoryId");
    }
}
