package dev.merlon.imports.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Client;
import dev.merlon.testing.Dojo;
import dev.merlon.testing.Hit;
import dev.merlon.testing.Server;
import dev.merlon.testing.Track;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

class MigratedDecisionsTest extends MigrationFixture {
    private static final Hit FLAW = Hit.of("sqli", "app.py", 3, "run(query)");

    @Test
    void aFindingKeepsItsDateItsDecisionWithItsExpiryAndItsComments() {
        JsonNode migration =
                migrate(Dojo.sarif(1, FLAW).acceptedUntil(EXPIRY).note("First").note("Second"));

        JsonNode finding = only();
        assertThat(migration.toString())
                .isEqualTo("{\"carried\":1,\"alreadyCarried\":0,\"decisions\":1,\"comments\":2,\"notCarried\":[]}");
        assertThat(finding.get("createdAt").asString()).startsWith(Dojo.FIRST_SEEN);
        assertThat(finding.get("tool").asString()).isEqualTo("scanner");
        assertThat(finding.at("/allowlistType").asString()).isEqualTo("UserAssumeRisk");
        assertThat(Instant.parse(finding.at("/allowlistExpiresAt").asString())).isEqualTo(EXPIRY);
        assertThat(history(finding, "allowlist")).containsExactly("Risk accepted in DefectDojo: Behind the VPN");
        assertThat(history(finding, "comment"))
                .containsExactly(
                        "reviewer, 2024-03-02 in DefectDojo: First", "reviewer, 2024-03-02 in DefectDojo: Second");
    }

    @Test
    void aClosedFindingIsFixedOnItsOwnDay() {
        migrate(Dojo.sarif(1, FLAW).closedAt("2024-03-11T12:00:00Z"));

        assertThat(states()).containsExactly("fixed");
        assertThat(only().get("resolvedAt").asString()).startsWith("2024-03-11T12:00");
        JsonNode days = tenant.get("/admin/metrics?fromDate=2024-03-10&toDate=2024-03-12")
                .ok()
                .findValue("days");
        assertThat(days.valueStream().map(day -> day.get("open").asInt())).containsExactly(1, 0, 0);
    }

    @Test
    void aRepeatWritesNothing() {
        Dojo[] findings = {
            Dojo.sarif(1, FLAW).falsePositive().note("Constant"),
            Dojo.sarif(2, FLAW.at(9)).closedAt("2024-05-01T00:00:00Z")
        };
        migrate(findings);
        int events = tenant.get("/events?limit=1000").ok().get("events").size();

        JsonNode repeat = migrate(findings);

        assertThat(repeat.get("carried").asInt()).isZero();
        assertThat(repeat.get("alreadyCarried").asInt()).isEqualTo(2);
        assertThat(tenant.get("/events?limit=1000").ok().get("events")).hasSize(events);
        assertThat(states()).containsExactlyInAnyOrder("allowlisted", "fixed");
    }

    @Test
    void aRepeatFollowsWhatHasChangedInThePeerAlsoAfterTheTakeOver() {
        migrate(Dojo.sarif(1, FLAW).note("First"));
        scan(FLAW);

        migrate(Dojo.sarif(1, FLAW).note("First").note("Second").falsePositive());
        assertThat(states()).containsExactly("allowlisted");
        assertThat(history(only(), "comment")).hasSize(2);

        migrate(Dojo.sarif(1, FLAW).note("First").note("Second"));
        assertThat(states()).containsExactly("open");

        // The real scan knows better than the peer, which no longer gets any.
        migrate(Dojo.sarif(1, FLAW).closedAt("2024-05-01T00:00:00Z"));
        assertThat(states()).containsExactly("open");
    }

