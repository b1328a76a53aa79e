package dev.merlon.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.google.common.collect.Sets;
import dev.merlon.domain.Kind;
import dev.merlon.events.EventId;
import dev.merlon.integrations.trackers.TrackerStandIn;
import dev.merlon.testing.Client;
import dev.merlon.testing.Hit;
import dev.merlon.testing.HttpBrowser;
import dev.merlon.testing.HttpBrowser.Shown;
import dev.merlon.testing.Rows;
import dev.merlon.testing.SampleReports;
import dev.merlon.testing.SampleReports.Flaw;
import dev.merlon.testing.Sarif;
import dev.merlon.testing.Server;
import dev.merlon.testing.StandIn;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** A load takes seconds, so each test checks several things about one. */
class SampleDataTest {
    private static final String SHOP = "repository=acme/shop&branch=main";
    private static final String SAMPLE_ACCOUNT = "sample-000000000000";
    private static final String INVESTIGATIONS = "/manager/threat-investigations";

    private final Client admin = Server.newTenant();
    private final HttpBrowser browser = HttpBrowser.as(admin, "admin");

    @Test
    void itFillsAnEmptyTenantAndLeavesOnlyWhatWasAddedBesideIt() {
        List<String> empty = rows();
        SampleData.load(browser);

        JsonNode metrics = admin.get("/admin/metrics").ok();
        assertThat(admin.get("/findings/facets?by=kind&status=open,resolved")
                        .ok()
                        .at("/facets/kind"))
                .hasSize(Kind.values().length);
        assertThat(metrics.at("/overdue/total").asInt()).isPositive();
        assertThat(metrics.at("/acceptedRisks/expiringWithin30Days").asInt()).isOne();
        assertThat(admin.get("/admin/sla").text()).doesNotContain("maxDaysToFix");
        assertThat(Client.texts(admin.all("/exceptions", "exceptions"), "status"))
                .containsExactlyInAnyOrder("approved", "pending");
        assertThat(admin.all("/imports/streams?staleDays=14", "streams"))
                .isNotEmpty()
                .isEqualTo(admin.all("/imports/streams?repository=sample/reports", "streams"));
        assertThat(admin.all("/imports?repository=sample/storefront", "imports"))
                .filteredOn(receipt -> receipt.has("pullRequest"))
                .singleElement()
                .matches(receipt -> receipt.at("/gate/blocking").asInt() == 1);
        assertThat(admin.get(INVESTIGATIONS).text()).contains("sample/reports");
        String injection = admin.get("/findings?path=src/orders/store.js").okString("/findings/0/id");
        assertThat(admin.get("/findings/" + injection).text()).contains("dataFlow", "req.query.sort", "SORT_COLUMNS");
        List<JsonNode> history = admin.all("/findings/" + injection + "/history", "entries");
        assertThat(history)
                .extracting(entry -> entry.at("/actor/name").asString())
                .containsExactly(
                        "Sample CI job", "Sample security engineer", "Sample security engineer", "Sample developer");
        assertThat(Instant.parse(history.get(0).get("time").asString()))
                .isBefore(Instant.now().minus(Duration.ofDays(16)));
        assertThat(browser.open("/app/missing").text(".sample-banner")).contains("Sample data", "Remove");
        admin.upload("repository=sample/payments", Sarif.of().bytes()).refused(400, "is sample data");

        Shown cloud = browser.open("/app/cloud");
        assertThat(cloud.text("tbody")).contains("sample-production", "checks failed");
        Shown account = browser.open(cloud.html().select("tbody a").attr("href"));
        assertThat(account.html().select("tbody tr")).hasSize(5);
        assertThat(account.text("main")).doesNotContain("Delete", "Upload an inventory");
        browser.postAsScript("/app/cloud/account/delete", "accountId=" + SAMPLE_ACCOUNT, HttpBrowser.FORM)
                .refused(409, "is sample data");

        // The sample's team is kept, because it now owns real code.
        admin.post("/admin/repositories", Map.of("name", "acme/shop", "teamIds", List.of("sample-data")))
                .ok();
        admin.imports(SHOP, Sarif.of(Hit.of("sqli", "app.py", 3, "run(query)")));
        JsonNode real = admin.get("/findings?repository=acme/shop").ok();
        List<String> ids = Server.shared().sql("""
                select id from finding where tenant_id = '%1$s' and id <> '%2$s'
                union all select id from repository where tenant_id = '%1$s' and is_sample
                union all select id from scan_stream where tenant_id = '%1$s' and tool <> '%3$s'""".formatted(
                        admin.tenantId(),
                        real.at("/findings/0/id").asString(),
                        real.at("/findings/0/tool").asString()));
        act(Map.of("action", "comment", "filter", Map.of("kind", List.of("code")), "text", "Seen"));
        admin.post("/context/applications/rebuild", Map.of()).ok();
        SampleData.remove(browser);

        assertThat(admin.all("/findings?status=open,resolved&branchScope=all", "findings"))
                .extracting(finding -> finding.at("/teams/0/name").asString())
                .containsExactly("Sample Data");
        assertThat(admin.get("/findings/" + real.at("/findings/0/id").asString() + "/history")
                        .text())
                .contains("Seen");
        assertThat(rows())
                .containsAll(empty)
                .noneMatch(row -> ids.stream().anyMatch(row::contains))
                .noneMatch(row ->
                        row.replaceAll("is_sample|Sample Data|sample-data", "").matches("(?is).*sample.*"));
        assertThat(browser.open("/app/overview").text(".stat-value")).isEqualTo("1 1 0");
        assertThat(browser.open("/app/overview").text(".sample-banner")).isEmpty();
    }

