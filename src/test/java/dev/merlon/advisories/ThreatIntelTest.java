package dev.merlon.advisories;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.api.findings.Mirror;
import dev.merlon.catalog.NetworkExposure;
import dev.merlon.domain.TenantId;
import dev.merlon.infra.outbound.GuardedHttpClient;
import dev.merlon.tenancy.SubjectLocks;
import dev.merlon.tenancy.TenantContext;
import dev.merlon.testing.Client;
import dev.merlon.testing.Hit;
import dev.merlon.testing.SampleReports;
import dev.merlon.testing.SampleReports.Flaw;
import dev.merlon.testing.Sarif;
import dev.merlon.testing.ServedKind;
import dev.merlon.testing.Server;
import dev.merlon.testing.StandIn;
import dev.merlon.testing.TestResponse;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** All tenants share the EPSS and KEV data, so CVE ids of the year 2099 are reserved for this class. */
class ThreatIntelTest {
    private static final Server SERVER = Server.shared();
    private static final String HEAD =
            "#model_version:v2099.01.01,score_date:2099-03-04T00:00:00+0000\ncve,epss,percentile\n";

    private final Client operator = SERVER.operator();
    private final Client admin = Server.newTenant();

    @Test
    void aReportsOwnKevAndEpssCountUntilTheOperatorsAreLoaded() {
        put("kev", kev()).ok();
        put("epss", HEAD).ok();
        String report = new String(SampleReports.grype(Flaw.of("pad", "1.0.0", "CVE-2099-7001", "Medium")), UTF_8)
                .replace("\"fix\":", """
                        "knownExploited": [{"cve": "CVE-2099-7001"}], "epss": [{"cve": "CVE-2099-7001", "epss": 0.6}], "fix":""");
        admin.upload("repository=acme/shop", report.getBytes(UTF_8)).ok();
        assertThat(detail(admin, ServedKind.DEPENDENCY).get("priorityScore").asInt())
                .isEqualTo(94);

        put("kev", kev("CVE-2099-7002")).ok();
        assertThat(detail(admin, ServedKind.DEPENDENCY).get("priorityScore").asInt())
                .isEqualTo(60);

        put("epss", HEAD + "CVE-2099-7001,0.001,0.1\n").ok();
        assertThat(detail(admin, ServedKind.DEPENDENCY).get("priorityScore").asInt())
                .isEqualTo(40);
    }

    @Test
    void theOwningTeamFindsTheExploitedDependencyFirst() {
        Mirror mirror = new Mirror(admin);
        String repository = "/admin/repositories/"
                + admin.upload(
                                "repository=acme/shop",
                                SampleReports.trivy(
                                        Flaw.of("left-pad", "1.0.0", "CVE-2099-1001", "Medium"),
                                        Flaw.of("right-pad", "1.0.0", "CVE-2099-1002", "Critical")))
                        .ok()
                        .at("/import/repositoryId")
                        .asString();
        admin.imports(
                "repository=acme/shop",
                Sarif.of(
                        Hit.of("a", "api/a.py", 1, "a"),
                        Hit.of("b", "docs/b.py", 1, "b").scored("9.9")));
        admin.upload(
                        "repository=acme/shop",
                        SampleReports.trivyImage("acme/shop:1", Flaw.of("libpad", "1.0.0", "CVE-2099-1003", "Low")))
                .ok();
        mirror.assertEqualsTheLists("the imports");

        String team = admin.post("/admin/teams", Map.of("name", "payments"))
                .ok()
                .at("/team/id")
                .asString();
        admin.sendJson(
                        "PUT",
                        repository + "/codeowners",
                        "/api/ @acme/payments\npackage-lock.json @acme/payments\n/docs/ @acme/writers")
                .ok();
        mirror.assertEqualsTheLists("CODEOWNERS");
        assertThat(Client.texts(ownedBy(team), "priorityScore")).containsExactly("80", "60", "40");

        admin.patch(repository, Map.of("networkExposure", NetworkExposure.INTERNET_FACING.toString()))
                .ok();
        mirror.assertEqualsTheLists("the exposure");
        assertThat(ownedBy(team).get(0).get("package").asString()).isEqualTo("right-pad");

        int events = mirror.eventIds.size();
        assertThat(put("kev", kev("CVE-2099-1001", "CVE-2099-1002"))
                        .ok()
                        .get("rescored")
                        .asBoolean())
                .isTrue();
        mirror.assertEqualsTheLists("KEV with both");
        assertThat(mirror.eventIds).as("only one label moved").hasSize(events + 1);

        put("kev", kev("CVE-2099-1001")).ok();
        mirror.assertEqualsTheLists("KEV");
        JsonNode first = ownedBy(team).get(0);
        assertThat(Stream.of("package", "priorityLabel", "priorityScore", "fileOwners/0/name")
                        .map(field -> first.at("/" + field).asString()))
                .containsExactly("left-pad", "URGENT", "95", "@acme/payments");
        assertThat(first.get("priorityLabelReason").asString())
                .contains("CVE-2099-1001 is known to be exploited", "internet-facing");

        admin.patch(ServedKind.DEPENDENCY.path + "/" + first.get("id").asString(), Map.of("priorityOverride", "LOW"))
                .ok();
        put("epss", HEAD + "CVE-2099-1001,0.9,0.99\n").ok();
        mirror.assertEqualsTheLists("an override");
        assertThat(Client.texts(ownedBy(team), "priorityLabel")).containsExactly("URGENT", "IMPORTANT", "LOW");
    }

