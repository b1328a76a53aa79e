package dev.merlon.console;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.merlon.testing.Client;
import dev.merlon.testing.HttpBrowser;
import dev.merlon.testing.HttpBrowser.Shown;
import dev.merlon.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;

class CloudPagesTest {
    private static final String FILE = "application/octet-stream";

    private final Client admin = Server.newTenant();

    @Test
    void anUploadedInventoryIsAuditedAndItsAccountCanBeDeleted() throws IOException {
        HttpBrowser user = HttpBrowser.as(admin, "admin");
        String inventory = Files.readString(Path.of("docs/inventories/kubernetes.yaml"));
        assertThat(user.postAsScript("/app/cloud/inventory?provider=K8S", inventory, FILE)
                        .invalidField())
                .isEqualTo("accountId");

        String audit = user.postAsScript("/app/cloud/inventory?provider=K8S&accountId=Staging", inventory, FILE)
                .isSignedIn()
                .path();
        await().until(() -> user.open(audit).text("main").contains("checks failed"));

        HttpBrowser auditor = HttpBrowser.as(admin, "auditor");
        assertThat(PageChecks.open(auditor, audit).text(".stat-value")).isEqualTo("4 0 3 1 0");
        for (String path : List.of("/app/cloud", "/app/cloud/audits", "/app/cloud/account?accountId=staging")) {
            Shown page = PageChecks.open(auditor, path);
            assertThat(page.text("main")).contains("staging", "checks failed");
            PageChecks.offersNoChange(page);
        }
        HttpBrowser developer = HttpBrowser.as(admin, "developer");
        assertThat(developer.open("/app/cloud").text("main")
                        + developer.open("/app/cloud/audits").text("main"))
                .doesNotContain("staging");
        developer.open(audit).refused(404, "can");
        developer.open("/app/cloud/account?accountId=staging").refused(404, "ccount");

        assertThat(user.submit(user.open("/app/cloud/account?accountId=staging"), "/app/cloud/account/delete")
                        .text("main"))
                .contains("No cloud accounts");
        assertThat(PageChecks.audited(admin, "delete-cloud-account")).containsExactly("staging");
    }
}
