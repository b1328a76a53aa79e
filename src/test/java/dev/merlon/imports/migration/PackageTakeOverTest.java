package dev.merlon.imports.migration;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Client;
import dev.merlon.testing.Dojo;
import dev.merlon.testing.Osv;
import dev.merlon.testing.SampleReports;
import dev.merlon.testing.SampleReports.Flaw;
import dev.merlon.testing.TestResponse;
import dev.merlon.testing.Track;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class PackageTakeOverTest extends MigrationFixture {
    private static final Flaw FIRST = Flaw.of("cart", "1.0.0", "CVE-2099-1", "Low");
    private static final Flaw SECOND = Flaw.of("cart", "1.0.0", "CVE-2099-2", "High");
    private static final Flaw OTHER = Flaw.of("pay", "2.0.0", "CVE-2099-3", "High");
    private static final String LOCK_FILE = "package-lock.json";

    @Test
    void aPackagesAdvisoriesAreOneFindingHoweverTheyArrive() {
        migrate(Dojo.trivy(1, FIRST, LOCK_FILE).falsePositive());
        migrate(Dojo.trivy(2, SECOND, LOCK_FILE).with("date", "2024-06-01"));
        migrate(Dojo.trivy(3, Flaw.of("cart", "1.0.0", "CVE-2099-9", "High"), LOCK_FILE)
                .closedAt("2024-07-01T00:00:00Z"));
        String id = id(only());
        List<String> advisories = List.of("CVE-2099-1 allowlisted 2024-03-01", "CVE-2099-2 open 2024-06-01");
        assertThat(advisories(only())).containsExactlyInAnyOrderElementsOf(advisories);

        // The package was upgraded in the meantime, and the scanner rates the first advisory higher than the peer did.
        scan(SampleReports.trivy(Flaw.of("cart", "1.0.1", "CVE-2099-1", "Critical"), SECOND.at("1.0.1")));

        assertThat(id(only())).isEqualTo(id);
        assertThat(advisories(only())).containsExactlyInAnyOrderElementsOf(advisories);
    }

    @Test
    void anotherToolTakesAPackageOverButClosesNone() {
        migrate(
                Dojo.ofPackage(1, "Snyk Scan", FIRST)
                        .with("file_path", "shop > cart")
                        .falsePositive(),
                Dojo.ofPackage(2, "Snyk Scan", OTHER));

        assertThat(scan(SampleReports.grype(Flaw.of("cart", "1.0.0", "GHSA-2222-3333-4444", "Low")
                                .alias("CVE-2099-1")))
                        .get("new")
                        .asInt())
                .isZero();

        assertThat(states("ruleId")).containsExactlyInAnyOrder("cart allowlisted", "pay open");
    }

    @Test
    void anImageThatTrivyNamesKeepsItsId() {
        migrate(Dojo.trivy(1, FIRST, "acme/shop:1.0 (debian 12.5)").falsePositive(), Dojo.trivy(2, OTHER, "Node.js"));
        String id = id(only());

        scan(SampleReports.trivyImage("acme/shop:1.1", FIRST, OTHER));

        assertThat(id(only())).isEqualTo(id);
        assertThat(advisories(only()))
                .containsExactlyInAnyOrder("CVE-2099-1 allowlisted 2024-03-01", "CVE-2099-3 open 2024-03-01");
    }

    @Test
    void aLanguagesPackageInAClusterBelongsToItsOwnWorkloadsImage() {
        migrate(
                Dojo.trivy(1, FIRST, "acme/web:1 (debian 12.5)").with("service", "shop / Deployment / web"),
                Dojo.trivy(2, FIRST, "acme/job:1 (debian 12.5)").with("service", "shop / Deployment / job"),
                Dojo.trivy(3, OTHER, "Node.js").with("service", "shop / Deployment / job"));

        assertThat(all().stream()
                        .map(image -> image.get("ruleId").asString() + " "
                                + advisories(image).size()))
                .containsExactlyInAnyOrder("acme/web 1", "acme/job 2");
    }

    @Test
    void thePackagesOfAnUnnamedImageAreMergedIntoEachImageThatHasThem() {
        migrate(Dojo.trivy(1, FIRST, "Node.js").falsePositive().note("Unused"), Dojo.trivy(2, OTHER, "Node.js"));

        scan(SampleReports.trivyImage("acme/shop:1.1", FIRST, OTHER));
        scan(SampleReports.trivyImage("acme/worker:1.1", FIRST));

        assertThat(states("ruleId"))
                .containsExactlyInAnyOrder(
                        "cart archived merged", "pay archived merged", "acme/shop open", "acme/worker allowlisted");
        JsonNode shop = all().get(2);
        assertThat(shop.get("createdAt").asString()).startsWith(Dojo.FIRST_SEEN);
        assertThat(advisories(shop))
                .containsExactlyInAnyOrder("CVE-2099-1 allowlisted 2024-03-01", "CVE-2099-3 open 2024-03-01");
        assertThat(history(shop, "comment")).hasSize(1);

        migrate(Dojo.trivy(2, OTHER, "Node.js").falsePositive());
        assertThat(read(shop).get("status").asString()).isEqualTo("false_positive");
    }

    @Test
    void aBomOnDependencyTracksRouteContinuesItsProjectsVersion() {
        migrate(Track.export(
                "1.0",
                Track.of("npm/cart@1.0.0", "CVE-2099-1", "LOW").analysed("FALSE_POSITIVE", true),
                Track.of("maven/com.acme/pay@3.0", "CVE-2099-4", "HIGH")));
        String flaw = "\"vulnerabilities\": [{\"id\": \"CVE-2099-1\", \"affects\": [{\"ref\": \"npm/cart@1.0.0\"}]}]";
        byte[] bom = SampleReports.sbom("builder", List.of("npm/cart@1.0.0"), flaw);

        TestResponse response = tenant.put(
                "/api/v1/bom",
                Map.of("projectName", "acme/shop", "projectVersion", "1.0", "autoCreate", true, "bom", bom));

        assertThat(response.status()).isEqualTo(200);

        assertThat(states("ruleId")).containsExactlyInAnyOrder("cart allowlisted", "com.acme:pay fixed");
    }

    @Test
    void aLockFilesPackageIsNotMergedIntoAnImage() {
        migrate(Dojo.trivy(1, FIRST, LOCK_FILE).falsePositive());

        scan(SampleReports.trivyImage("acme/shop:1.1", FIRST));

        assertThat(states("ruleId")).containsExactly("cart allowlisted", "acme/shop open");
    }

    @Test
    void aMigrationAfterTheScanDecidesOnTheImagesAdvisory() {
        scan(SampleReports.trivyImage("acme/shop:1.1", FIRST, OTHER));

        migrate(Dojo.trivy(1, FIRST, "Node.js").falsePositive());

        assertThat(advisories(only()))
                .contains("CVE-2099-1 allowlisted 2024-03-01")
                .hasSize(2);
    }

    @Test
    void anSbomClosesWhatItNoLongerListsAndMerlonsOwnMatchesTakeOverTheRest() {
        migrate(Track.export(
                "1.0",
                Track.of("npm/migrated-cart@1.0.0", "CVE-2099-1", "LOW").analysed("FALSE_POSITIVE", true),
                Track.of("npm/removed@1.0.0", "CVE-2099-2", "HIGH"),
                Track.of("npm/sound@1.0.0", "CVE-2099-3", "HIGH"),
                Track.of("maven/com.acme/pay@3.0", "CVE-2099-4", "HIGH")));
        List<String> ids = Client.texts(all(), "id");
        byte[] sbom = SampleReports.sbom("builder", List.of("npm/migrated-cart@1.0.0", "npm/sound@1.0.0"), "");

        scan(sbom);
        assertThat(states("ruleId"))
                .containsExactlyInAnyOrder(
                        "migrated-cart allowlisted", "removed fixed", "sound open", "com.acme:pay open");

        try {
            Osv.load(Osv.npm("GHSA-2222-3333-4444", "migrated-cart", "2.0.0")
                    .with("\"aliases\": [\"CVE-2099-1\"], \"database_specific\": {\"severity\": \"CRITICAL\"}"));
            Osv.awaitMatched();
            assertThat(states("ruleId", "tool")).contains("migrated-cart merlon allowlisted");
            scan(sbom);
        } finally {
            Osv.clear();
        }
        assertThat(states("ruleId"))
                .contains("migrated-cart allowlisted", "sound fixed no longer reported", "com.acme:pay open");
        assertThat(Client.texts(all(), "id")).containsExactlyElementsOf(ids);
    }
}
