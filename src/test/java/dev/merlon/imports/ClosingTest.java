package dev.merlon.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Client;
import dev.merlon.testing.Counts;
import dev.merlon.testing.Hit;
import dev.merlon.testing.Sarif;
import dev.merlon.testing.Server;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Only a whole, current scan of the same stream closes a finding. */
class ClosingTest {
    private static final String MAIN = "repository=acme/shop&branch=main";
    private static final List<Hit> HITS = Hit.distinct(3);

    private final Client tenant = Server.newTenant();

    @BeforeEach
    void importThreeFindings() {
        tenant.imports(MAIN + "&commit=c1", Sarif.of(HITS));
    }

    @Test
    void removingOneResultClosesOnlyThatFindingAndFreezesItsCommit() {
        List<String> ids = tenant.ids("");

        JsonNode receipt = tenant.imports(MAIN + "&commit=c2", Sarif.of(HITS.get(0), HITS.get(2)));
        tenant.imports(MAIN + "&commit=c3", Sarif.of(HITS.get(0), HITS.get(2)));

        assertThat(Counts.of(receipt)).isEqualTo(new Counts(0, 2, 0, 1));
        assertThat(tenant.ids("isFixed=true&isResolved=true&isLatest=false")).containsExactly(ids.get(1));
        assertThat(Client.texts(tenant.findings(""), "commitHash")).containsExactly("c3", "c1", "c3");
        JsonNode fixed = tenant.finding(ids.get(1));
        assertThat(fixed.get("fixCommit").asString()).isEqualTo("c2");
        assertThat(fixed.get("fixedAt")).isEqualTo(receipt.get("scannedAt"));
    }

    @Test
    void aCleanReportClosesItsStreamsFindings() {
        assertThat(Counts.of(tenant.imports(MAIN, Sarif.of()))).isEqualTo(new Counts(0, 0, 0, 3));
    }

    @Test
    void aPartialScanClosesNothingButALaterWholeOneDoes() {
        tenant.imports(MAIN + "&partial=true&commit=c2", Sarif.of(HITS.get(0)));

        assertAllOpen();
        assertThat(Client.texts(tenant.findings(""), "isLatest")).containsExactly("true", "false", "false");
        assertThat(Client.texts(tenant.findings(""), "commitHash")).containsExactly("c2", "c1", "c1");
        assertThat(Counts.of(tenant.imports(MAIN, Sarif.of(HITS.get(1))))).isEqualTo(new Counts(0, 1, 0, 2));
    }

    @Test
    void aFailedScanClosesNothingButAddsWhatItFound() {
        JsonNode receipt =
                tenant.imports(MAIN, Sarif.of(Hit.of("new", "new.py", 1, "x()")).failed());

        assertThat(receipt.get("warnings").toString()).contains("Nothing was closed", "failed");
        assertThat(tenant.findings("status=open")).hasSize(4);
    }

    @Test
    void aScanWithAnUnusableResultClosesNothing() {
        ObjectNode report = Sarif.of(HITS.get(0)).json();
        report.withArray("/runs/0/results").add("not a result");

        JsonNode receipt =
                tenant.upload(MAIN, report.toString().getBytes(UTF_8)).ok().get("import");

        assertThat(receipt.at("/counts/results").asInt()).isEqualTo(2);
        assertThat(receipt.at("/counts/skipped").asInt()).isEqualTo(1);
        assertThat(receipt.get("warnings").toString()).contains("Skipped a result");
        assertAllOpen();
    }

    @Test
    void aFileThatTheToolGaveUpOnKeepsItsFindingsWhileOthersClose() {
        String report = """
                {"results": [%s], "errors": [%s], "paths": {"scanned": ["slow.py", "quick.py"]}}""";
        String result = """
                {"check_id": "eval", "path": "%s", "start": {"line": 1}, "extra": {"message": "m", "severity": "ERROR"}}""";
        tenant.upload(
                        MAIN,
                        report.formatted(result.formatted("slow.py") + "," + result.formatted("quick.py"), "")
                                .getBytes(UTF_8))
                .ok();

        tenant.upload(
                        MAIN,
                        report.formatted("", "{\"level\": \"warn\", \"type\": \"Timeout\", \"path\": \"slow.py\"}")
                                .getBytes(UTF_8))
                .ok();

        assertThat(Client.texts(tenant.findings("isFixed=true"), "filePath")).containsExactly("quick.py");
    }

    @Test
    void aLateScanSucceedsWarnsAndChangesNothing() {
        List<JsonNode> before = tenant.findings("");
        List<JsonNode> events = tenant.all("/events", "events");

        JsonNode receipt = tenant.imports(
                MAIN + "&commit=c0&failOn=high&scannedAt=" + Instant.now().minusSeconds(3600),
                Sarif.of(Hit.of("old", "old.py", 1, "x()")));

        assertThat(Counts.of(receipt)).isEqualTo(new Counts(0, 0, 0, 0));
        assertThat(receipt.get("warnings").toString()).contains("older than");
        assertThat(receipt.at("/gate/blocking").asInt()).isEqualTo(1);
        assertThat(tenant.findings("")).isEqualTo(before);
        assertThat(tenant.all("/events", "events")).isEqualTo(events);
    }

