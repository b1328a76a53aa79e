package dev.merlon.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Client;
import dev.merlon.testing.Counts;
import dev.merlon.testing.Server;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** Which findings keep their ids, and which close, when a scanner's example is followed by a changed report. */
class ScannerLifecycleTest {
    private static final Counts TWO_NEW = new Counts(2, 0, 0, 0);
    private static final Counts NO_CHANGE = new Counts(0, 0, 0, 0);

    private final Client tenant = Server.newTenant();

    @Test
    void findingsFromBanditsAndGosecsSarifAreTakenOverByTheirJson() throws IOException {
        String sarif = json("""
                {'version':'2.1.0','runs':[{'tool':{'driver':{'name':'%s'}},'results':[{'ruleId':'%s','message':{'text':'Old'},
                 'locations':[{'physicalLocation':{'artifactLocation':{'uri':'%s'},
                 'region':{'startLine':%d,'snippet':{'text':'%s'}}}}]}]}]}""");
        String query = "repository=acme/shop&scannedAt=2026-03-17T09:00:00Z";
        upload(query, sarif.formatted("Bandit", "B602", "shop/backup.py", 11, "    subprocess.run(command,"));
        upload(query, sarif.formatted("gosec", "G104", "main.go", 9, "log.Close()"));

        assertThat(upload(query, example("bandit.json"))).isEqualTo(new Counts(1, 1, 0, 0));
        assertThat(upload(query, example("gosec.json"))).isEqualTo(new Counts(1, 1, 0, 0));
    }

    @Test
    void aSonarQubeIssueIsKnownByItsKeyOrElseByItsLine() throws IOException {
        String report = example("sonarqube.json");
        assertThat(upload("repository=acme/shop", report)).isEqualTo(TWO_NEW);

        String edited =
                report.replace("11111", "33333").replace("000002", "000009").replace("17", "70");
        assertThat(upload("repository=acme/shop", edited)).isEqualTo(new Counts(0, 2, 0, 0));
        assertThat(upload("repository=acme/shop", edited.replace("OPEN", "CLOSED")))
                .isEqualTo(new Counts(0, 1, 0, 1));
    }

    @Test
    void secretsOfABaselineDifferByTheirHashesEvenWithoutLines() {
        String baseline = json("{'plugins_used':[{}],'results':{'a.py':[%s]}}");
        String secret = json("{'type':'Secret Keyword','hashed_secret':'%s'}");

        assertThat(upload(
                        "repository=acme/shop",
                        baseline.formatted(secret.formatted("aa") + "," + secret.formatted("bb"))))
                .isEqualTo(TWO_NEW);
        assertThat(upload(
                        "repository=acme/shop",
                        baseline.formatted(secret.formatted("bb") + "," + secret.formatted("cc"))))
                .isEqualTo(new Counts(1, 1, 0, 0));
    }

    @Test
    void aKubeBenchCheckSurvivesRenumberingAndClosesOnlyWhenItPasses() throws IOException {
        String report = example("kube-bench.json");
        assertThat(upload("subject=prod", report)).isEqualTo(TWO_NEW);
        assertThat(tenant.get("/cspm/findings").ok().toString()).doesNotContain("not-a-real-password");

        assertThat(upload("subject=prod", report.replace("4.2.", "4.3."))).isEqualTo(new Counts(0, 2, 0, 0));
        assertThat(upload("subject=prod", report.replace("FAIL", "INFO"))).isEqualTo(new Counts(0, 1, 0, 0));
        assertThat(upload("subject=prod", report.replace("FAIL", "PASS"))).isEqualTo(new Counts(0, 1, 0, 1));
    }

    @Test
    void inspectorClosesWhatItMarksAsClosedAndWhatAListedResourceHasLost() throws IOException {
        String report = example("inspector.json");
        assertThat(upload("", report)).isEqualTo(TWO_NEW);

        assertThat(upload("format=inspector&subject=111122223333", json("{'findings':[]}")))
                .isEqualTo(NO_CHANGE);
        String replaced = report.replace("00000000000000000000000000000002", "00000000000000000000000000000003");
        assertThat(upload("", replaced.replaceFirst("\\{", json("{'nextToken':'more',"))))
                .isEqualTo(new Counts(1, 1, 0, 0));
        assertThat(upload("", replaced.replace("ACTIVE", "CLOSED"))).isEqualTo(new Counts(0, 1, 0, 2));
    }

    @Test
    void trivyOperatorsFindingsSurviveARolloutAndCloseOnlyByTheirOwnReports() throws IOException {
        String report = example("trivy-operator.json");
        String clean = report.replaceAll("(?s)\\[\\s*\\{\"(vulnerabilityID|checkID).*?}\\s*]", "[]");
        assertThat(upload("subject=prod", report)).isEqualTo(TWO_NEW);

        assertThat(upload("subject=prod", report.replace("7d9c6b5f44", "5b8f6d7c99")))
                .isEqualTo(new Counts(0, 2, 0, 0));
        assertThat(upload("subject=prod", clean.replace("web", "api"))).isEqualTo(NO_CHANGE);
        String ofOtherKinds = clean.replace("ConfigAudit", "InfraAssessment")
                .replace("VulnerabilityReport", "ExposedSecretReport")
                .replace("vulnerabilities", "secrets");
        assertThat(upload("subject=prod", ofOtherKinds)).isEqualTo(NO_CHANGE);
        assertThat(upload("subject=prod", clean)).isEqualTo(new Counts(0, 0, 0, 2));
    }

    @Test
    void burpsXmlAndJsonGiveTheSameFindingAndAnUnfinishedScanClosesNothing() throws IOException {
        assertThat(upload("", example("burp.xml"))).isEqualTo(TWO_NEW);
        assertThat(tenant.get("/dast/pentest/findings").ok().toString())
                .contains("The payload <script> came back", "/search")
                .doesNotContain("not-a-real-password");
        String scan = json("""
                {'scan_status':'%s','issue_events':[{'type':'issue_found','issue':{'type_index':2097920,'severity':'high',
                 'name':'Cross-site scripting (reflected)','origin':'%s','path':'/search','caption':'/search [q parameter]'}}]}""");

        assertThat(upload("", scan.formatted("auditing", "https://shop.example")))
                .isEqualTo(new Counts(0, 1, 0, 0));
        assertThat(upload("", scan.formatted("succeeded", "http://shop.example")))
                .isEqualTo(new Counts(1, 0, 0, 0));
        assertThat(upload("", scan.formatted("succeeded", "https://shop.example")))
                .isEqualTo(new Counts(0, 1, 0, 1));
    }

    private static String example(String name) throws IOException {
        return Files.readString(Path.of("docs/examples", name));
    }

    private static String json(String fixture) {
        return fixture.replace('\'', '"');
    }

    private Counts upload(String query, String report) {
        return Counts.of(tenant.upload(query, report.getBytes(UTF_8)).ok().get("import"));
    }
}