    @Test
    void itChangesNothingRealTellsNobodyAndIsRemovedRowForRow() {
        try (StandIn receiver = StandIn.start(request -> StandIn.text(200, "ok"));
                TrackerStandIn tracker = new TrackerStandIn()) {
            admin.post("/admin/sla", Map.of("severity", "HIGH", "maxDaysToFix", 10))
                    .ok();
            admin.imports(SHOP, Sarif.of(Hit.of("sqli", "app.py", 3, "run(query)")));
            admin.upload(SHOP, SampleReports.trivy(Flaw.of("left-pad", "1.0.0", "CVE-2099-0001", "HIGH")))
                    .ok();
            admin.post("/manager/campaigns", Map.of("title", "Everything")).ok();
            admin.post(
                            INVESTIGATIONS,
                            Map.of("title", "Threat", "affectedPackages", List.of(Map.of("name", "pkg:npm/other"))))
                    .ok();
            tracker.connect(admin);
            // A real account may have any id, even that of the sample's.
            browser.postAsScript(
                            "/app/cloud/inventory?provider=K8S&accountName=Real&accountId=" + SAMPLE_ACCOUNT,
                            "apiVersion: v1\nkind: Namespace\nmetadata:\n  name: shop\n",
                            "application/octet-stream")
                    .isSignedIn();
            admin.post("/admin/teams", Map.of("name", "Idle")).ok();
            String ofTeam = admin.post(
                            "/admin/webhooks",
                            Map.of("url", receiver.url("/team").toString(), "teamIds", List.of("idle")))
                    .okString("/webhook/id");
            admin.post("/admin/webhooks", Map.of("url", receiver.url("/hook").toString()))
                    .ok();
            String channel = admin.post(
                            "/admin/notice_channels",
                            Map.of(
                                    "name",
                                    "Alerts",
                                    "type",
                                    "slack",
                                    "url",
                                    receiver.url("/chat").toString()))
                    .okString("/channel/id");
            for (String type : List.of(
                    "new-finding",
                    "overdue",
                    "due-soon",
                    "exception-requested",
                    "exception-decided",
                    "exception-expiring",
                    "scan-stopped")) {
                admin.post("/admin/notice_rules", Map.of("name", type, "type", type, "channelIds", List.of(channel)))
                        .ok();
            }
            String lastEvent = admin.get("/events?sort=desc&limit=1").okString("/events/0/id");
            runJobs();
            // This checkpoint may lag. Without it, the next read stores the latest position, as it does after a
            // removal.
            Server.shared().sql("delete from manager_position where tenant_id = '" + admin.tenantId() + "'");
            List<String> answers = realAnswers();
            List<String> before = rows();

            SampleData.load(browser);
            Map<String, Object> payments = Map.of("repository", List.of("sample/payments"));
            act(Map.of("action", "ticket", "filter", payments));
            act(Map.of(
                    "action",
                    "extend",
                    "filter",
                    payments,
                    "dueAt",
                    Instant.now().plus(Duration.ofDays(300)).toString(),
                    "extensionReason",
                    "Busy"));
            act(Map.of("action", "override", "filter", payments, "severityOverride", "LOW"));
            act(Map.of(
                    "action",
                    "allowlist",
                    "filter",
                    payments,
                    "allowlistType",
                    "UserAssumeRisk",
                    "allowlistReason",
                    "Fine"));
            admin.post(
                            "/exceptions/"
                                    + admin.get("/exceptions?status=pending").okString("/exceptions/0/id") + "/approve",
                            Map.of())
                    .ok();
            runJobs();

            assertThat(admin.get("/events?fromTime=" + lastEvent).ok().get("events"))
                    .isEmpty();
            assertThat(realAnswers()).containsAll(answers);
            assertThat(browser.open("/app/cloud").text("tbody"))
                    .contains("Real")
                    .doesNotContain("sample-production");
            assertThat(tracker.issues()).isEmpty();
            assertThat(receiver.received()).isEmpty();

            // This webhook starts at the position of one of the sample's events.
            String late = admin.post(
                            "/admin/webhooks",
                            Map.of("url", receiver.url("/late").toString()))
                    .okString("/webhook/id");
            SampleData.remove(browser);
            runJobs();

            assertThat(realAnswers()).isEqualTo(answers);
            assertThat(Sets.symmetricDifference(Set.copyOf(rows()), Set.copyOf(before)))
                    .filteredOn(row -> !row.contains(ofTeam))
                    .singleElement()
                    .asString()
                    .contains(late);
            // A team's webhook notes how far it has skipped, which must be a position that the log still has.
            assertThat(Server.shared().sql("select skipped_until from webhook where id = '" + ofTeam + "'"))
                    .containsExactly(
                            Long.toString(EventId.parse(lastEvent).orElseThrow().position()));
            assertThat(Client.texts(admin.all("/admin/audit", "entries"), "action"))
                    .contains("load-sample-data", "remove-sample-data")
                    .doesNotContain("request-exception");
            admin.imports(SHOP + "&category=more", Sarif.of(Hit.of("xss", "page.py", 3, "write(name)")));
            assertThat(admin.get("/events?fromTime=" + lastEvent).text()).contains("page.py");
            await().until(() -> receiver.received().stream()
                            .map(StandIn.Received::path)
                            .distinct()
                            .count()
                    == 3);
        } finally {
            Server.shared()
                    .sql(
                            "delete from notice_rule where tenant_id = '%1$s'; delete from webhook where tenant_id = '%1$s'"
                                    .formatted(admin.tenantId()));
        }
    }

