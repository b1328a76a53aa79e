package dev.merlon.peers;

import static dev.merlon.peers.PeerClient.bodyOf;
import static dev.merlon.peers.PeerClient.bom;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Client;
import dev.merlon.testing.Hit;
import dev.merlon.testing.Osv;
import dev.merlon.testing.SampleReports;
import dev.merlon.testing.Sarif;
import dev.merlon.testing.Server;
import dev.merlon.testing.TestResponse;
import dev.merlon.testing.Track;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import tools.jackson.databind.JsonNode;

class DependencyTrackTest {
    private static final String BOM = "/api/v1/bom";

    private final Client admin = Server.newTenant();
    private final PeerClient peer = new PeerClient(admin);

    @Test
    void aBomInBase64IsImportedAndReadBack() {
        // With line breaks and escaped slashes, and before the fields that say where it goes.
        String encoded = Base64.getMimeEncoder().encodeToString(bom("1.0", "critical", "low", "unknown"));
        String body = """
                {"bom": "%s", "projectName": "com.acme:shop", "projectVersion": "1.0", "autoCreate": true, "project": null,
                 "projectTags": [{"name": "web"}], "parentName": "all", "isLatest": null}""".formatted(encoded.replace("\r\n", "\\r\\n").replace("/", "\\/"));
        String token = bodyOf(200, peer.json("PUT", BOM, body)).get("token").asString();

        assertThat(peer.read("/api/v1/event/token/" + token).get("processing").asBoolean(true))
                .isFalse();
        assertThat(admin.get("/imports/" + token).okString("/import/repository"))
                .isEqualTo("com.acme-shop");
        String project = peer.read("/api/v1/project/lookup?name=com.acme:shop&version=1.0")
                .get("uuid")
                .asString();
        JsonNode findings = peer.read("/api/v1/finding/project/" + project);
        assertThat(findings.findValuesAsString("severity")).containsExactlyInAnyOrder("CRITICAL", "LOW", "UNASSIGNED");
        assertThat(findings.at("/0/component/group").asString()).isEqualTo("com.acme");
        assertThat(findings.at("/0/component/name").asString()).isEqualTo("cart");
        assertThat(findings.at("/0/vulnerability/description").asString()).isEqualTo("A flaw.");
        assertThat(findings.at("/0/vulnerability/cwes/0/cweId").asInt()).isEqualTo(79);
        JsonNode metrics = peer.read("/api/v1/metrics/project/" + project + "/current");
        assertThat(Stream.of("critical", "low", "unassigned", "components", "inheritedRiskScore")
                        .map(name -> metrics.get(name).asInt()))
                .containsExactly(1, 1, 1, 1, 16);

        TestResponse page = peer.get("/api/v1/finding/project/" + project + "?pageNumber=2&pageSize=2");
        assertThat(page.json()).containsExactly(findings.get(2));
        assertThat(page.headers().firstValue("X-Total-Count")).contains("3");
        peer.get("/api/v1/finding/project/" + project + "?epssFrom=0.5").refused(400, "epssFrom", "not supported");
    }

    @Test
    void versionsKeepTheirFindingsApartAndTheHighestFillsTheLists() {
        String first = peer.uploadBom("shop", "1.9", bom("1.0", "high"));
        String second = peer.uploadBom("shop", "1.10", bom("2.0"));
        peer.uploadBom("shop", "1.9.1", bom("1.0", "high"));
        peer.uploadBom("shop", "PR-12", bom("1.0", "high"));

        assertThat(advisoriesOf(first)).containsExactly("CVE-2099-1");
        assertThat(advisoriesOf(second)).isEmpty();
        assertThat(defaultBranch()).isEqualTo("1.10");
        assertThat(admin.all("/findings", "findings")).isEmpty();

        bodyOf(
                200,
                peer.json(
                        "PATCH",
                        "/api/v1/project/" + first,
                        Map.of("isLatest", true, "tags", List.of(Map.of("name", "web")))));
        peer.uploadBom("shop", "3.0", bom("2.0"));
        assertThat(defaultBranch()).isEqualTo("1.9");
        assertThat(admin.all("/findings", "findings")).hasSize(1);
    }

