package dev.merlon.console.settings;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.github.kagkarlsson.scheduler.Scheduler;
import dev.merlon.testing.Client;
import dev.merlon.testing.HttpBrowser.Shown;
import dev.merlon.testing.Osv;
import dev.merlon.testing.Server;
import dev.merlon.testing.StandIn;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class AdvisoryDataTest {
    private static final Osv ADVISORY = Osv.npm("GHSA-test-0001", "left-pad", "2.0.0");
    private static final String KEV = "{\"vulnerabilities\": [{\"cveID\": \"CVE-2095-0001\"}]}";

    /** Uses a database of its own, because the shared one has many tenants. */
    @Test
    void onlyTheAdminOfTheOnlyTenantChangesTheSharedData() {
        Server.shared().sql("create database single_tenant");
        try (StandIn source = StandIn.start(AdvisoryDataTest::publish);
                Server server = Server.secondNode(
                        "spring.datasource.url=" + Server.databaseUrl("single_tenant"),
                        "merlon.intel.download=",
                        "merlon.intel.osv-url=" + source.url("/osv"),
                        "merlon.intel.kev-url=" + source.url("/kev"))) {
            Client operator = server.operator();
            Client admin = operator.newTenant("customer");
            SettingsUser user = SettingsUser.of(admin, "admin");
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> server.bean(Scheduler.class).getScheduledExecutions().stream()
                                    .filter(run ->
                                            run.getTaskInstance().getTaskName().startsWith("download-")
                                                    && run.getLastSuccess() != null)
                                    .count()
                            == 2);
            assertThat(source.received()).isEmpty();

            user.form("advisories", "form[action$=on]").save();
            await().atMost(Duration.ofMinutes(1))
                    .untilAsserted(() -> assertThat(user.open("advisories").text("main"))
                            .contains("npm", "last up to date")
                            .doesNotContain("Downloading"));
            assertThat(operator.get("/operator/intel").okInt("/kev/entries")).isEqualTo(1);
            assertThat(admin.all("/admin/audit?action=switch-downloads", "entries"))
                    .hasSize(1);

            upload(user, "kev", KEV.getBytes(UTF_8)).refused(403, "only the operator");
            operator.patch("/operator/tenants/" + admin.tenantId(), Map.of("slug", "default"))
                    .ok();
            assertThat(upload(user, "osv", "no zip".getBytes(UTF_8)).invalidField())
                    .isEqualTo("file");
            assertThat(upload(user, "osv", Osv.zip(Osv.npm("GHSA-test-0002", "other", "1.0.0")))
                            .status())
                    .isEqualTo(204);
            assertThat(upload(user, "epss", "cve,epss,percentile\nCVE-2095-0001,0.5,0.9\n".getBytes(UTF_8))
                            .status())
                    .isEqualTo(204);
            JsonNode loaded = operator.get("/operator/intel").ok();
            assertThat(loaded.findValuesAsString("entries")).containsExactly("1", "1", "2");

            operator.newTenant("second");
            assertThat(user.open("advisories").text("main"))
                    .contains("only its operator")
                    .doesNotContain("Turn downloads", "Upload", StandIn.ALLOWED);
            user.press("advisories/downloads/off").refused(403, "only the operator");
            upload(user, "kev", "{\"vulnerabilities\": []}".getBytes(UTF_8)).refused(403, "only the operator");
            assertThat(operator.get("/operator/intel").ok()).isEqualTo(loaded);
            assertThat(operator.patch("/operator/intel", Map.of("downloadsDaily", false))
                            .okString("/downloadsDaily"))
                    .isEqualTo("false");
            user.press("advisories/downloads/on").refused(403, "only the operator");
        }
    }

    @Test
    void theServersSettingOverrulesTheSwitch() {
        Server.shared()
                .operator()
                .patch("/operator/intel", Map.of("downloadsDaily", true))
                .refused(409, "MERLON_INTEL_DOWNLOAD keeps downloads off");
    }

    private static StandIn.Response publish(StandIn.Received request) {
        return StandIn.text(
                200,
                switch (request.path()) {
                    case "/kev" -> KEV;
                    case "/osv/modified_id.csv" -> ADVISORY.modified() + ",npm/" + ADVISORY.id() + "\n";
                    default -> ADVISORY.json();
                });
    }

    private static Shown upload(SettingsUser user, String source, byte[] file) {
        return user.browser().upload(SettingsUser.ROOT + "advisories/" + source, file);
    }
}