    @Test
    void epssAsPublishedRescoresEveryTenantAndShowsInDetails() throws IOException {
        Flaw flaw = Flaw.of("left-pad", "1.0.0", "CVE-2099-2001", "High");
        admin.upload(
                        "repository=a/b",
                        new String(SampleReports.grype(flaw), UTF_8)
                                .replace(
                                        "\"fix\":",
                                        "\"epss\": [{\"cve\": \"CVE-2099-2001\", \"epss\": 0.002, \"percentile\": 0.1}], \"fix\":")
                                .getBytes(UTF_8))
                .ok();
        Client other = Server.newTenant();
        other.upload("", SampleReports.trivyImage("acme/shop:1", flaw)).ok();
        assertThat(detail(admin, ServedKind.DEPENDENCY)
                        .at("/vulnerabilities/0/cves/0/epss")
                        .asDouble())
                .isEqualTo(0.002);

        JsonNode status = operator.send(
                        "PUT",
                        "/operator/intel/epss",
                        gzip(HEAD + "CVE-2099-2001,0.61234,0.97\r\nCVE-2099-2002,4.3e-05,0.00001\n"))
                .ok()
                .get("epss");
        assertThat(Stream.of("entries", "edition", "publishedAt")
                        .map(field -> status.get(field).asString()))
                .containsExactly("2", "v2099.01.01", "2099-03-04T00:00:00.000Z");
        assertThat(operator.get("/operator/intel").ok().get("epss")).isEqualTo(status);
        for (JsonNode finding : List.of(detail(admin, ServedKind.DEPENDENCY), detail(other, ServedKind.CONTAINER))) {
            assertThat(finding.get("priorityScore").asInt()).isEqualTo(80);
            assertThat(finding.findValues("epss")).isNotEmpty().allMatch(epss -> epss.asDouble() == 0.61234);
        }
        put("kev", kev("CVE-2099-2001")).ok();
        assertThat(detail(other, ServedKind.CONTAINER).findValues("cisaKev"))
                .isNotEmpty()
                .allMatch(JsonNode::asBoolean);

        put("kev", kev("CVE-2099-2002")).ok();
        put("epss", HEAD + "CVE-2099-2002,0.5,0.5").ok();
        JsonNode after = detail(admin, ServedKind.DEPENDENCY);
        assertThat(after.get("priorityScore").asInt()).isEqualTo(60);
        assertThat(after.findValue("cisaKev").asBoolean()).isFalse();
    }

    @Test
    void aMalformedFileNamesItsLineAndChangesNothing() {
        put("epss", HEAD + "CVE-2099-3001,0.5,0.5\n").ok();
        put("kev", kev("CVE-2099-3001")).ok();
        JsonNode before = operator.get("/operator/intel").ok();
        for (String row : List.of(
                "CVE-2099-3003,1.5,0.5",
                "CVE-2099-3003,NaN,0.5",
                "CVE-2099-3003,0.5",
                "GHSA-1,0.5,0.5",
                "CVE-2099-3003,0.5,\"0.5",
                "CVE-2099-3002,0.1,0.1",
                "\0".repeat(2000))) {
            put("epss", HEAD + "CVE-2099-3002,0.5,0.5\n" + row + "\nCVE-2099-3004,0.5,0.5\n")
                    .refused(400, "line 4");
        }
        put("epss", "").refused(400, "line 1", "header");
        put("epss", kev("CVE-2099-3002")).refused(400, "line 1", "header");
        put("kev", kev("CVE-2099-3002", "nonsense")).refused(400, "line 3", "nonsense");
        put("kev", kev("CVE-2099-3002").replace("2099-01-02", "2099-02-30")).refused(400, "line 2", "dateAdded");
        put("kev", kev("CVE-2099-3002").replace("cveID", "id")).refused(400, "line 2", "no cveID");
        put("kev", kev("CVE-2099-3002").replace("]}", "")).refused(400, "line");
        put("kev", "{}").refused(400, "line 1", "vulnerabilities");
        put("kev", HEAD).refused(400, "line 1");
        assertThat(operator.get("/operator/intel").ok()).isEqualTo(before);
        assertThat(SERVER.sql("select cve from epss union all select cve from kev"))
                .containsExactly("CVE-2099-3001", "CVE-2099-3001");
    }

