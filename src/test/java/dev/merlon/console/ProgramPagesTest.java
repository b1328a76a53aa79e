package dev.merlon.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Client;
import dev.merlon.testing.Estate;
import dev.merlon.testing.HttpBrowser;
import dev.merlon.testing.HttpBrowser.Shown;
import dev.merlon.testing.Sarif;
import dev.merlon.testing.Server;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Test;

class ProgramPagesTest {
    private static final String CAMPAIGNS = "/app/campaigns";
    private static final String INVESTIGATIONS = "/app/investigations";

    private final Client admin = Server.newTenant();
    private final Estate estate = new Estate(admin);
    private final HttpBrowser security = HttpBrowser.as(admin, "security");
    private final HttpBrowser developer = HttpBrowser.as(admin, "developer", estate.pay);

    @Test
    void aCampaignsCountsAreThoseOfItsFindingsForEachReader() {
        admin.imports("repository=acme/shop&branch=side", Sarif.of(Estate.OF_PAY));
        Shown drawer = security.load(CAMPAIGNS + "/new");
        assertThat(security.submit(drawer, CAMPAIGNS, "title", "T", "vulnerabilityCWEIds", "x")
                        .invalidField())
                .isEqualTo("vulnerabilityCWEIds");
        String path = security.submit(
                        drawer,
                        CAMPAIGNS,
                        "title",
                        "Clean up",
                        "types",
                        "code",
                        "types",
                        "dependency",
                        "repositoryNames",
                        "acme/shop, acme/hidden",
                        "endDate",
                        Display.dateValue(Instant.now()))
                .isSignedIn()
                .path();
        admin.allowlist(admin.ids("status=open&ruleId=old-flaw").get(0), "UserAssumeRisk");

        assertThat(PageChecks.open(security, path).text("main"))
                .contains("Active", "25%", "Open 3", "Resolved 1", "All 4", "acme/shop, acme/hidden");
        Shown own = PageChecks.open(developer, path);
        assertThat(own.text("main")).contains("50%", "Open 1").doesNotContain("hidden", "web");
        PageChecks.offersNoChange(own);
        PageChecks.offersNoChange(PageChecks.open(developer, CAMPAIGNS));
        developer.postAsScript(path + "/delete", "", HttpBrowser.FORM).refused(403, "cannot delete a campaign");

        Shown edit = security.load(path + "/edit");
        assertThat(security.submit(edit, path, "isPaused", "true", "owner", "AppSec")
                        .text("main"))
                .contains("Paused", "AppSec", "All 4", "Default branches");
        assertThat(security.submit(edit, path + "/delete").text("main")).contains("No campaigns");
    }

    @Test
    void anInvestigationShowsWhereAThreatIsAndWhatWasNotChecked() {
        admin.imports("repository=acme/unlisted", Sarif.of());
        Shown drawer = security.load(INVESTIGATIONS + "/new");

        for (String unaffected : List.of(
                "left-pad >=1.1, <2",
                "left-pad@1.2.0",
                "left-pad==1.2.0",
                "@scope/left-pad",
                "pkg:npm/left-pad@1.2.0")) {
            assertThat(security.submit(drawer, INVESTIGATIONS, "title", "Other", "affectedPackages", unaffected)
                            .text("#result"))
                    .as(unaffected)
                    .isEqualTo("Inconclusive");
        }
        for (String affected : List.of(
                "left-pad",
                "left-pad  <1.1",
                "left-pad@1.0.0",
                "left-pad @ 1.0.0",
                "left-pad==1.0.0",
                "pkg:npm/left-pad@1.0.0")) {
            assertThat(security.submit(drawer, INVESTIGATIONS, "title", "Ours", "affectedPackages", affected)
                            .text("#result"))
                    .as(affected)
                    .isEqualTo("Affected");
        }
        String path = security.submit(drawer, INVESTIGATIONS, "title", "Padding", "cveIds", Estate.CVE)
                .path();

        Shown page = PageChecks.open(security, path);
        assertThat(page.text("main")).contains("Repositories affected 2", "2 findings", "acme/unlisted");
        assertThat(PageChecks.open(developer, path).text("main"))
                .contains("acme/shop")
                .doesNotContain("hidden", "unlisted");
        assertThat(developer.open(INVESTIGATIONS).text("tbody"))
                .contains("Padding")
                .doesNotContain("Other");
        assertThat(security.submit(page, path + "/campaign").text("main"))
                .contains("Open 2", "An investigation's findings");
    }
}
