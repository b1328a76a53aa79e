package dev.merlon.peers;

import static dev.merlon.peers.PeerClient.bodyOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Client;
import dev.merlon.testing.Hit;
import dev.merlon.testing.SampleReports;
import dev.merlon.testing.SampleReports.Flaw;
import dev.merlon.testing.Sarif;
import dev.merlon.testing.Server;
import dev.merlon.testing.TestResponse;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class DefectDojoTest {
    private static final String IMPORT = "/api/v2/import-scan/";
    private static final String REIMPORT = "/api/v2/reimport-scan/";
    private static final Hit HIGH = Hit.of("sqli", "a.py", 1, "run(a)").scored("8");
    private static final Hit LOW = Hit.of("weak", "b.py", 1, "hash(b)").scored("2");

    private final Client admin = Server.newTenant();
    private final PeerClient peer = new PeerClient(admin);

    @Test
    void aReimportClosesByDefaultAndAnImportDoesNot() {
        upload(IMPORT, sarif(HIGH, LOW));
        upload(IMPORT, sarif(HIGH));
        upload(REIMPORT, sarif(HIGH), "close_old_findings=False");
        assertThat(open()).hasSize(2);
        upload(REIMPORT, sarif(HIGH));
        assertThat(open()).containsExactly("sqli");
        upload(IMPORT, sarif(), "close_old_findings=true");
        assertThat(open()).isEmpty();
    }

    @Test
    void theAnswerCountsTheTestsFindings() {
        upload(REIMPORT, sarif(Hit.of("other", "c.py", 1, "c")), "test_title=other");
        assertThat(upload(REIMPORT, sarif(HIGH, LOW))
                        .at("/statistics/delta/created/total/active")
                        .asInt())
                .isEqualTo(2);
        admin.allowlist(admin.ids("ruleId=weak").get(0), "UserFalsePositive");

        JsonNode closed = upload(REIMPORT, sarif(LOW)).get("statistics");
        assertThat(Stream.of(
                                "/before/high/active",
                                "/after/high/active",
                                "/after/high/is_mitigated",
                                "/delta/closed/high/total",
                                "/after/low/false_p",
                                "/delta/untouched/total/total",
                                "/after/total/total")
                        .map(pointer -> closed.requiredAt(pointer).asInt()))
                .containsExactly(1, 0, 1, 1, 1, 1, 2);
        assertThat(upload(REIMPORT, sarif(HIGH, LOW))
                        .at("/statistics/delta/reactivated/high/active")
                        .asInt())
                .isEqualTo(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"engagement_name=nightly", "test_title=web", "service=api", "branch_tag=feature"})
    void otherNamesKeepTheirScansApart(String other) {
        upload(REIMPORT, sarif(HIGH));
        upload(REIMPORT, sarif(), other);

        assertThat(open()).containsExactly("sqli");
    }

    @Test
    void theIdsOfAnAnswerNameTheSameTest() {
        admin.imports("repository=shop&branch=main", Sarif.of());
        JsonNode first = upload(IMPORT, sarif(HIGH, LOW), "test_title=web", "branch_tag=release", "commit_hash=c1");
        String test = "test=" + first.get("test");
        String engagement = "engagement=" + first.get("engagement_id");

        JsonNode second = bodyOf(201, peer.form(REIMPORT, "file", sarif(HIGH), "scan_type=SARIF", test));
        assertThat(second.get("test_id")).isEqualTo(first.get("test"));
        assertThat(open()).containsExactly("sqli");
        bodyOf(
                201,
                peer.form(
                        REIMPORT,
                        "file",
                        sarif(),
                        "scan_type=SARIF",
                        engagement,
                        "test_title=web",
                        "branch_tag=release"));
        assertThat(open()).isEmpty();
        peer.form(REIMPORT, "file", sarif(), "scan_type=Trivy Scan", test).refused(400, "scan_type");
        peer.form(REIMPORT, "file", sarif(), "scan_type=SARIF", test, "product_name=bank")
                .refused(400, "does not belong");
    }

    @Test
    void theOldServersIdsWorkOnlyOnceTheyAreRegistered() {
        upload(IMPORT, sarif(HIGH, LOW));
        peer.form(IMPORT, "file", sarif(), "scan_type=SARIF", "engagement=1").refused(400, "migrated");
        admin.post("/imports/aliases", """
                {"engagements": [{"id": 1, "productName": "shop", "name": "ci"}],
                 "tests": [{"id": 1, "productName": "shop", "engagementName": "ci", "scanType": "SARIF"}]}""").ok();

        bodyOf(201, peer.form(REIMPORT, "file", sarif(HIGH), "scan_type=SARIF", "engagement=1"));
        assertThat(open()).containsExactly("sqli");
        bodyOf(201, peer.form(REIMPORT, "file", sarif(), "scan_type=SARIF", "test=1"));
        assertThat(open()).isEmpty();
    }

    @Test
    void aMinimumSeverityNeitherCreatesNorClosesWhatIsBelowIt() {
        upload(REIMPORT, sarif(HIGH, LOW), "minimum_severity=High");
        assertThat(open()).containsExactly("sqli");
        upload(REIMPORT, sarif(HIGH, LOW), "minimum_severity=Info");
        upload(REIMPORT, sarif(LOW), "minimum_severity=medium");
        assertThat(open()).containsExactly("weak");
    }

    @Test
    void aMinimumSeverityAppliesToEachAdvisory() {
        Flaw serious = Flaw.of("cart", "1.0", "CVE-2099-1", "HIGH");
        Flaw minor = Flaw.of("cart", "1.0", "CVE-2099-2", "LOW");
        Flaw other = Flaw.of("pay", "1.0", "CVE-2099-3", "LOW");
        upload(REIMPORT, SampleReports.trivy(other));
        upload(REIMPORT, SampleReports.trivy(serious, minor, other), "minimum_severity=High");
        assertThat(open()).containsExactlyInAnyOrder("cart", "pay");
        assertThat(admin.all("/findings?cve=CVE-2099-2", "findings")).isEmpty();

        upload(REIMPORT, SampleReports.trivy(minor, other), "minimum_severity=High");
        assertThat(open()).containsExactly("pay");
    }

    @Test
    void theProductScopeClosesAcrossEngagements() {
        String closes = "close_old_findings=true";
        String wide = "close_old_findings_product_scope=true";
        upload(IMPORT, sarif(HIGH, LOW), closes, wide, "engagement_name=build-1");
        upload(IMPORT, sarif(HIGH), closes, wide, "engagement_name=build-2");
        assertThat(open()).containsExactly("sqli");

        upload(IMPORT, sarif(LOW));
        send(IMPORT, sarif(), closes, wide, "engagement_name=build-3").refused(400, "uploaded without it");
    }

    @Test
    void aScanDateIsTheFirstSeenDateAndTodaysIsNeverLate() {
        upload(REIMPORT, sarif(HIGH), "scan_date=2024-03-05");
        assertThat(admin.findings("").get(0).get("createdAt").asString()).startsWith("2024-03-05");
        upload(REIMPORT, sarif(HIGH));
        upload(REIMPORT, sarif(), "scan_date=" + LocalDate.now(ZoneOffset.UTC));
        assertThat(open()).isEmpty();
    }

    @Test
    void theScanTypeNamesTheFormatOfAnEmptyReport() {
        JsonNode answer = upload(REIMPORT, "[]\n".getBytes(UTF_8), "scan_type=Gitleaks Scan");

        assertThat(answer.at("/import/format").asString()).isEqualTo("gitleaks");
    }

    @Test
    void aGenericFileIsReadWithColumnsOfItsOwnAndAnEmptyOneClosesItsFindings() {
        String scanType = "scan_type=Generic Findings Import";
        upload(REIMPORT, "Title,Severity,Host,Port,Plugin\nWeak key,High,a,1,b\n".getBytes(UTF_8), scanType);
        assertThat(open()).containsExactly("Weak key");

        upload(REIMPORT, "{\"findings\": []}".getBytes(UTF_8), scanType);
        assertThat(open()).isEmpty();
    }

    @Test
    void labelsAndBlankFieldsAreAccepted() {
        upload(
                IMPORT,
                sarif(HIGH),
                "product_type_name=Web",
                "tags=a",
                "tags=b",
                "lead=3",
                "environment=Test",
                "version=1",
                "build_id=7",
                "active=True",
                "verified=false",
                "push_to_jira=false",
                "endpoint_to_add=",
                "engagement=",
                "group_by=file_path",
                "deduplication_on_engagement=true",
                "test_title=" + "long ".repeat(50));

        assertThat(open()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "active=false",
                "push_to_jira=true",
                "do_not_reactivate=1",
                "endpoint_to_add=4",
                "api_scan_configuration=2",
                "minimum_severity=Grave",
                "scan_date=05/03/2024",
                "scan_date=2999-01-01",
                "close_old_findings=maybe",
                "engagement=ci",
                "engagement_name=",
                "scan_type=",
                "branch=main",
                "auto_create_context=false"
            })
    void whatCannotBeHonouredIsRejectedByName(String field) {
        send(REIMPORT, sarif(HIGH), field).refused(400, StringUtils.substringBefore(field, '='));

        assertThat(admin.all("/admin/repositories", "repositories")).isEmpty();
    }

    @Test
    void aBlankBranchClosesNothingInATestThatHadOne() {
        JsonNode first = upload(REIMPORT, sarif(HIGH), "branch_tag=main");

        send(REIMPORT, sarif(), "branch_tag=").refused(400, "branch_tag", "blank");
        upload(IMPORT, sarif(), "branch_tag=");
        send(REIMPORT, sarif(), "branch_tag= ", "test=" + first.get("test")).refused(400, "branch_tag", "blank");
        upload(REIMPORT, sarif(LOW), "branch_tag=", "test_title=never named");
        upload(REIMPORT, sarif(), "branch_tag=", "test_title=never named");

        assertThat(open()).containsExactly("sqli");
    }

    private JsonNode upload(String route, byte[] report, String... fields) {
        return bodyOf(201, send(route, report, fields));
    }

    /** Adds the usual fields, unless they are given. */
    private TestResponse send(String route, byte[] report, String... fields) {
        Stream<String> usual = Stream.of(
                        "scan_type=SARIF", "product_name=shop", "engagement_name=ci", "auto_create_context=true")
                .filter(field ->
                        Stream.of(fields).noneMatch(given -> given.startsWith(field.replaceFirst("=.*", "="))));
        return peer.form(
                route, "file", report, Stream.concat(usual, Stream.of(fields)).toArray(String[]::new));
    }

    private List<String> open() {
        return Client.texts(admin.all("/findings?branchScope=all", "findings"), "ruleId");
    }

    private static byte[] sarif(Hit... hits) {
        return Sarif.of(hits).bytes();
    }
}