    @Test
    void aRepeatDoesNotUndoWhatPeopleHaveDecidedInMerlon() {
        migrate(Dojo.sarif(1, FLAW).falsePositive());
        tenant.unallowlist(id(only()));

        migrate(Dojo.sarif(1, FLAW).falsePositive());
        JsonNode changed = migrate(Dojo.sarif(1, FLAW).acceptedUntil(EXPIRY));
        assertThat(states()).containsExactly("open");
        assertThat(causes(changed)).singleElement().asString().contains("since been decided in Merlon");

        tenant.allowlist(id(only()), "UserOther");
        migrate(Dojo.sarif(1, FLAW));
        assertThat(states("allowlistType")).containsExactly("UserOther allowlisted");
    }

    @Test
    void thePolicyCapsEachTermAndAnExpiredOneIsNotCarried() {
        scan();
        String repository = tenant.get("/admin/repositories").okString("/repositories/0/id");
        tenant.patch("/admin/repositories/" + repository, Map.of("policy", Map.of("allowlistMaxDays", 7)))
                .ok();

        JsonNode migration = migrate(
                Dojo.sarif(1, FLAW).falsePositive(),
                Dojo.sarif(2, FLAW.at(9))
                        .with("date", "2024-03-02")
                        .acceptedUntil(Instant.parse("2025-01-01T00:00:00Z")));

        assertThat(states()).containsExactly("allowlisted", "open");
        assertThat(Instant.parse(all().get(0).at("/allowlistExpiresAt").asString()))
                .isBetween(Instant.now().plus(Duration.ofDays(6)), Instant.now().plus(Duration.ofDays(7)));
        assertThat(String.join("\n", causes(migration))).contains("allowlistMaxDays", "term has passed");
    }

    @Test
    void nobodyWhoNeedsApprovalOrLacksAScopeCanMigrate() {
        byte[] export = Dojo.page(Dojo.sarif(1, FLAW).falsePositive());
        Client admin = tenant.asNewUser("admin");
        Client withoutApprove = admin.withToken(
                admin.post("/me/tokens", Map.of("name", "migration", "scopes", List.of("import", "triage")))
                        .ok()
                        .findValue("token")
                        .asString());

        withoutApprove.upload("repository=acme/shop", export).refused(403, "approve");
        tenant.asNewUser("developer").upload("repository=acme/shop", export).refused(403);
        tenant.withScopes("import").upload("repository=acme/shop", export).refused(403, "triage");
        tenant.withScopes("triage").upload("repository=acme/shop", export).refused(403, "import");
        tenant.upload("repository=acme/shop&pullRequest=1", export).refused(400, "pullRequest");
        assertThat(all()).isEmpty();
    }

    @Test
    void aDryRunStoresNothing() {
        JsonNode receipt = tenant.upload(
                        "dryRun=true", Dojo.page(Dojo.sarif(1, FLAW).falsePositive()))
                .ok();

        assertThat(receipt.at("/import/migration/decisions").asInt()).isEqualTo(1);
        assertThat(tenant.all("/admin/repositories", "repositories")).isEmpty();
    }

    @Test
    void copiesInSeveralTestsAreOneFindingAndWhatIsLeftOutIsNamed() {
        JsonNode migration = migrate(
                Dojo.sarif(1, FLAW)
                        .with("date", "2023-01-01")
                        .closedAt("2023-02-01T00:00:00Z")
                        .inEngagement("build 1"),
                Dojo.sarif(2, FLAW)
                        .inEngagement("build 2")
                        .with("notes", List.of(Map.of("entry", "Mine", "private", true))),
                Dojo.sarif(3, FLAW).with("duplicate", true));

        assertThat(states()).containsExactly("open");
        assertThat(only().get("createdAt").asString()).startsWith("2023-01-01");
        assertThat(history(only(), "comment")).isEmpty();
        assertThat(migration.get("notCarried").findValues("findings").toString())
                .isEqualTo("[[\"3\"], [\"2\"]]");
    }

    @Test
    void anExportOfSeveralProductsOrWithARewrittenDateIsRejected() {
        tenant.upload("", Dojo.page(Dojo.sarif(1, FLAW), Dojo.sarif(2, FLAW).inProduct("other")))
                .refused(400, "several projects");
        tenant.upload("", Dojo.page(Dojo.sarif(1, FLAW).with("date", "01/02/2024")))
                .refused(400, "date of finding 1");
    }