    @Test
    void aTruncatedOrUnknownFileIsRejectedAndNothingIsStored() {
        byte[] whole = Sarif.of(Hit.distinct(2000).subList(3, 2000)).bytes();
        List<JsonNode> before = tenant.findings("");

        tenant.upload(MAIN, Arrays.copyOf(whole, whole.length - 40)).refused(400, "line");
        tenant.upload("repository=acme/other", Arrays.copyOf(whole, whole.length / 2))
                .refused(400);
        tenant.upload(MAIN, "{\"findings\": []}".getBytes(UTF_8)).refused(400, "format parameter");
        tenant.upload(MAIN, "{\"colour\": 1}".getBytes(UTF_8)).refused(400, "sarif", "semgrep");
        tenant.upload(MAIN, new byte[0]).refused(400);
        tenant.upload(MAIN + "&format=semgrep", Sarif.of().bytes()).refused(400);

        assertThat(tenant.findings("")).isEqualTo(before);
        assertThat(tenant.all("/imports", "imports")).hasSize(1);
        assertThat(tenant.all("/admin/repositories", "repositories")).hasSize(1);
    }

    @ParameterizedTest
    @CsvSource({
        "repository=acme/shop&brnach=next, brnach",
        "repository=acme/shop&branch=, branch",
        "repository=acme/shop&pullRequest=, pullRequest",
        "repository=acme/shop&partial, partial",
        "repository=acme/shop&partial=yes, partial",
        "repository=acme/shop&baseBranch=main, pullRequest",
        "repository=acme/shop&branch=a&branch=b, branch",
        "repository=acme/shop&scannedAt=2999-01-01, future",
        "repository=acme/shop&failOn=hgih, CRITICAL",
        "repository=acme/shop&format=xml, sarif",
        "repository=acme/shop&kind=weather, kind",
        "repository=acme/shop&path=../up, path",
        "repository=acme//shop, repository",
        "branch=main, repository"
    })
    void aDoubtfulParameterIsRejectedBeforeItCanCloseAnything(String query, String named) {
        tenant.upload(query, Sarif.of().bytes()).refused(400, named);

        assertAllOpen();
    }

    @Test
    void scansOfOtherStreamsCloseNothing() {
        tenant.imports(MAIN, Sarif.of().by("other-tool"));
        for (String other : List.of("&category=nightly", "&path=docs", "&pullRequest=3")) {
            tenant.imports(MAIN + other, Sarif.of());
        }
        tenant.imports("repository=acme/shop&branch=next", Sarif.of());
        tenant.imports("repository=acme/blog&branch=main", Sarif.of());

        assertAllOpen();
    }

    @Test
    void aFindingOfTwoStreamsClosesOnlyWhenBothDropIt() {
        tenant.imports(MAIN + "&category=nightly", Sarif.of(HITS));

        assertThat(Counts.of(tenant.imports(MAIN, Sarif.of())).fixed()).isZero();
        assertAllOpen();
        assertThat(Counts.of(tenant.imports(MAIN + "&category=nightly", Sarif.of()))
                        .fixed())
                .isEqualTo(3);
    }

    @Test
    void eachToolInOneFileClosesItsOwnFindings() {
        ObjectNode report = Sarif.of(HITS.get(0)).json();
        report.withArray("runs").add(Sarif.of(HITS).by("second").json().at("/runs/0"));
        report.withArray("runs").add(Sarif.of(HITS.get(1)).json().at("/runs/0"));

        JsonNode receipt =
                tenant.upload(MAIN, report.toString().getBytes(UTF_8)).ok().get("import");

        assertThat(receipt.get("tools").toString()).isEqualTo("[\"scanner\",\"second\"]");
        assertThat(Counts.of(receipt)).isEqualTo(new Counts(3, 2, 0, 1));
    }

    @Test
    void aDryRunCountsAndStoresNothing() {
        List<JsonNode> events = tenant.all("/events", "events");

        JsonNode known =
                tenant.imports(MAIN + "&dryRun=true", Sarif.of(Hit.distinct(5).subList(1, 5)));
        JsonNode unknown = tenant.imports("repository=acme/blog&dryRun=true", Sarif.of(HITS));

        assertThat(Counts.of(known)).isEqualTo(new Counts(2, 2, 0, 1));
        assertThat(known.has("repositoryId")).isTrue();
        assertThat(unknown.propertyNames()).doesNotContain("id", "repositoryId");
        assertAllOpen();
        assertThat(tenant.all("/events", "events")).isEqualTo(events);
        assertThat(tenant.all("/imports", "imports")).hasSize(1);
        assertThat(tenant.all("/admin/repositories", "repositories")).hasSize(1);
    }

    @Test
    void theHistoryKeepsEachReceipt() {
        JsonNode receipt = tenant.imports(
                MAIN + "&commit=c2&failOn=low", Sarif.of(HITS.get(0)).failed());
        tenant.imports("repository=acme/blog", Sarif.of());

        assertThat(tenant.get("/imports/" + receipt.get("id").asString()).ok().get("import"))
                .isEqualTo(receipt);
        assertThat(Client.texts(tenant.all("/imports?repository=shop&limit=1", "imports"), "commit"))
                .containsExactly("c2", "c1");
    }

    private void assertAllOpen() {
        assertThat(Client.texts(tenant.findings("repository=acme/shop"), "isResolved"))
                .containsExactly("false", "false", "false");
    }
}
