package dev.merlon.api;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.domain.Ids;
import dev.merlon.testing.Client;
import dev.merlon.testing.SampleReports;
import dev.merlon.testing.ServedKind;
import dev.merlon.testing.Server;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** The requests that the API's public command-line client makes. */
class PublicClientTest {
    private static final Client ADMIN = Server.newTenant();

    @BeforeAll
    static void importOneOfEachKind() {
        for (ServedKind kind : ServedKind.values()) {
            kind.scan(ADMIN, "repository=acme/shop&category=" + kind, "one");
        }
    }

    @ParameterizedTest
    @CsvSource({"Secrets, SecretsCredentials", "BugHunting, BugHunt"})
    void findingsTakesTheClientsTypeNames(String sent, String type) {
        Map<String, Object> query =
                Map.of("pageSize", 100, "page", 1, "repository", List.of("shop"), "type", List.of(sent));

        assertThat(ADMIN.post("/admin/findings", Map.of("query", query)).ok().get("findings"))
                .extracting(finding -> finding.get("type").asString())
                .containsExactly(type);
    }

    @Test
    void statusCountsTheOpenFindings() {
        JsonNode overview =
                ADMIN.post("/admin/metrics/overview", Map.of("query", Map.of())).ok();

        assertThat(overview.get("open").asInt()).isEqualTo(ServedKind.values().length);
        assertThat(overview.get("openBySeverity"))
                .isEqualTo(ADMIN.get("/admin/metrics").ok().at("/open/bySeverity"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"sast", "sca/dependencies", "sca/containers", "secrets", "dast/pentest", "dast/bughunt", "cspm"})
    void theGateGetsATotalFromEachList(String list) {
        String path = "/" + list + "/findings?status=open&limit=1&severity=";

        assertThat(Stream.of("critical", "high", "medium", "low")
                        .mapToInt(severity ->
                                ADMIN.get(path + severity + "&repository=shop").okInt("/total"))
                        .sum())
                .isEqualTo(1);
    }

    @Test
    void anSbomIsOfTheRepositoryOrOfOneFolder() {
        Client admin = Server.newTenant();
        admin.upload(
                        "repository=acme/mono&path=api&commit=c1",
                        SampleReports.sbom("maker", List.of("npm/cart@1.0.0"), ""))
                .ok();
        String repository = admin.upload(
                        "repository=acme/mono&path=web&commit=c2",
                        SampleReports.sbom("maker", List.of("npm/pay@1.0.0"), ""))
                .okString("/import/repositoryId");
        String path = "/context/sboms/repository/" + repository;

        JsonNode whole = admin.get(path + "/latest").ok().at("/sboms/0");
        JsonNode folder = admin.get(path + "/project/" + Ids.ofProject(repository, "api"))
                .ok()
                .at("/sboms/0");

        assertThat(whole.get("commitSha").asString()).isEqualTo("c2");
        assertThat(whole.at("/cdxGen/components").findValuesAsString("purl")).hasSize(2);
        assertThat(folder.at("/cdxGen/components").findValuesAsString("purl")).containsExactly("pkg:npm/cart@1.0.0");
        admin.get(path + "/project/" + UUID.randomUUID()).refused(404);
    }
}