    @Test
    void aJobRescoresWhatWasBusyDuringTheLoad() {
        UUID repository = UUID.fromString(admin.upload(
                        "repository=a/b", SampleReports.trivy(Flaw.of("left-pad", "1.0.0", "CVE-2099-4001", "Low")))
                .ok()
                .at("/import/repositoryId")
                .asString());
        TenantId tenant = new TenantId(UUID.fromString(
                detail(admin, ServedKind.DEPENDENCY).get("tenantId").asString()));
        String jobs = " from scheduled_tasks where task_name = '" + ThreatIntelService.JOB + "' and not picked";
        SERVER.sql("delete" + jobs);

        JsonNode loaded = TenantContext.call(
                tenant,
                () -> SERVER.bean(SubjectLocks.class)
                        .inLockedTransaction(
                                List.of(repository),
                                () -> put("kev", kev("CVE-2099-4001")).ok()));
        assertThat(loaded.get("rescored").asBoolean()).isFalse();
        assertThat(SERVER.sql("select execution_time > now() + interval '4 minutes'" + jobs))
                .containsExactlyInAnyOrder("f", "t");
        SERVER.runSoon(ThreatIntelService.JOB);
        org.awaitility.Awaitility.await()
                .atMost(Duration.ofSeconds(60))
                .until(() -> detail(admin, ServedKind.DEPENDENCY)
                                .get("priorityScore")
                                .asInt()
                        == 92);
    }

    @Test
    void theDownloadIsOptInDailyAndGuarded() throws IOException {
        assertThat(operator.get("/operator/intel").ok().get("downloadsDaily").asBoolean())
                .isFalse();
        byte[] scores = gzip(HEAD + "CVE-2099-5001,0.5,0.5\n");
        String makeStale = "update intel_source set loaded_at = now() - interval '1 day'";
        try (StandIn refused = StandIn.refused();
                StandIn publisher = StandIn.start(request -> switch (request.path()) {
                    case "/epss" -> StandIn.redirect(302, "/dated");
                    case "/dated" -> StandIn.bytes(200, "application/octet-stream", scores);
                    case "/cut" ->
                        StandIn.bytes(200, "application/octet-stream", Arrays.copyOf(scores, scores.length - 9));
                    case "/kev" -> StandIn.text(200, kev("CVE-2099-5001"));
                    default -> StandIn.text(503, "unavailable");
                })) {
            SERVER.sql(makeStale);

            download(publisher.url("/epss"), publisher.url("/kev"));
            download(publisher.url("/epss"), publisher.url("/kev"));
            assertThat(publisher.received()).hasSize(3);

            SERVER.sql(makeStale);
            download(publisher.url("/cut"), publisher.url("/unavailable"));
            assertThat(operator.get("/operator/intel").ok().findValuesAsString("downloadError"))
                    .hasSize(2)
                    .anyMatch(error -> error.contains("503"));
            download(publisher.url("/kev"), refused.url("/kev"));
            assertThat(refused.received()).isEmpty();
            assertThat(operator.get("/operator/intel")
                            .ok()
                            .at("/epss/downloadError")
                            .asString())
                    .contains("line 1");
            assertThat(SERVER.sql("select cve from epss union all select cve from kev"))
                    .containsExactly("CVE-2099-5001", "CVE-2099-5001");

            download(publisher.url("/epss"), publisher.url("/kev"));
            assertThat(operator.get("/operator/intel").ok().findValues("downloadError"))
                    .isEmpty();
        }
    }

    private static void download(URI epss, URI kev) {
        new IntelDownloadJob(
                        new IntelSettings(true, epss.toString(), kev.toString(), ""),
                        SERVER.bean(ThreatIntelService.class),
                        SERVER.bean(GuardedHttpClient.class),
                        SERVER.clock())
                .refreshStale();
    }

    private List<JsonNode> ownedBy(String team) {
        return admin.post(
                        "/admin/findings",
                        Map.of(
                                "query",
                                Map.of(
                                        "teamIDs",
                                        List.of(team),
                                        "type",
                                        List.of("Code", "Dependencies"),
                                        "isResolved",
                                        false)))
                .ok()
                .get("findings")
                .valueStream()
                .toList();
    }

    private TestResponse put(String source, String file) {
        return operator.send("PUT", "/operator/intel/" + source, file.getBytes(UTF_8));
    }

    private static JsonNode detail(Client tenant, ServedKind kind) {
        return tenant.get(kind.path + "/" + kind.ids(tenant, "").get(0)).ok().get("finding");
    }

    /** The first entry is on line 2. */
    private static String kev(String... cves) {
        return Stream.of(cves)
                .map(cve -> "{\"cveID\": \"" + cve
                        + "\", \"product\": \"Pad\", \"dateAdded\": \"2099-01-02\", \"cwes\": [\"CWE-79\"] }")
                .collect(Collectors.joining(
                        ",\n",
                        "{\"catalogVersion\": \"2099.01.02\", \"dateReleased\": \"2099-01-02T15:00:00.1234Z\", \"count\": "
                                + cves.length + ", \"vulnerabilities\": [\n",
                        "\n]}"));
    }

    private static byte[] gzip(String text) throws IOException {
        ByteArrayOutputStream bytes = new ByteArrayOutputStream();
        try (OutputStream out = new GZIPOutputStream(bytes)) {
            out.write(text.getBytes(UTF_8));
        }
        return bytes.toByteArray();
    }
}
