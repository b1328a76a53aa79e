package dev.merlon.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Client;
import dev.merlon.testing.Estate;
import dev.merlon.testing.HttpBrowser;
import dev.merlon.testing.HttpBrowser.Shown;
import dev.merlon.testing.Server;
import java.util.List;
import java.util.Locale;
import org.junit.jupiter.api.Test;

class PackagePagesTest {
    private static final String ADVISORY = "/app/advisories/" + Estate.CVE;

    private final Client admin = Server.newTenant();
    private final Estate estate = new Estate(admin);
    private final HttpBrowser security = HttpBrowser.as(admin, "security");

    @Test
    void eitherSearchBoxFindsAPackageOrAnAdvisoryByAnyOfItsIds() {
        assertThat(PageChecks.open(security, "/app/advisories").text("tbody"))
                .isEqualTo(Estate.CVE + " Padding <i>overflow</i> left-pad High 2");
        assertThat(PageChecks.open(security, "/app/packages").text("main")).contains("left-pad 2", "left-padding");
        assertThat(PageChecks.open(security, "/app/advisories?q=+Left-Pad")
                        .html()
                        .select("tbody tr"))
                .hasSize(4);
        assertThat(security.open("/app/packages?q=left-pad&range=%3C1.1").html().select("tbody tr"))
                .hasSize(2);
        assertThat(security.open("/app/packages?q=left-pad&range=%3E1.1").text("main"))
                .contains("No package list has a match");
        assertThat(security.open("/app/packages?q=left-pad&range=%3E%3E").text("main"))
                .contains("cannot be read");

        for (String id : List.of(Estate.CVE, Estate.CVE.toLowerCase(Locale.ROOT), Estate.ALIAS)) {
            Shown page = PageChecks.open(security, "/app/packages?q=" + id);
            assertThat(page.text("main"))
                    .contains("2 open findings", "acme/shop", "acme/hidden", "1.3.0", "It pads too much.");
            assertThat(page.html().select("a[target]").eachAttr("href"))
                    .containsExactly("https://advisories.example/1");
        }
        assertThat(security.open("/app/packages?q=CVE-2099-9999").text("main"))
                .contains("does not show that nothing is affected");
    }

    @Test
    void aDeveloperSeesAndDownloadsOnlyTheirOwnRepositories() {
        HttpBrowser developer = HttpBrowser.as(admin, "developer", estate.pay);

        for (String path : List.of("/app/packages", "/app/packages?q=left-pad", "/app/advisories", ADVISORY)) {
            assertThat(PageChecks.open(developer, path).text("main"))
                    .contains("left-pad")
                    .doesNotContain("hidden", "Upload VEX");
        }
        developer
                .open("/app/packages/download?document=SPDX_SBOM&repository=acme/hidden")
                .refused(404, "epository");
        developer.open("/app/packages?repositoryIds=" + estate.hidden).refused(404, "epository");
        developer
                .postAsScript("/app/packages/vex?repository=acme/shop", "{}", "application/octet-stream")
                .refused(403, "approve");
        PageChecks.offersNoChange(HttpBrowser.as(admin, "auditor").open(ADVISORY));
    }

    @Test
    void oneDecisionCoversEveryRepositoryAndIsExported() {
        Shown drawer = security.load(
                security.open(ADVISORY).html().select("button.primary").attr("hx-get"));
        assertThat(drawer.text("body")).contains("2 findings");
        security.submit(
                drawer,
                "/app/findings/actions",
                "allowlistType",
                "UserFalsePositive",
                "allowlistReason",
                "Never called",
                "justification",
                "vulnerable_code_not_in_execute_path");

        assertThat(PageChecks.open(security, ADVISORY).text("main")).contains("0 open findings", "False positive");
        String export = "/app/packages/export?document=";
        assertThat(security.load(export + "OPENVEX").invalidField()).isEqualTo("repository");
        assertThat(security.load(export + "OPENVEX&repository=hidden")
                        .response()
                        .text())
                .contains("\"not_affected\"", Estate.CVE);
        assertThat(security.load(export + "CYCLONEDX_SBOM&repository=shop")
                        .response()
                        .text())
                .contains("CycloneDX", "left-padding");
    }

    @Test
    void anUploadedVexDocumentLeadsToItsReceipt() {
        String document = """
                {"@context": "https://openvex.dev/ns/v0.2.0", "@id": "urn:fake:1", "author": "Tests", "timestamp": "2025-01-01T00:00:00Z",
                 "version": 1, "statements": [{"vulnerability": {"name": "%s"}, "products": [{"@id": "pkg:npm/left-pad@1.0.0"}],
                 "status": "not_affected", "justification": "vulnerable_code_not_present"}]}""".formatted(Estate.CVE);

        HttpBrowser.as(admin, "admin")
                .postAsScript("/app/packages/vex?repository=acme/hiden", document, "application/octet-stream")
                .refused(404, "hiden");
        Shown receipt =
                security.postAsScript("/app/packages/vex?repository=acme/hidden", document, "application/octet-stream");

        assertThat(receipt.isSignedIn().text("main")).contains("1 VEX statement", "1 allowlisted");
        assertThat(Client.texts(admin.all("/findings?cve=" + Estate.CVE, "findings"), "repository"))
                .containsExactly("acme/shop");
    }
}
