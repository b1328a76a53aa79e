package dev.merlon.console;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Client;
import dev.merlon.testing.Hit;
import dev.merlon.testing.HttpBrowser;
import dev.merlon.testing.HttpBrowser.Shown;
import dev.merlon.testing.SampleReports;
import dev.merlon.testing.Sarif;
import dev.merlon.testing.Server;
import java.util.List;
import org.junit.jupiter.api.Test;

class StartPageTest {
    private static final Sarif REPORT = Sarif.of(Hit.of("sqli", "app.py", 3, "run(query)"));

    private final Client admin = Server.newTenant();
    private final HttpBrowser browser = HttpBrowser.as(admin, "admin");

    @Test
    void anAdminStartsHereUntilSomethingIsImportedAndOthersNever() {
        HttpBrowser developer = HttpBrowser.as(admin, "developer");
        HttpBrowser auditor = HttpBrowser.as(admin, "auditor");
        assertThat(browser.open("/").path()).isEqualTo("/app/start");
        assertThat(developer.open("/").path()).isEqualTo("/app/mine");
        assertThat(auditor.open("/").path()).isEqualTo("/app/overview");
        auditor.open("/app/start").refused(403, "import");
        auditor.postAsScript("/app/start/token", "", HttpBrowser.FORM).refused(403, "admin");

        admin.imports("repository=acme/shop", REPORT);

        assertThat(browser.open("/").path()).isEqualTo("/app/overview");
    }

    @Test
    void aReportWithoutARepositoryIsFiledUnderItsFileNameAndClosesNothing() {
        Shown list = drop("fileName=Shop+scan+(2).sarif", REPORT.bytes());
        assertThat(list.path()).isEqualTo("/app/findings?repository=uploads%2Fshop-scan-2");
        assertThat(list.text("#total")).isEqualTo("1 finding");

        Shown clean = drop("fileName=Shop+scan+(2).sarif", Sarif.of().bytes());

        assertThat(clean.text("#outcome")).isEqualTo("It has no findings");
        assertThat(admin.get("/findings").okInt("/numItems")).isOne();
    }

    @Test
    void aReportOfANamedRepositoryAndBranchShowsItsFindingsAndLaterTheirFix() {
        admin.imports("repository=acme/shop&branch=main", Sarif.of(Hit.distinct(3)));

        assertThat(drop("repository=acme/shop&branch=topic", REPORT.bytes()).text("#total"))
                .isEqualTo("1 finding");
        assertThat(drop("repository=acme/shop&branch=topic", Sarif.of().bytes()).text("main"))
                .contains("1 finding of the last scan is gone");
    }

    @Test
    void aReportOnASiteGetsNoRepository() {
        assertThat(drop("fileName=zap.json", SampleReports.zap("/a", "/b")).text("#total"))
                .isEqualTo("2 findings");
        assertThat(admin.all("/admin/repositories", "repositories")).isEmpty();
    }

    @Test
    void aReportThatShowsNothingSaysWhy() {
        assertThat(drop("fileName=bom.json", SampleReports.sbom("syft", List.of("hex/unheard-of@1.0.0"), ""))
                        .text("main"))
                .contains("It lists 1 package, and none has been checked yet", "Turn on advisory data");
        assertThat(admin.get("/classifier/deps").text()).contains("unheard-of");
        assertThat(drop("fileName=crash.sarif", Sarif.of().failed().bytes()).text("main"))
                .contains("before you count this as a clean scan", "failed");
        assertThat(drop("fileName=leaks.json&format=gitleaks", "[]".getBytes(UTF_8))
                        .text("#outcome"))
                .isEqualTo("It has no findings");
    }

    @Test
    void anUnreadableFileIsRejectedAndStoresNothing() {
        drop("fileName=notes.txt", "hello".getBytes(UTF_8)).refused(400, "format is not recognised");

        assertThat(admin.all("/admin/repositories", "repositories")).isEmpty();
    }

    @Test
    void theCiTokenImportsAndReadsNoFindingsAndIsInNoFileToCommit() {
        Shown created = browser.submit(browser.open("/app/start"), "/app/start/token");
        String token = created.text(".shown-once pre");

        admin.withToken(token).imports("repository=acme/shop", REPORT);
        admin.withToken(token).get("/findings").refused(403);
        assertThat(created.html().select("details pre").eachText())
                .hasSize(3)
                .filteredOn(recipe -> recipe.contains(token))
                .singleElement()
                .asString()
                .startsWith("export MERLON_URL='http://" + admin.host());
        assertThat(browser.open("/app/start").response().text()).doesNotContain(token);
        assertThat(admin.all("/admin/audit?action=create-service-account", "entries"))
                .hasSize(1);
    }

    private Shown drop(String query, byte[] report) {
        return browser.postAsScript(
                "/app/start/reports?" + query, new String(report, UTF_8), "application/octet-stream");
    }
}