    @Test
    void aSecretsValueIsStoredNowhereInClear() {
        String value = "fake9Xk2mQ7vLp4Zr8Tw1";
        migrate(
                Dojo.of(1, "Gitleaks Scan", "Hard Coded Key Found in a.env")
                        .at("a.env", 3)
                        .with(
                                "description",
                                "**Secret:** " + value + "\n**Match:** key = " + value + "\n**Rule Id:** api-key")
                        .note("Is " + value + " still in use?"),
                Dojo.of(2, "Bandit Scan", "Possible Hardcoded Password: 'Hunter2Fake'")
                        .at("b.py", 1)
                        .with("vuln_id_from_tool", "hardcoded_password_string:B105")
                        .with("description", "**Code:**\n```\n1 password = 'hunter2Fake'\n```"));

        for (String table :
                List.of("finding_report", "finding_history", "description", "migrated_group", "migrated_record")) {
            assertThat(Server.shared()
                            .sql("select cast(t as text) from %s t where tenant_id = '%s'"
                                    .formatted(table, tenant.tenantId())))
                    .as(table)
                    .noneMatch(row ->
                            row.contains(value) || row.toLowerCase(Locale.ROOT).contains("hunter"));
        }
    }

    @Test
    void aLeakIsResolvedOnlyIfAPersonClosedIt() {
        JsonNode migration = migrate(
                Dojo.of(1, "Trufflehog Scan", "Hard Coded AWS Secret")
                        .at("a.env", 3)
                        .closedAt("2024-04-01T00:00:00Z"),
                Dojo.of(2, "Trufflehog Scan", "Hard Coded AWS Secret")
                        .at("b.env", 3)
                        .closedAt("2024-04-01T00:00:00Z")
                        .note("Mitigated by Trufflehog Scan re-upload."));

        assertThat(states("filePath", "allowlistType"))
                .containsExactlyInAnyOrder("a.env UserFixed allowlisted", "b.env open");
        assertThat(causes(migration)).singleElement().asString().contains("leaked secret");
    }

    @Test
    void dependencyTracksAnalysesBecomeDecisionsOnSingleAdvisories() {
        migrate(Track.export(
                "",
                Track.of("npm/cart@1.0.0", "CVE-2099-1", "HIGH")
                        .analysed("NOT_AFFECTED", true)
                        .with("analysis", "analysisJustification", "CODE_NOT_REACHABLE"),
                Track.of("npm/cart@1.0.0", "CVE-2099-2", "HIGH").analysed("IN_TRIAGE", false),
                Track.of("npm/cart@1.0.0", "CVE-2099-3", "LOW")
                        .analysed("NOT_SET", true)
                        .with("attribution", "attributedOn", "2023-05-06 07:08:09.0")));

        assertThat(advisories(only()))
                .containsExactlyInAnyOrder(
                        "CVE-2099-1 allowlisted 2024-03-01",
                        "CVE-2099-2 open 2024-03-01",
                        "CVE-2099-3 allowlisted 2023-05-06");
        assertThat(only().toString()).contains("vulnerable_code_not_in_execute_path");
        assertThat(history(only(), "comment")).containsExactly("Marked as in triage in Dependency-Track");
    }

    @Test
    void aFlawThatIsExploitableInOneVersionIsNotAllowlistedByAnother() {
        migrate(Track.export(
                "1.0", Track.of("npm/cart@1.0.0", "CVE-2099-1", "HIGH").analysed("NOT_AFFECTED", true)));
        migrate(Track.export(
                "2.0", Track.of("npm/cart@1.0.0", "CVE-2099-1", "HIGH").analysed("EXPLOITABLE", false)));

        assertThat(states()).containsOnly("open");
        assertThat(all().stream().map(MigrationFixture::id).distinct()).hasSize(1);
    }