    @Test
    void removingItWhileItLoadsStopsTheLoad() {
        List<String> before = rows();

        Shown loading = browser.submit(browser.open("/app/start"), "/app/start/sample");
        assertThat(loading.html().select("progress")).isNotEmpty();
        await().pollInterval(Duration.ofMillis(20))
                .until(() -> !admin.get("/imports").ok().get("imports").isEmpty());
        Shown home = browser.submit(loading, "/app/start/sample/remove");
        runJobs();

        assertThat(home.path()).isEqualTo("/app/start");
        assertThat(rows()).containsExactlyInAnyOrderElementsOf(before);
    }

    @Test
    void whatNamedItsRepositoriesStillWorksAndGainsNothing() {
        String shop = admin.imports(SHOP, Sarif.of(Hit.of("sqli", "app.py", 3, "run(query)")))
                .get("repositoryId")
                .asString();
        Shown loading = browser.submit(browser.open("/app/start"), "/app/start/sample");
        String payments = Server.shared()
                .sql("select id from repository where is_sample and name like '%payments' and tenant_id = '"
                        + admin.tenantId() + "'")
                .get(0);
        Client token =
                admin.withAccount(Map.of("name", "ci", "scopes", List.of("admin"), "repositoryIds", List.of(payments)));
        String applications = "/dast/pentest/applications";
        String application = applications + "/"
                + admin.post(
                                applications,
                                Map.of(
                                        "targets",
                                        List.of(Map.of("host", "shop.example")),
                                        "repositoryIds",
                                        List.of(shop, payments)))
                        .okString("/application/id");
        browser.submit(loading, "/app/start/sample/remove");
        admin.imports("repository=sample/payments&branch=main", Sarif.of(Hit.of("sqli", "app.py", 3, "run(query)")));

        for (String path : List.of(
                "/findings",
                "/findings/facets?by=repository",
                "/events",
                "/imports",
                "/imports/streams",
                "/admin/repositories",
                "/admin/metrics",
                applications)) {
            assertThat(token.get(path).ok().toString()).doesNotContain("shop", "payments", "app.py");
        }
        assertThat(token.upload(SHOP, Sarif.of().bytes()).status()).isIn(403, 404);
        assertThat(token.upload("repository=sample/payments", Sarif.of().bytes())
                        .status())
                .isIn(403, 404);
        assertThat(browser.open("/app/settings/tokens").text("tbody")).contains("Only in a removed repository");
        JsonNode linked = admin.get(application).ok().at("/application/repositoryIds");
        assertThat(linked).extracting(JsonNode::asString).containsExactly(shop);
        admin.put(application, Map.of("repositoryIds", linked)).ok();
    }

