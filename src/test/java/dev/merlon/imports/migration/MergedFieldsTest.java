package dev.merlon.imports.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.actions.Action;
import dev.merlon.testing.Dojo;
import dev.merlon.testing.Hit;
import dev.merlon.testing.SampleReports;
import dev.merlon.testing.SampleReports.Flaw;
import dev.merlon.testing.Sarif;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class MergedFieldsTest extends MigrationFixture {
    private static final Flaw CART = Flaw.of("cart", "1.0.0", "CVE-2099-1", "Critical");
    private static final Flaw PAY = Flaw.of("pay", "2.0.0", "CVE-2099-2", "High");

    @Test
    void anImageGetsItsPackagesAssigneeAndAnOverrideThatCoversOnlyThatPackage() {
        migrate(Dojo.trivy(1, CART, "Node.js"));
        String cart = id(only());
        Action.named("assign").with("assignee", "dev@example.com").on(cart).apply(tenant);
        override(cart, "LOW", "LOW");

        scan(SampleReports.trivyImage("acme/shop:1.1", CART));
        scan(SampleReports.trivyImage("acme/worker:1.1", CART, PAY));

        JsonNode shop = image("acme/shop");
        assertThat(shop.get("assignee").asString()).isEqualTo("dev@example.com");
        assertThat(shop.get("userNotes").asString()).isEqualTo("Internal");
        assertThat(shop.get("severity").asString()).isEqualToIgnoringCase("low");
        assertThat(history(shop, "assign")).hasSize(1);
        assertThat(history(shop, "override")).hasSize(3);
        assertThat(image("acme/worker").get("severity").asString()).isEqualToIgnoringCase("high");
    }

    @Test
    void theHighestOfSeveralOverridesWins() {
        migrate(Dojo.trivy(1, CART, "Node.js"), Dojo.trivy(2, PAY, "Node.js").with("date", "2024-03-02"));
        override(id(all().get(0)), "MEDIUM", "LOW");
        override(id(all().get(1)), "LOW", "URGENT");

        scan(SampleReports.trivyImage("acme/shop:1.1", CART, PAY));

        JsonNode shop = image("acme/shop");
        assertThat(tenant.all("/findings/" + id(shop) + "/history", "entries"))
                .filteredOn(entry -> entry.path("field").asString("").endsWith("Override"))
                .extracting(entry -> entry.get("to").asString())
                .containsExactlyInAnyOrder("MEDIUM", "URGENT");
        assertThat(shop.get("priorityLabel").asString()).isEqualToIgnoringCase("urgent");
        assertThat(shop.get("severity").asString()).isEqualToIgnoringCase("high");
    }

    @Test
    void aFeatureBranchGetsNoOverrideByAGuess() {
        Hit bare = Hit.of("sqli", "app.py", 10, null);
        migrate(Dojo.sarif(1, bare).inTest("branch_tag", "main"));
        override(id(only()), "LOW", "LOW");

        scan("&branch=feature", Sarif.of(bare.at(30)).bytes());

        assertThat(all()).hasSize(2);
    }

    private void override(String id, String severity, String priority) {
        Action.named("override")
                .with("severityOverride", severity)
                .with("priorityOverride", priority)
                .with("userNotes", "Internal")
                .on(id)
                .apply(tenant);
    }

    private JsonNode image(String name) {
        return read(all().stream()
                .filter(each -> each.get("ruleId").asString().equals(name))
                .findFirst()
                .orElseThrow());
    }
}