    @Test
    void aVersionLeavesARealDefaultBranchAlone() {
        admin.imports("repository=shop&branch=develop", Sarif.of(Hit.distinct(1)));
        peer.uploadBom("shop", "1.0", bom("1.0"), "isLatest=true");

        assertThat(defaultBranch()).isEqualTo("develop");
    }

    @Test
    void aProjectWithoutAVersionIsApartFromThoseWithOne() {
        String none = peer.uploadBom("shop", "", bom("1.0", "high"));
        String versioned = peer.uploadBom("shop", "1.0", bom("2.0"));
        String otherVersioned = peer.uploadBom("bank", "1.0", bom("1.0", "high"));
        String otherNone = peer.uploadBom("bank", "", bom("2.0"));

        assertThat(Stream.of(none, versioned, otherVersioned, otherNone)
                        .map(uuid -> advisoriesOf(uuid).size()))
                .containsExactly(1, 0, 1, 0);
    }

    @Test
    void aBomReplacesTheLastOneWhicheverToolWroteIt() {
        String project = peer.uploadBom("shop", "1.0", bom("1.0", "high"));
        byte[] byAnotherTool =
                new String(bom("2.0"), UTF_8).replace("maker", "other").getBytes(UTF_8);
        bodyOf(200, peer.form(BOM, "bom", byAnotherTool, "project=" + project));

        assertThat(advisoriesOf(project)).isEmpty();
    }

    @Test
    void aRenamedRepositoryKeepsItsProjects() {
        String project = peer.uploadBom("shop", "1.0", bom("1.0", "high"));
        String id = admin.get("/admin/repositories").okString("/repositories/0/id");
        admin.patch("/admin/repositories/" + id, Map.of("name", "acme/shop")).ok();

        assertThat(peer.uploadBom("Shop", "1.0", bom("2.0"))).isEqualTo(project);
        assertThat(admin.all("/admin/repositories", "repositories")).hasSize(1);
    }

    @Test
    void aVexDocumentSuppressesAFinding() {
        String project = peer.uploadBom("shop", "1.0", bom("1.0", "high", "low"));
        byte[] vex = """
                {"bomFormat": "CycloneDX", "specVersion": "1.5",
                 "metadata": {"component": {"type": "application", "bom-ref": "app", "name": "shop"}},
                 "vulnerabilities": [{"id": "CVE-2099-1", "affects": [{"ref": "app"}],
                                      "analysis": {"state": "not_affected", "justification": "code_not_reachable"}},
                                     {"id": "CVE-2099-7", "affects": [{"ref": "app"}]}]}""".getBytes(UTF_8);
        peer.form(BOM, "bom", vex, "project=" + project).refused(400, "/api/v1/vex");
        peer.form("/api/v1/vex", "vex", bom("2.0"), "project=" + project).refused(400, "/api/v1/bom");
        bodyOf(
                200,
                peer.json("PUT", "/api/v1/vex", Map.of("projectName", "shop", "projectVersion", "1.0", "vex", vex)));

        assertThat(advisoriesOf(project)).containsExactly("CVE-2099-2");
        JsonNode decided = peer.read("/api/v1/finding/project/" + project + "?suppressed=true&hasAnalysis=true");
        assertThat(decided.findValuesAsString("state")).containsExactly("NOT_AFFECTED");
        assertThat(peer.read("/api/v1/metrics/project/" + project + "/current")
                        .get("suppressed")
                        .asInt())
                .isEqualTo(1);
    }

