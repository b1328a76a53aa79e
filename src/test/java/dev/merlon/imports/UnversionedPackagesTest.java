package dev.merlon.imports;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Client;
import dev.merlon.testing.Server;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** npm and Dependabot name a package and its manifest, but not its version. */
class UnversionedPackagesTest {
    private final Client tenant = Server.newTenant();

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aResultWithoutAVersionIsTheSameFindingAsOneWithIt(boolean isNpmFirst) {
        upload("c1", isNpmFirst ? npm(true) : grype("1.2.0"));
        String id = onlyFinding().get("id").asString();
        upload("c1", isNpmFirst ? grype("1.2.0") : npm(true));
        upload("c2", grype("1.2.1"));
        upload("c2", npm(true));

        assertThat(onlyFinding().get("id").asString()).isEqualTo(id);
        assertThat(onlyFinding().get("version").asString()).isEqualTo("1.2.1");

        upload("c3", npm(false));
        assertThat(findings()).hasSize(1);
        upload("c3", grype());
        assertThat(findings()).isEmpty();

        upload("c4", npm(true));
        assertThat(onlyFinding().get("id").asString()).isEqualTo(id);
    }

    @Test
    void itJoinsNeitherOfTwoVersionsThatAreInstalledSideBySide() {
        upload("c1", grype("1.2.0", "2.0.0"));
        upload("c1", npm(true));

        assertThat(findings()).hasSize(3);
    }

    private void upload(String commit, String report) {
        tenant.upload(
                        "repository=acme/shop&commit=" + commit,
                        report.replace('\'', '"').getBytes(UTF_8))
                .ok();
    }

    private List<JsonNode> findings() {
        return tenant.all("/sca/dependencies/findings?repository=acme/shop&isFixed=false", "findings");
    }

    private JsonNode onlyFinding() {
        List<JsonNode> findings = findings();
        assertThat(findings).hasSize(1);
        return findings.get(0);
    }

    private static String npm(boolean isVulnerable) {
        String entry =
                "'acme-merge':{'via':[{'url':'https://advisories.example/GHSA-2222-3333-4444','severity':'high'}]}";
        return "{'auditReportVersion':2,'vulnerabilities':{%s}}".formatted(isVulnerable ? entry : "");
    }

    private static String grype(String... versions) {
        String matches =
                Stream.of(versions).map(version -> """
                        {'vulnerability':{'id':'GHSA-2222-3333-4444','severity':'High'},
                         'artifact':{'purl':'pkg:npm/acme-merge@%s','locations':[{'path':'/package-lock.json'}]}}""".formatted(version)).collect(Collectors.joining(","));
        return "{'matches':[%s],'source':{'type':'directory','target':'.'},'descriptor':{'name':'grype'}}"
                .formatted(matches);
    }
}
