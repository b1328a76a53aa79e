package dev.merlon.findings.exceptions;

import static dev.merlon.testing.Client.texts;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.actions.Action;
import dev.merlon.testing.Client;
import dev.merlon.testing.Hit;
import dev.merlon.testing.SampleReports.Flaw;
import dev.merlon.testing.Sarif;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What a developer might try in place of an approval, or to outlast the cap. */
class NoWayAroundTest extends ExceptionFixture {
    @Test
    void loweringASeverityOrAPriorityIsARequest() {
        String id = scan(HIGH);

        String severity = requestIn(developer.patch("/sast/findings/" + id, Map.of("severityOverride", "LOW")));
        request(override("priorityOverride", "LOW").on(id));

        assertThat(finding(id).get("severity").asString()).isEqualTo("HIGH");
        assertThat(finding(id).get("priorityLabel").asString()).isEqualTo("IMPORTANT");
        assertThat(approve(severity).get("severityOverride").asString()).isEqualTo("LOW");
        assertThat(finding(id).get("severity").asString()).isEqualTo("LOW");
        request(Action.allowlist().on(id));
    }

    @Test
    void raisingNotesAndLesserFindingsNeedNoApproval() {
        String id = scan(HIGH, LOW.scored("5"));

        assertThat(override("userNotes", "seen").on(id).apply(developer)).isOne();
        assertThat(override("severityOverride", "CRITICAL").on(id).apply(developer))
                .isOne();
        assertThat(override("priorityOverride", "URGENT").on(id).apply(developer))
                .isOne();
        assertThat(override("severityOverride", "LOW").on(idOf(LOW)).apply(developer))
                .isOne();
    }

    @Test
    void clearingAnOverrideThatRaisesAFindingIsARequest() {
        String low = scan(LOW, HIGH);
        String high = idOf(HIGH);
        override("severityOverride", "CRITICAL").on(low).apply(security);
        override("priorityOverride", "URGENT").on(high).apply(security);

        request(override("severityOverride", null).on(low));
        request(override("priorityOverride", null).on(high));
        request(Action.allowlist().on(low));
    }

    @Test
    void anOverrideIsNotStretchedOverANewAdvisory() {
        Flaw known = Flaw.of("pad", "1.0.0", "CVE-2095-21", "medium");
        String id = scan(known);
        Action lower = override("severityOverride", "LOW").on(id);
        lower.apply(developer);
        scan(known, Flaw.of("pad", "1.0.0", "CVE-2095-22", "critical"));

        request(lower);

        assertThat(finding(id).get("severity").asString()).isEqualTo("CRITICAL");
    }

    @Test
    void aBranchThatRatesTheFindingLowerIsNoWayIn() {
        String id = scan(HIGH);
        admin.imports("repository=acme/shop&branch=mild", Sarif.of(HIGH.scored("2")));

        request(Action.allowlist().on(id).with("branch", "mild"));
        request(override("severityOverride", "LOW").on(id).with("branch", "mild"));
    }

    @Test
    void anApprovedAllowlistIsNotProlongedWithoutAnotherApproval() {
        String id = scan(HIGH);
        String end = inDays(3);
        approve(request(Action.allowlist().with("expiresAt", end).on(id)));

        request(Action.allowlist().on(id));

        assertThat(finding(id).get("allowlistExpiresAt").asString()).isEqualTo(end);
    }

    @Test
    void aDeveloperCannotImportOrChangeRules() {
        scan(HIGH);
        Map<String, Object> ignoring = Map.of("ignoreRules", List.of(Map.of("path", "*", "reason", "all")));

        developer.upload(SHOP, Sarif.of(HIGH.suppressed("fine")).bytes()).refused(403);
        developer
                .upload(
                        SHOP + "&pullRequest=1",
                        Sarif.of(HIGH.suppressed("fine")).bytes())
                .refused(403);
        developer.put("/admin/policy", ignoring).refused(403);
        developer
                .patch("/admin/repositories/" + shop, Map.of("policy", ignoring))
                .refused(403);
        developer
                .post("/admin/sla", Map.of("severity", "HIGH", "maxDaysToFix", 999))
                .refused(403);
        developer
                .post("/admin/service_accounts", Map.of("name", "mine", "scopes", List.of("triage")))
                .refused(403);
    }

    @Test
    void aCommentInTheCodeSuppressesOnlyWhatNeedsNoApproval() {
        String id = scan(HIGH.suppressed("trust me"), LOW.suppressed("fine"));
        Hit added = Hit.of("eval", "new.py", 1, "eval(x)").suppressed("");

        assertThat(texts(admin.all("/findings", "findings"), "id")).containsExactly(id);
        assertThat(admin.imports("repository=acme/shop&pullRequest=3&failOn=high", Sarif.of(added))
                        .at("/gate/blocking")
                        .asInt())
                .isOne();

        policy(Map.of());
        assertThat(finding(id).get("allowlistReason").asString()).isEqualTo("trust me");
        policy(Map.of("allowlistApprovalFrom", "high"));
        assertThat(status(id)).isEqualTo("open");
        policy(Map.of(
                "allowlistApprovalFrom",
                "high",
                "ignoreRules",
                List.of(Map.of("rule", "sqli", "reason", "by an admin"))));
        assertThat(finding(id).get("allowlistReason").asString()).isEqualTo("by an admin");
    }

    @Test
    void theCapBindsEveryAllowlistAndIsTheDefaultTerm() {
        String id = scan(LOW);
        policy(Map.of("allowlistMaxDays", 30));

        for (Client caller : List.of(developer, security, admin.withScopes("triage"))) {
            Action.allowlist().with("expiresAt", inDays(31)).on(id).send(caller).refused(400, "expiresAt", "30 days");
            caller.allowlist(id, "UserFalsePositive");
            assertThat(expiryOf(id))
                    .isBetween(
                            Instant.parse(inDays(29)), Instant.parse(inDays(30)).plusSeconds(1));
            admin.unallowlist(id);
        }
        admin.put("/admin/policy", Map.of("allowlistMaxDays", 0)).refused(400, "allowlistMaxDays");
    }

    @Test
    void anOverrideDoesNotOutlastTheCap() {
        String id = scan(HIGH);
        policy(Map.of("allowlistMaxDays", 30));

        request(override("severityOverride", "LOW").on(id));
    }

    @Test
    void anApprovalKeepsToACapThatCameLater() {
        String id = scan(HIGH);
        String request =
                request(Action.allowlist().with("expiresAt", inDays(300)).on(id));
        admin.patch("/admin/repositories/" + shop, Map.of("policy", Map.of("allowlistMaxDays", 10)))
                .ok();

        approve(request);

        assertThat(expiryOf(id))
                .isBetween(Instant.parse(inDays(9)), Instant.parse(inDays(10)).plusSeconds(1));
    }

    private Instant expiryOf(String id) {
        return Instant.parse(finding(id).get("allowlistExpiresAt").asString());
    }

    private static Action override(String field, String value) {
        return Action.named("override").with(field, value);
    }

    @Test
    void aCommentInTheCodeNeverEndsSoItDoesNotCountUnderACap() {
        policy(Map.of());
        String id = scan(LOW.suppressed("for ever"));
        assertThat(status(id)).isNotEqualTo("open");

        policy(Map.of("allowlistMaxDays", 30));
        scan(LOW.suppressed("for ever"), HIGH.suppressed("this too"));
        assertThat(admin.all("/findings", "findings")).hasSize(2);

        policy(Map.of());
        assertThat(admin.all("/findings", "findings")).isEmpty();
    }
}
