package dev.merlon.browser;

import static com.microsoft.playwright.assertions.PlaywrightAssertions.assertThat;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.merlon.testing.Estate;
import dev.merlon.testing.HttpBrowser;
import dev.merlon.testing.Server;
import dev.merlon.testing.StandIn;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.Assertions;
import org.junit.jupiter.api.Test;

/** Repositories, exceptions, packages, cloud, pentests and the program, each with the role whose job it is. */
class InventoryBrowserTest extends BrowserTest {
    @Test
    void aDeveloperAsksForAnExceptionOnABlockedPullRequestAndSecurityApprovesIt() {
        Estate estate = new Estate(admin);
        admin.put("/admin/policy", Map.of("allowlistApprovalFrom", "high")).ok();
        estate.scanPullRequest(7, Estate.OF_PAY);
        HttpBrowser developer = signInAs("developer", estate.pay);
        page.navigate("/app/repositories");
        link("acme/shop").click();
        chromium.inspect(page, "repository");
        link("Pull requests").click();
        link("#7").click();
        chromium.inspect(page, "pull-request");
        button("Ask for an exception").click();
        page.locator("[name=allowlistReason]").fill("The query is a constant");
        page.locator("#drawer .button.primary").click();
        assertThat(link("See the request")).isVisible();

        signInAs("security");
        page.navigate("/app/exceptions");
        page.locator("tbody a").click();
        chromium.inspect(page, "exception");
        field("Comment (optional)").fill("Checked");
        button("Reject").click();
        assertThat(field("Why (optional)")).hasValue("Checked");
        page.locator("#drawer [data-close]").click();
        button("Approve").click();
        assertThat(toast()).containsText("approved");

        use(developer);
        page.navigate("/app/repositories/" + estate.shop + "/pull-requests/7");
        assertThat(page.locator(".page-summary")).containsText("Passed");
    }

    @Test
    void securityFindsWhoHasACveInvestigatesItAndDecidesOnceForAll() {
        new Estate(admin);
        signInAs("security");
        page.navigate("/app/packages");
        field("Package, CVE or alias").fill(Estate.CVE);
        field("Package, CVE or alias").press("Enter");
        assertThat(link("2 open findings")).isVisible();
        chromium.inspect(page, "advisory");
        button("Investigate").click();
        button("Open investigation").click();
        assertThat(page.locator("#result")).hasText("Affected");
        button("Start a campaign").click();
        assertThat(link("Open: 2")).isVisible();
        chromium.inspect(page, "campaign");

        page.navigate("/app/advisories/" + Estate.CVE);
        button("Decide once for all").click();
        page.locator("[name=allowlistReason]").fill("Never called");
        page.locator("#drawer .button.primary").click();
        assertThat(link("0 open findings")).isVisible();

        page.navigate("/app/packages");
        button("Download SBOM or VEX").click();
        field("Repository").fill("acme/shop");
        Assertions.assertThat(
                        page.waitForDownload(() -> button("Download").click()).suggestedFilename())
                .isEqualTo("sbom.cdx.json");
    }

    @Test
    void anAdminAuditsACloudAccountAndStopsAPentest() {
        signInAs("admin");
        page.navigate("/app/cloud");
        button("Add an account").click();
        page.locator("[type=file]").setInputFiles(Path.of("docs/inventories/kubernetes.yaml"));
        field("Provider").selectOption("Kubernetes");
        field("Account id").fill("staging");
        button("Upload and audit").click();
        assertThat(link("Findings still open: 4")).isVisible();

        Server.shared()
                .operator()
                .patch("/operator/tenants/" + admin.tenantId(), Map.of("pentestHosts", List.of(StandIn.ALLOWED)))
                .ok();
        try (StandIn site = StandIn.start(request -> StandIn.bytes(200, "text/html", "<p>Hello".getBytes(UTF_8)))) {
            page.navigate("/app/pentests/applications");
            button("Add an application").click();
            field("Name").fill("Shop");
            field("Start URL").fill(site.url("/").toString());
            field("Requests a second").fill("1");
            chromium.inspect(page, "pentest-application");
            button("Add application").click();
            button("Test Shop").click();
            button("Start").click();
            button("Stop").click();
            assertThat(page.locator("#status")).hasText("Stopped");
            link("Open the report").click();
            assertThat(page.locator("body")).containsText("Shop");
        }
    }
}