    @Test
    void aDeniedLicenceIsAViolation() {
        admin.put("/admin/policy", Map.of("licenses", Map.of("deny", List.of("GPL-3.0-only"))))
                .ok();
        String project = peer.uploadBom("shop", "1.0", bom("1.0"));

        JsonNode violations = peer.read("/api/v1/violation/project/" + project);
        assertThat(violations.findValuesAsString("violationState")).containsExactly("FAIL");
        assertThat(violations.at("/0/component/name").asString()).isEqualTo("cart");
        assertThat(advisoriesOf(project)).isEmpty();
    }

    @Test
    void projectsAreCreatedListedAndDeleted() {
        Map<String, String> bank = Map.of("name", "bank", "version", "1.0", "classifier", "APPLICATION");
        bodyOf(201, peer.json("PUT", "/api/v1/project", bank));
        peer.json("PUT", "/api/v1/project", bank).refused(409);
        String shop = peer.uploadBom("shop", "1.0", bom("1.0", "high"));

        assertThat(peer.read("/api/v1/project").findValuesAsString("name")).containsExactly("bank", "shop");
        assertThat(bodyOf(200, peer.json("GET", "/api/v1/project", "name=shop&excludeInactive=true"))
                        .findValuesAsString("uuid"))
                .containsExactly(shop);
        peer.json("DELETE", "/api/v1/project/" + shop, "{}").noContent();
        peer.get("/api/v1/project/" + shop).refused(404);
        assertThat(admin.all("/findings", "findings")).isEmpty();
    }

    @Test
    void aRetiredProjectDoesNotLookClean() {
        String project = peer.uploadBom("shop", "1.0", bom("1.0", "high"));
        admin.delete("/imports/streams/" + admin.get("/imports/streams").okString("/streams/0/id"))
                .ok();

        peer.get("/api/v1/finding/project/" + project).refused(409, "upload the BOM again");
        assertThat(peer.read("/api/v1/project?excludeInactive=true")).isEmpty();
        peer.uploadBom("shop", "1.0", bom("1.0", "high"));
        assertThat(advisoriesOf(project)).hasSize(1);
    }

    @Test
    void theOldServersUuidWorksOnceItIsRegistered() {
        String old = UUID.randomUUID().toString();
        peer.form(BOM, "bom", bom("1.0", "high"), "project=" + old).refused(404, "migrated");
        Map<String, Object> aliases =
                Map.of("projects", List.of(Map.of("uuid", old, "name", "shop", "version", "1.0")));
        admin.post("/imports/aliases", aliases).ok();
        admin.post("/imports/aliases", aliases).ok();
        bodyOf(200, peer.form(BOM, "bom", bom("1.0", "high"), "project=" + old));

        assertThat(advisoriesOf(old)).hasSize(1);
        assertThat(admin.all("/findings?repository=shop", "findings")).hasSize(1);
    }

    @Test
    void aTokenIsDescribedByWhatItMayDo() {
        JsonNode team = new PeerClient(admin.withScopes("read")).read("/api/v1/team/self");

        assertThat(team.get("permissions").findValuesAsString("name"))
                .containsExactly("VIEW_PORTFOLIO", "VIEW_VULNERABILITY", "VIEW_POLICY_VIOLATION");
    }

    @Test
    void aRejectedUploadLeavesNothingBehind() {
        String start = "{\"projectName\": \"shop\", \"autoCreate\": true, ";
        String good = "\"bom\": \"" + Base64.getEncoder().encodeToString(bom("1.0")) + "\"";
        peer.json("PUT", BOM, start + "\"bom\": \"no base64!\"}").refused(400, "bom", "base64");
        peer.json("PUT", BOM, start + "\"bom\": {}}").refused(400, "bom", "base64");
        peer.json("PUT", BOM, start + good).refused(400, "complete JSON object");
        peer.json("PUT", BOM, start + good + "," + good + "}").refused(400, "twice");
        peer.json("PUT", BOM, start + good + ", \"projectVersion\": [1]}").refused(400, "projectVersion");
        peer.json("PUT", BOM, start + good + ", \"projectVerson\": \"1\"}")
                .refused(400, "did you mean \"projectVersion\"");
        peer.json("PUT", BOM, start + good + ", \"isActive\": false}").refused(400, "isActive");
        peer.json("PUT", BOM, start + "\"parentName\": \"" + "a".repeat(100_000) + "\"}")
                .refused(413);
        peer.json("PUT", BOM, "{\"projectName\": \"shop\"}").refused(400, "bom is required");
        peer.json("POST", BOM, start + good + "}").refused(400, "multipart");
        peer.form(BOM, "bom", bom("1.0"), "projectName=shop").refused(404, "autoCreate=true");
        peer.form(BOM, "bom", bom("1.0"), "autoCreate=true").refused(400, "projectName");
        peer.form(BOM, "bom", Sarif.of().bytes(), "projectName=shop", "autoCreate=true")
                .refused(400, "sarif");

        assertThat(admin.all("/admin/repositories", "repositories")).isEmpty();
    }