    @Test
    void anOpenCopyOutweighsAClosedOrInactiveOneButNotAFalsePositive() {
        String leak = "**Secret:** fake9Xk2mQ7vLp4Zr8Tw1\n**Rule Id:** api-key";
        JsonNode migration = migrate(
                Dojo.of(1, "Gitleaks Scan", "Key")
                        .at("a.env", 3)
                        .with("description", leak)
                        .closedAt("2024-04-01T00:00:00Z"),
                Dojo.of(2, "Gitleaks Scan", "Key").at("b.env", 3).with("description", leak),
                Dojo.sarif(3, FLAW).inEngagement("old").with("active", false),
                Dojo.sarif(4, FLAW),
                Dojo.sarif(5, FLAW.in("safe.py")).inEngagement("old").falsePositive(),
                Dojo.sarif(6, FLAW.in("safe.py")),
                Dojo.sarif(7, FLAW.in("idle.py")).with("active", false),
                Dojo.sarif(8, FLAW.in("idle.py")).inEngagement("old").closedAt("2024-04-01T00:00:00Z"));

        assertThat(states("filePath"))
                .hasSize(4)
                .contains("app.py open", "safe.py allowlisted", "idle.py allowlisted")
                .anyMatch(state -> state.endsWith(".env open"));
        assertThat(causes(migration)).singleElement().asString().contains("still open in another");
        assertThat(migration.at("/notCarried/0/findings").valueStream().map(JsonNode::asString))
                .containsExactlyInAnyOrder("1", "3");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aFlawThatIsResolvedInOneVersionStaysOpenInAnother(boolean isResolvedFirst) {
        byte[] resolved = Track.export(
                "1.0", Track.of("npm/cart@1.0.0", "CVE-2099-1", "HIGH").analysed("RESOLVED", false));
        byte[] untriaged = Track.export("2.0", Track.of("npm/cart@1.0.0", "CVE-2099-1", "HIGH"));

        migrate(isResolvedFirst ? resolved : untriaged);
        JsonNode second = migrate(isResolvedFirst ? untriaged : resolved);

        assertThat(states()).containsOnly("open");
        assertThat(causes(second)).singleElement().asString().contains("still open in another");
    }

    @Test
    void noScannersDescriptionStoresASecret() {
        String value = "plainfakeword";
        List<String> types =
                List.of("Rusty Hog Scan", "Duroc Hog Scan", "Talisman Scan", "Whispers Scan", "n0s1 Scanner");
        List<Dojo> findings = new ArrayList<>();
        types.forEach(
                type -> findings.add(Dojo.of(findings.size() + 1, type, "Match").at("a.env", 3)));
        findings.add(Dojo.of(10, "Horusec Scan", "Weak Setup").at("b.py", 1).with("cwe", 798));
        findings.add(Dojo.of(11, "Burp Scan", "Disclosure").with("cwe", 798));
        findings.add(Dojo.of(12, "Pen Test", "Hard-coded Password '" + value + "'"));
        findings.forEach(finding -> finding.with("description", "It found " + value + " there"));

        JsonNode migration = migrate(findings.toArray(Dojo[]::new));

        assertThat(all()).hasSize(8);
        assertThat(all()).noneMatch(finding -> read(finding).toString().contains(value));
        for (String table : List.of("finding_report", "description", "migrated_group")) {
            assertThat(Server.shared()
                            .sql("select cast(t as text) from %s t where tenant_id = '%s'"
                                    .formatted(table, tenant.tenantId())))
                    .as(table)
                    .noneMatch(row -> row.contains(value));
        }
        assertThat(migration.at("/notCarried/0/findings").toString()).isEqualTo("[\"10\",\"11\",\"12\"]");
    }

    @Test
    void withoutAUsualDefaultTheBranchWithTheMostFindingsIsTheDefault() {
        migrate(
                Dojo.sarif(1, FLAW).inTest("branch_tag", "bugfix"),
                Dojo.sarif(2, FLAW).inTest("branch_tag", "trunk"),
                Dojo.sarif(3, FLAW.at(9)).inTest("branch_tag", "trunk"));

        assertThat(tenant.get("/admin/repositories").okString("/repositories/0/defaultBranch"))
                .isEqualTo("trunk");
    }
}