    @Test
    void itIsNotLoadedOverARealRepositoryOfTheSameName() {
        admin.imports("repository=sample/payments", Sarif.of(Hit.of("sqli", "app.py", 3, "run(query)")));
        List<String> before = rows();

        browser.submit(browser.open("/app/start"), "/app/start/sample").refused(409, "sample/payments");

        assertThat(rows()).isEqualTo(before);
    }

    @Test
    void onlyAnAdminLoadsOrRemovesIt() {
        HttpBrowser security = HttpBrowser.as(admin, "security");

        security.postAsScript("/app/start/sample", "", HttpBrowser.FORM).refused(403, "admin");
        security.postAsScript("/app/start/sample/remove", "", HttpBrowser.FORM).refused(403, "admin");
    }

    private void act(Map<String, Object> action) {
        assertThat(admin.post("/findings/actions", action).okInt("/changed")).isPositive();
    }

    private List<String> realAnswers() {
        return Stream.of(
                        admin.all("/findings?repository=acme/shop", "findings"),
                        admin.all("/manager/campaigns", "campaigns"),
                        admin.all(INVESTIGATIONS, "threatInvestigations"))
                .flatMap(List::stream)
                .map(JsonNode::toString)
                .toList();
    }

    /** Runs the tenant's waiting jobs now, apart from those that are a day or more away. */
    private void runJobs() {
        Server server = Server.shared();
        String ofTenant = "starts_with(task_instance, '" + admin.tenantId() + "')";
        server.sql(
                "update scheduled_tasks set execution_time = now() where not picked and execution_time < now() + interval '1 day' and "
                        + ofTenant);
        await().atMost(Duration.ofSeconds(60)).until(() -> {
            server.bean(Scheduler.class).triggerCheckForDueExecutions();
            return server.sql("select task_name from scheduled_tasks where execution_time <= now() and " + ofTenant)
                    .isEmpty();
        });
    }

    /** All rows but the audit log, and the session, whose end moves as it is used. */
    private List<String> rows() {
        return Rows.of(admin.tenantId()).stream()
                .filter(row -> !row.startsWith("audit_entry ") && !row.startsWith("browser_session "))
                .toList();
    }
}
