package dev.merlon.console.settings;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.console.settings.SettingsUser.OpenForm;
import dev.merlon.testing.Client;
import dev.merlon.testing.Hit;
import dev.merlon.testing.Sarif;
import dev.merlon.testing.Server;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class PolicySettingsTest {
    private final Client admin = Server.newTenant();
    private final SettingsUser user = SettingsUser.of(admin, "admin");

    @Test
    void eachFormKeepsTheRestOfThePolicy() {
        JsonNode before = admin.put("/admin/policy", """
                    {"failOn": "UNKNOWN", "allowlistByModel": false, "allowlistMaxDays": 30, "allowlistApprovalFrom": "HIGH",
                     "ignoreRules": [{"kind": "code", "path": "tests/", "reason": "two\\nlines"}],
                     "severityRules": [{"rule": "CKV_*", "severity": "LOW"}],
                     "licenses": {"deny": ["AGPL-3.0-only OR SSPL-1.0"], "denyUnknown": false}}""").ok();

        user.form("policy").save();
        user.form("licences").save();
        user.form(user.drawerOf("rules", "Edit ignore rule 1")).save();
        user.form(user.drawerOf("rules", "Edit severity rule 1")).save();

        assertThat(admin.get("/admin/policy").ok()).isEqualTo(before);
    }

    @Test
    void onlyAChangeToTheSamePartIsAConflict() {
        OpenForm gates = user.form("policy").rejectsAt("allowlistMaxDays", "allowlistMaxDays", "0");
        user.form("licences")
                .rejectsAt("deny", "deny", "GPL three")
                .rejectsAt("allow", "allow", "free")
                .save("allow", "MIT\r\n\r\nApache-2.0");

        gates.save("failOn", "HIGH", "pullRequestChecks", null);
        gates.send("failOn", "LOW").refused(409, "Someone else");

        assertThat(admin.get("/admin/policy").ok().get("policy").toString())
                .isEqualTo(
                        "{\"failOn\":\"HIGH\",\"pullRequestChecks\":false,\"licenses\":{\"allow\":[\"MIT\",\"Apache-2.0\"]}}");
    }

    @Test
    void aRuleIsStillTheSameRuleAfterOthersHaveMoved() {
        user.form("rules/severity/new").rejectsAt("rule").save("rule", "first");
        user.form("rules/severity/new").save("rule", "second");
        OpenForm first = user.form(user.drawerOf("rules", "Edit severity rule 1"));
        user.form("rules", "form[action$=up]").save();

        first.save("rule", "changed");
        first.send("rule", "again").refused(409, "Someone else");

        assertThat(admin.get("/admin/policy").ok().findValuesAsString("rule")).containsExactly("second", "changed");
    }

    @Test
    void anIgnoreRuleAppliesUntilItIsDeleted() {
        admin.imports("repository=acme/shop", Sarif.of(Hit.of("sqli", "tests/app.py", 3, "run(query)")));

        user.form("rules/ignore/new")
                .rejectsAt("rule", "reason", "tests")
                .rejectsAt("reason", "path", "tests/")
                .save("path", "tests/", "reason", "tests");
        assertThat(admin.all("/findings", "findings")).isEmpty();

        user.press(user.drawerOf("rules", "Edit ignore rule 1") + "/delete").isSignedIn();
        assertThat(admin.all("/findings", "findings")).hasSize(1);
    }

    @Test
    void aNewSlaNeverReplacesAnother() {
        user.form("slas/new")
                .rejectsAt("maxDaysToFix", "maxDaysToFix", "-1")
                .save("severity", "HIGH", "maxDaysToFix", "30");
        user.form("slas/new")
                .rejectsAt("severity", "severity", "HIGH", "maxDaysToFix", "7")
                .save("maxDaysToFix", "90");
        String sla = user.drawerOf("slas", "Edit the SLA of 30 days");
        OpenForm edit = user.form(sla);

        edit.save("maxDaysToFix", "14", "allowExtensions", "true");
        edit.send("maxDaysToFix", "1").refused(409, "Someone else");

        assertThat(user.open("slas").html().select("tbody tr").eachText())
                .containsExactly("High Any 14 days Can be extended Edit", "Any Any 90 days Edit");
        user.press(sla + "/delete").isSignedIn();
        assertThat(admin.get("/admin/sla").ok().get("slas")).hasSize(1);
    }
}
