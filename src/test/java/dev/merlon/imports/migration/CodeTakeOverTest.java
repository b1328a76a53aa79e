package dev.merlon.imports.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Client;
import dev.merlon.testing.Dojo;
import dev.merlon.testing.Hit;
import dev.merlon.testing.SampleReports;
import dev.merlon.testing.Sarif;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class CodeTakeOverTest extends MigrationFixture {
    private static final Hit FLAW = Hit.of("sqli", "src/app.py", 3, "run(query)");

    @Test
    void theNextScanKeepsIdsAndDecisionsAndClosesWhatItLacks() {
        migrate(
                Dojo.sarif(1, FLAW.in("./src/app.py")).falsePositive(),
                Dojo.sarif(2, FLAW.in("src/old.py")).with("date", "2024-03-02"));
        List<String> ids = Client.texts(all(), "id");

        JsonNode counts = scan(FLAW.at(40), FLAW.in("src/new.py"));

        assertThat(states("filePath")).containsExactly("src/app.py allowlisted", "src/old.py fixed", "src/new.py open");
        assertThat(Client.texts(all(), "id")).startsWith(ids.toArray(String[]::new));
        assertThat(List.of(
                        counts.get("new").asInt(),
                        counts.get("unchanged").asInt(),
                        counts.get("fixed").asInt()))
                .containsExactly(1, 1, 1);

        scan();
        assertThat(states()).containsOnly("fixed");
        assertThat(tenant.all("/imports/streams?isRetired=false", "streams")).hasSize(1);
    }

    @Test
    void lookAlikesWithoutCodeFollowTheirCommonShift() {
        Hit bare = Hit.of("assert", "app.py", 10, null);
        migrate(
                Dojo.sarif(1, bare),
                Dojo.sarif(2, bare.at(20)).falsePositive(),
                Dojo.sarif(3, bare.at(30)),
                Dojo.sarif(4, bare.at(45)));

        scan(bare.at(2), bare.at(20), bare.at(30), bare.at(40), bare.at(55));

        assertThat(states("startLine"))
                .containsExactlyInAnyOrder("2 open", "20 open", "30 allowlisted", "40 open", "55 open");
    }

    @Test
    void otherCodeOnTheSameLineDoesNotInheritTheDecision() {
        migrate(Dojo.sarif(1, FLAW).falsePositive());

        scan(FLAW.reading("run(request.args)"));

        assertThat(states()).containsExactly("fixed", "open");
    }

    @Test
    void anEditAfterTheTakeOverEndsTheAllowlistForGood() {
        migrate(Dojo.sarif(1, FLAW).falsePositive());
        scan(FLAW);
        scan(FLAW.reading("run(query + user)"));

        migrate(Dojo.sarif(1, FLAW).acceptedUntil(EXPIRY));

        assertThat(states()).containsExactly("open");
    }

    @Test
    void aFailedScanAnotherToolAndAnotherJobCloseNothing() {
        migrate(Dojo.sarif(1, FLAW), Dojo.of(2, "Pen Test", "Admin page is public"));

        scan(Sarif.of().failed().bytes());
        scan(Sarif.of().by("linter").bytes());
        scan("&category=nightly", Sarif.of().bytes());
        scan("&path=docs", Sarif.of().bytes());
        assertThat(states()).containsOnly("open");

        scan("&category=ci%20/%20SARIF", Sarif.of().bytes());
        assertThat(states("tool")).containsExactlyInAnyOrder("scanner fixed", "pen test open");
    }

    @Test
    void aPullRequestThatComesFirstIsNotBlamedAndLeavesTheTakeOverToItsBase() {
        migrate(Dojo.sarif(1, FLAW));
        String id = id(only());

        JsonNode gate = tenant.imports("repository=acme/shop&pullRequest=7&failOn=low", Sarif.of(FLAW.at(5)))
                .findValue("gate");
        scan("&branch=feature", Sarif.of(FLAW.at(6)).bytes());
        scan(FLAW);
        assertThat(gate.get("passed").asBoolean()).isTrue();
        assertThat(Client.texts(all(), "id")).containsOnly(id);

        scan();
        assertThat(tenant.get("/findings/" + id).okString("/finding/status")).isEqualTo("fixed");
    }

    @Test
    void aMigrationAfterTheScanJoinsItsFindings() {
        scan(FLAW, FLAW.at(20).reading("run(other)"));
        List<String> ids = Client.texts(all(), "id");

        migrate(Dojo.sarif(1, FLAW.at(7)).falsePositive().note("Constant"));

        assertThat(Client.texts(all(), "id")).containsExactlyElementsOf(ids);
        assertThat(states("startLine")).containsExactly("3 allowlisted", "20 open");
        assertThat(all().get(0).get("createdAt").asString()).startsWith(Dojo.FIRST_SEEN);
    }

    @Test
    void theScansOfTwoFoldersEachTakeOverTheirOwnFile() {
        Hit root = Hit.of("root-user", "Dockerfile", 1, null);
        migrate(
                Dojo.sarif(1, root).inTest("title", "api"),
                Dojo.sarif(2, root).inTest("title", "web").falsePositive());

        scan("&path=api&category=ci%20/%20SARIF%20/%20api", Sarif.of(root).bytes());
        scan("&path=web&category=ci%20/%20SARIF%20/%20web", Sarif.of(root).bytes());

        assertThat(states("filePath")).containsExactlyInAnyOrder("api/Dockerfile open", "web/Dockerfile allowlisted");
    }

    @Test
    void aRuleThatSurvivesOnlyInATitleIsFound() {
        migrate(Dojo.of(1, "ESLint Scan", "Eval Can Be Harmful. Test ID: No-Eval")
                .at("/home/runner/work/shop/shop/a.js", 3)
                .falsePositive());

        scan(Sarif.of(Hit.of("no-eval", "a.js", 4, "eval(x)"), Hit.of("no-undef", "a.js", 3, "y"))
                .by("ESLint")
                .bytes());

        assertThat(states("ruleId")).containsExactly("no-eval allowlisted", "no-undef open");
    }

    @Test
    void aSecretInTwoFilesBecomesOneFinding() {
        String value = "fake9Xk2mQ7vLp4Zr8Tw1";
        migrate(
                Dojo.of(1, "Gitleaks Scan", "Hard Coded Key")
                        .at("a.env", 3)
                        .with("description", "**Secret:** REDACTED\n**Rule Id:** api-key"),
                Dojo.of(2, "Gitleaks Scan", "Hard Coded Key")
                        .at("b.env", 3)
                        .with("description", "**Secret:** REDACTED\n**Rule Id:** api-key")
                        .falsePositive());

        scan(SampleReports.gitleaks(
                SampleReports.leak("api-key", value, "a.env", 1), SampleReports.leak("api-key", value, "b.env", 2)));

        assertThat(states()).containsExactlyInAnyOrder("allowlisted", "archived merged");
    }

    @Test
    void anAlertAtSeveralUrlsBecomesAFindingForEach() {
        List<Map<String, Object>> endpoints = Stream.of("cart", "gone")
                .map(path ->
                        Map.<String, Object>of("protocol", "https", "host", "shop.example", "port", 443, "path", path))
                .toList();
        migrate(Dojo.of(1, "ZAP Scan", "SQL Injection")
                .with("vuln_id_from_tool", "40018")
                .with("endpoints", endpoints)
                .falsePositive());

        assertThat(scan(SampleReports.zap("/cart", "/new")).get("new").asInt()).isEqualTo(1);

        assertThat(states()).containsExactlyInAnyOrder("allowlisted", "fixed", "open");
    }

    @Test
    void aCloudCheckIsMatchedByItsResource() {
        migrate(Dojo.of(1, "AWS Security Hub Scan", "Buckets Accept Only TLS - Resource: Logs")
                .with("description", "**AwsAccountId:** 111122223333\n**Resource IDs:** arn:aws:s3:::logs\n")
                .falsePositive());
        String id = id(only());

        scan(SampleReports.asff("logs", "data"));

        assertThat(states()).containsExactly("allowlisted", "open");
        assertThat(id(all().get(0))).isEqualTo(id);
    }

    @Test
    void aPullRequestGetsAnAllowlistOnlyForUnchangedCode() {
        Hit eval = Hit.of("eval", "a.js", 3, "eval(x)");
        Hit bare = Hit.of("assert", "b.py", 10, null);
        Hit pair = bare.in("c.py");
        migrate(
                Dojo.sarif(1, eval).falsePositive(),
                Dojo.sarif(2, bare).falsePositive(),
                Dojo.sarif(3, pair).falsePositive(),
                Dojo.sarif(4, pair.at(25)).falsePositive());

        assertThat(passes(1, eval.at(90), bare, pair.at(17), pair.at(32))).isTrue();
        assertThat(passes(2, eval.reading("eval(x + input)"))).isFalse();
    }

    @Test
    void aBranchDoesNotGetAnAllowlistByAGuessForItsPullRequest() {
        Hit bare = Hit.of("assert", "b.py", 10, null);
        migrate(Dojo.sarif(1, bare).falsePositive());

        scan("&branch=feature", Sarif.of(bare.at(900)).bytes());

        assertThat(passes(1, bare.at(900))).isFalse();
    }

    @Test
    void aSecretThatIsClosedInOneFileAndOpenInAnotherStaysOpen() {
        String value = "fake9Xk2mQ7vLp4Zr8Tw1";
        String redacted = "**Secret:** REDACTED\n**Rule Id:** api-key";
        migrate(
                Dojo.of(1, "Gitleaks Scan", "Key")
                        .at("a.env", 3)
                        .with("description", redacted)
                        .closedAt("2024-04-01T00:00:00Z"),
                Dojo.of(2, "Gitleaks Scan", "Key").at("b.env", 3).with("description", redacted));

        scan(SampleReports.gitleaks(
                SampleReports.leak("api-key", value, "a.env", 1), SampleReports.leak("api-key", value, "b.env", 2)));

        assertThat(states()).containsExactlyInAnyOrder("allowlisted", "open");
    }

    private boolean passes(int pullRequest, Hit... hits) {
        return tenant.imports("repository=acme/shop&failOn=low&pullRequest=" + pullRequest, Sarif.of(hits))
                .findValue("gate")
                .get("passed")
                .asBoolean();
    }
}