    @Test
    void aVersionLeavesAnAssumedDefaultBranchThatHasScansAlone() {
        admin.imports("repository=shop", Sarif.of(Hit.distinct(1)));
        peer.uploadBom("shop", "1.0", bom("1.0"));

        assertThat(defaultBranch()).isEqualTo("main");
    }

    @ParameterizedTest
    @CsvSource({"1.0,''", "'',1.0"})
    void aMigratedProjectHasItsOwnFindingsUntilItIsDeleted(String first, String second) {
        String one = migrate(first, "CVE-2099-1");
        String other = migrate(second, "CVE-2099-2");

        assertThat(advisoriesOf(one)).containsExactly("CVE-2099-1");
        assertThat(advisoriesOf(other)).containsExactly("CVE-2099-2");
        peer.json("DELETE", "/api/v1/project/" + one, "{}").noContent();
        assertThat(advisoriesOf(other)).containsExactly("CVE-2099-2");
        assertThat(admin.all("/findings?branchScope=all", "findings")).hasSize(1);
    }

    @Test
    void packagesThatNothingHasCheckedDoNotLookClean() {
        String project =
                peer.uploadBom("shop", "1.0", SampleReports.sbom("maker", List.of("npm/peer-plain@1.0.0"), ""));

        peer.get("/api/v1/finding/project/" + project).refused(409, "/operator/intel/osv");
        peer.get("/api/v1/metrics/project/" + project + "/current").refused(409, "/operator/intel/osv");
        assertThat(peer.read("/api/v1/violation/project/" + project)).isEmpty();
        try {
            Osv.load(Osv.npm("GHSA-peer", "peer-plain", "2.0.0"));
            assertThat(advisoriesOf(project)).singleElement().asString().isEqualToIgnoringCase("GHSA-peer");
            String python = peer.uploadBom("bank", "1.0", SampleReports.sbom("maker", List.of("pypi/plain@1.0"), ""));
            peer.get("/api/v1/finding/project/" + python).refused(409, "/operator/intel/osv");
            assertThat(advisoriesOf(peer.uploadBom("scanned", "1.0", bom("1.0", "high"))))
                    .hasSize(1);
        } finally {
            Osv.clear();
        }
    }

    /** Sends a version's findings and then its id, as the client does. Returns that id. */
    private String migrate(String version, String advisory) {
        admin.upload("", Track.export(version, Track.of("npm/cart" + version + "@1.0.0", advisory, "HIGH")))
                .ok();
        String uuid = UUID.randomUUID().toString();
        Map<String, String> alias = new HashMap<>(Map.of("uuid", uuid, "name", "acme/shop", "version", version));
        alias.values().remove("");
        admin.post("/imports/aliases", Map.of("projects", List.of(alias))).ok();
        return uuid;
    }

    private List<String> advisoriesOf(String project) {
        return peer.read("/api/v1/finding/project/" + project).findValuesAsString("vulnId");
    }

    private String defaultBranch() {
        return admin.get("/admin/repositories").okString("/repositories/0/defaultBranch");
    }
}
