package dev.merlon.advisories;

import static dev.merlon.advisories.Sboms.findings;
import static dev.merlon.advisories.Sboms.matches;
import static dev.merlon.advisories.Sboms.send;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.api.findings.Mirror;
import dev.merlon.testing.Client;
import dev.merlon.testing.Counts;
import dev.merlon.testing.Osv;
import dev.merlon.testing.SampleReports;
import dev.merlon.testing.SampleReports.Flaw;
import dev.merlon.testing.Sarif;
import dev.merlon.testing.Server;
import java.util.List;
import java.util.Map;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.apache.commons.lang3.ArrayUtils;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.JsonNode;

/** Matching a package list during its import. */
class ImportMatchingTest {
    private static final Osv PAD = Osv.npm("GHSA-pad1", "osv-pad", "2.0.0").with("'aliases':['CVE-2095-1001']");
    private static final String OLD = "npm/osv-pad@1.0.0";
    private static final String FIXED = "npm/osv-pad@2.0.0";
    private static final String MATCH = "osv-pad 1.0.0 CVE-2095-1001";

    private final Client tenant = Server.newTenant();

    @AfterEach
    void clear() {
        Osv.clear();
    }

    @Test
    void aMatchIsAnOrdinaryFindingThatGatesAndIsFixedByAnUpgrade() {
        Osv.load(PAD);
        Mirror mirror = new Mirror(tenant);

        JsonNode receipt = send(tenant, "commit=c1&failOn=HIGH", Sboms.of(OLD, "npm/osv-calm@1.0.0"));

        assertThat(Counts.of(receipt)).isEqualTo(new Counts(1, 0, 0, 0));
        assertThat(receipt.at("/counts/unchecked").asInt(-1)).isZero();
        assertThat(receipt.get("warnings")).isEmpty();
        assertThat(receipt.at("/gate/findings/0/advisories/0/id").asString()).isEqualTo("CVE-2095-1001");
        JsonNode finding =
                findings(tenant, "tool=merlon&kind=dependency&hasFix=true").get(0);
        assertThat(finding.get("severity").asString()).isEqualTo("HIGH");
        assertThat(tenant.all("/imports/streams", "streams")).hasSize(1);
        assertThat(Counts.of(send(tenant, "commit=c2", Sboms.of(OLD)))).isEqualTo(new Counts(0, 1, 0, 0));
        mirror.assertEqualsTheLists("the match");

        receipt = send(tenant, "commit=c3&failOn=HIGH", Sboms.of(FIXED));

        assertThat(Counts.of(receipt)).isEqualTo(new Counts(0, 0, 0, 1));
        assertThat(receipt.at("/gate/passed").asBoolean()).isTrue();
        assertThat(findings(tenant, "status=fixed").get(0).has("closedReason")).isFalse();
        mirror.assertEqualsTheLists("the upgrade");
    }

    @Test
    void everyEcosystemIsMatchedByItsOwnNamesAndOrder() {
        String[][] rows = {
            {"npm", "@osv/pad", "1.10.0", "npm/%40osv/pad@%s", "1.9.0"},
            {"PyPI", "Osv_Py.Lib", "1.0", "pypi/osv-py-lib@%s", "1.0rc1"},
            {"Maven", "dev.osv:lib", "1.0", "maven/dev.osv/lib@%s", "1.0-SNAPSHOT"},
            {"Go", "example.com/Osv/lib", "1.2.0", "golang/example.com/osv/lib@v%s", "1.2.0-rc.1"},
            {"crates.io", "osv-crate", "0.10.0", "cargo/osv-crate@%s", "0.9.0"},
            {"RubyGems", "osv-gem", "1.0.0", "gem/osv-gem@%s", "1.0.0.pre"},
            {"Packagist:https://packages.example/8", "osv/lib", "1.0.0", "composer/osv/lib@v%s", "1.0.0-RC1"},
            {"NuGet", "Osv.Lib", "1.0.0.1", "nuget/osv.lib@%s", "1.0.0"},
            {"Pub", "osv_pub", "1.0.0", "pub/osv_pub@%s", "1.0.0-dev.1"},
            {"Debian:12", "osv-src", "1.0-1", "deb/debian/libosv@%s?upstream=osv-src&distro=bookworm", "1.0~rc1-1"},
            {"Ubuntu:Pro:22.04:LTS", "osv-src", "2.0-1", "deb/ubuntu/osv-src@%s?distro=ubuntu-22.04", "2.0-0ubuntu1"},
            {"Alpine:v3.19", "osv-src", "1.0-r10", "apk/alpine/osv-libs@%s?upstream=osv-src&distro=3.19.1", "1.0-r9"}
        };
        Osv.load(Stream.of(rows)
                .map(row -> Osv.of("OSV-TEST-" + row[0].split(":", 2)[0]).fixedIn(row[0], row[1], row[2]))
                .toArray(Osv[]::new));
        IntFunction<byte[]> sbomAt = column -> Sboms.of(
                Stream.of(rows).map(row -> row[3].replace("%s", row[column])).toArray(String[]::new));

        assertThat(send(tenant, "", sbomAt.apply(2)).at("/counts/unchecked").asInt(-1))
                .isZero();
        assertThat(matches(tenant, "")).isEmpty();
        send(tenant, "", sbomAt.apply(4));
        assertThat(matches(tenant, ""))
                .map(match -> match.substring(match.indexOf("TEST-") + 5))
                .containsExactlyInAnyOrderElementsOf(
                        Stream.of(rows).map(row -> row[0].split(":", 2)[0]).toList());
    }

    @Test
    void aDistributionsPackageIsMatchedByReleaseAndSource() {
        Osv.load(
                Osv.of("DSA-1-1")
                        .fixedIn("Debian:12", "osv-ssl", "3.0-2")
                        .with("'upstream':['CVE-2095-1','CVE-2095-2']"),
                Osv.of("DSA-2-1")
                        .fixedIn("Debian:12", "osv-ssl", "3.0-3")
                        .with("'upstream':['CVE-2095-1'],'related':['DSA-1-1']"),
                Osv.of("DEBIAN-CVE-2095-3").fixedIn("Debian:12", "osv-ssl", "3.0-3"),
                Osv.of("DSA-3-1").fixedIn("Debian:11", "osv-ssl", "9.0"),
                Osv.of("DSA-4-1").fixedIn("Debian:12", "libosv3", "9:9.0"),
                Osv.of("USN-1-1").fixedIn("Ubuntu:Pro:FIPS:22.04:LTS", "osv-ssl", "9.0"));

        send(
                tenant,
                "",
                Sboms.ofImage(
                        "acme/web:1",
                        "deb/debian/libosv3@1:7.0?upstream=osv-ssl%403.0-1&distro=debian-12.4",
                        "deb/ubuntu/osv-ssl@3.0?distro=ubuntu-22.04"));

        assertThat(findings(tenant, "kind=container")).hasSize(1);
        assertThat(matches(tenant, ""))
                .containsExactly("libosv3 1:7.0 CVE-2095-3", "libosv3 1:7.0 DSA-1-1", "libosv3 1:7.0 DSA-2-1");
    }

    @Test
    void aliasesMergeGitRangesAreSkippedAndMalwareIsCritical() {
        Osv.load(
                PAD,
                Osv.npm("TEST-1", "osv-pad", "1.5.0").with("'aliases':['CVE-2095-1001']"),
                Osv.of("TEST-2").affects("npm", "osv-pad", "'ranges':[{'type':'GIT','events':[{'introduced':'0'}]}]"),
                Osv.npm("TEST-3", "osv-pad", "2.0.0").withdrawn(),
                Osv.of("MAL-2095-1").affects("npm", "osv-evil", "'versions':['6.6.6']"));

        send(tenant, "", Sboms.of(OLD, "npm/osv-evil@6.6.6"));

        assertThat(matches(tenant, "")).containsExactly("osv-evil 6.6.6 MAL-2095-1", MATCH);
        assertThat(Client.texts(findings(tenant, "sortBy=severity"), "severity"))
                .containsExactly("CRITICAL", "HIGH");
    }

    @Test
    void aPackageWithoutAVersionMatchesOnlyIfItIsMalicious() {
        String always = "'ranges':[{'type':'SEMVER','events':[{'introduced':'0'}]}]";
        Osv.load(
                Osv.of("TEST-1").affects("npm", "osv-pad", always),
                Osv.of("MAL-2095-1").affects("npm", "osv-evil", always));

        send(tenant, "", Sboms.of("npm/osv-pad", "npm/osv-evil"));
        assertThat(matches(tenant, "")).containsExactly("osv-evil  MAL-2095-1");

        send(tenant, "", Sboms.of("npm/osv-pad@%5E1.0.0"));
        assertThat(matches(tenant, "")).containsExactly("osv-pad ^1.0.0 TEST-1");
    }

    @Test
    void aPolicyAndOwnersApplyToAMatchThatNoUploadBrought() {
        String repository = "/admin/repositories/"
                + send(tenant, "", Sboms.json("""
                {'SchemaVersion':2,'ArtifactName':'.','ArtifactType':'filesystem','Results':[{'Target':'web/package-lock.json',
                 'Class':'lang-pkgs','Type':'npm','Packages':[{'Name':'osv-pad','Version':'1.0.0'}]}]}""")).get("repositoryId").asString();
        tenant.put(repository + "/codeowners", "/web/ @acme/web").ok();
        tenant.put("/admin/policy", Map.of("severityRules", List.of(Map.of("rule", "osv-pad", "severity", "LOW"))))
                .ok();

        Osv.load(PAD);

        assertThat(findings(tenant, "fileOwnerName=acme/web&severity=LOW&tool=merlon"))
                .hasSize(1);
    }

    @Test
    void packagesThatCannotBeCheckedAreCountedAndExplained() {
        assertThat(send(tenant, "", Sboms.of(OLD, FIXED))
                        .at("/counts/unchecked")
                        .asInt())
                .isEqualTo(2);
        Osv.load(PAD, Osv.of("TEST-1").fixedIn("Debian:12", "osv-ssl", "1.0"));
        String[] unchecked = {
            "hex/osv-hex@1.0.0",
            "npm/osv-pad",
            "npm/osv-pad@%3E%3D1.0.0",
            "pypi/osv-py@1.0",
            "deb/debian/osv-ssl@0.1",
            "deb/debian/osv-ssl@0.2?distro=debian-13"
        };

        JsonNode receipt = send(tenant, "failOn=CRITICAL", Sboms.of(unchecked));

        assertThat(receipt.at("/counts/unchecked").asInt()).isEqualTo(6);
        assertThat(receipt.at("/gate/passed").asBoolean()).isFalse();
        assertThat(receipt.get("warnings").toString())
                .contains(
                        "does not match its ecosystem", "no exact version", "no numbered release", "(PyPI, Debian:13)");
        assertThat(matches(tenant, "")).as("an unchecked package is not fixed").containsExactly(MATCH);

        receipt = send(tenant, "failOn=CRITICAL", Sboms.of(FIXED, unchecked[0]));

        assertThat(receipt.at("/gate/passed").asBoolean()).isTrue();
        assertThat(receipt.at("/gate/reason").asString()).contains("could not check 1 of the packages");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void aScannersFindingAndMerlonsAreOneWithOneSetOfDecisions(boolean isScannerFirst) {
        Osv.load(PAD);
        List<byte[]> reports =
                List.of(SampleReports.trivy(Flaw.of("osv-pad", "1.0.0", "CVE-2095-1001", "High")), Sboms.of(OLD));
        send(tenant, "", reports.get(isScannerFirst ? 0 : 1));
        String id = findings(tenant, "").get(0).get("id").asString();
        tenant.post(
                        "/findings/actions",
                        Map.of(
                                "action",
                                "allowlist",
                                "findingIds",
                                List.of(id),
                                "allowlistType",
                                "UserAssumeRisk",
                                "allowlistReason",
                                "reviewed"))
                .ok();

        send(tenant, "", reports.get(isScannerFirst ? 1 : 0));
        send(tenant, "category=other", Sboms.describing("{'type':'application','name':'named-otherwise'}", "", OLD));

        assertThat(findings(tenant, "status=allowlisted&tool=merlon")).hasSize(1);
        assertThat(findings(tenant, "status=allowlisted&tool=trivy")
                        .get(0)
                        .get("id")
                        .asString())
                .isEqualTo(id);
    }

    @Test
    void aScannersFullListIsMatchedInEachManifest() {
        Osv.load(PAD, Osv.npm("TEST-1", "osv-pad", "1.5.0"));
        String target = """
                {'Target':'%s/package-lock.json','Class':'lang-pkgs','Type':'npm',
                 'Packages':[{'Name':'osv-pad','Version':'1.0.0'}],
                 'Vulnerabilities':[{'VulnerabilityID':'CVE-2095-1001','PkgName':'osv-pad','InstalledVersion':'1.0.0','Severity':'HIGH'}]}""";

        JsonNode receipt = send(
                tenant,
                "",
                Sboms.json("{'SchemaVersion':2,'ArtifactName':'services','ArtifactType':'filesystem','Results':[%s,%s]}"
                        .formatted(target.formatted("api"), target.formatted("web"))));

        assertThat(Counts.of(receipt)).isEqualTo(new Counts(2, 0, 0, 0));
        assertThat(matches(tenant, "")).containsExactly(MATCH, MATCH, "osv-pad 1.0.0 TEST-1", "osv-pad 1.0.0 TEST-1");
        Osv.load(Osv.npm("TEST-2", "osv-pad", "1.5.0"));
        assertThat(findings(tenant, "")).hasSize(2);
        assertThat(findings(tenant, "cve=TEST-2&path=services/web/**")).hasSize(1);
    }

    @Test
    void aNativeGemIsOneFindingForAllItsPlatforms() {
        Osv.load(Osv.of("TEST-1").fixedIn("RubyGems", "osv-gem", "2.0.0"));
        String linux = "gem/osv-gem@1.0.0-x86_64-linux-gnu";
        String mac = "gem/osv-gem@1.0.0-arm64-darwin";

        send(tenant, "", Sboms.of(linux, mac));
        assertThat(matches(tenant, "")).containsExactly("osv-gem 1.0.0-arm64-darwin TEST-1");
        String id = findings(tenant, "").get(0).get("id").asString();

        assertThat(Counts.of(send(tenant, "", Sboms.of(linux)))).isEqualTo(new Counts(0, 1, 0, 0));
        send(tenant, "", Sboms.of(linux, "gem/osv-gem@1.0.0", mac));
        assertThat(matches(tenant, "")).containsExactly("osv-gem 1.0.0 TEST-1");
        assertThat(Client.texts(findings(tenant, ""), "id")).containsExactly(id);

        send(tenant, "", Sboms.of(linux, "gem/osv-gem@1.0.0", "gem/osv-gem@1.1.0-java"));
        assertThat(matches(tenant, "")).containsExactly("osv-gem 1.0.0 TEST-1", "osv-gem 1.1.0-java TEST-1");
    }

    @Test
    void aNativeGemMergesWithAScannersFindingAndKeepsOnlyTheSuppressionsOfAllItsPlatforms() {
        Osv.load(Osv.of("TEST-1").fixedIn("RubyGems", "osv-gem", "2.0.0"));
        String mac = "gem/osv-gem@1.0.0-arm64-darwin";
        String analysis =
                ",'vulnerabilities':[{'id':'TEST-1','affects':[{'ref':'%s'}],'analysis':{'state':'not_affected'}}]";

        send(tenant, "", Sboms.describing("{'name':'shop'}", analysis.formatted(mac), mac, "gem/osv-gem@1.0.0-java"));

        assertThat(findings(tenant, "status=open,resolved")).hasSize(1);
        assertThat(findings(tenant, "status=open&tool=merlon")).hasSize(1);
        assertThat(matches(tenant, "")).containsExactly("osv-gem 1.0.0-arm64-darwin TEST-1");
    }

    @Test
    void twoApplicationsHaveTheirOwnFindings() {
        Osv.load(PAD);
        send(tenant, "", Sboms.describing("{'name':'storefront'}", "", OLD));
        send(tenant, "", Sboms.describing("{'name':'admin'}", "", OLD));
        assertThat(findings(tenant, "")).hasSize(2);

        send(tenant, "", Sboms.describing("{'name':'storefront'}", "", FIXED));

        assertThat(findings(tenant, "")).hasSize(1);
    }

    @Test
    void anAnalysisInsideTheSbomAppliesToItsOwnMatches() {
        Osv.load(PAD);
        String analysis =
                ",'vulnerabilities':[{'id':'CVE-2095-1001','analysis':{'state':'not_affected'},'affects':[{'ref':'%s'}]}]";

        send(tenant, "", Sboms.describing("{'name':'shop'}", analysis.formatted(OLD), OLD));
        assertThat(findings(tenant, "")).isEmpty();
        Osv.load(PAD.modifiedOn("2025-02-01"));
        assertThat(findings(tenant, "")).isEmpty();

        Osv.load(Osv.npm("TEST-1", "osv-pad", "2.0.0"));
        assertThat(findings(tenant, "")).hasSize(1);
    }

    @Test
    void partialRepeatedLateAndDryScansCloseNothing() {
        Osv.load(PAD);
        send(tenant, "commit=c0", Sboms.of(FIXED));
        send(tenant, "commit=c1", Sboms.of(OLD));

        for (String query : List.of("commit=c0", "commit=c2&dryRun=true", "commit=c1", "commit=c2&partial=true")) {
            send(tenant, query, Sboms.of(FIXED));
            assertThat(matches(tenant, "")).as(query).containsExactly(MATCH);
        }
    }

    @Test
    void twoTagsOfAnImageAtEachCommitKeepTheirOwnMatches() {
        Osv.load(PAD);
        String[] common = IntStream.range(0, 30)
                .mapToObj(n -> "npm/osv-common-" + n + "@1.0.0")
                .toArray(String[]::new);
        byte[] clean = Sboms.ofImage("acme/web:slim", common);
        byte[] flawed = Sboms.ofImage("acme/web:full", ArrayUtils.add(common, OLD));

        for (String commit : List.of("commit=c1", "commit=c2", "commit=c3")) {
            assertThat(Counts.of(send(tenant, commit, clean)).fixed()).isZero();
            assertThat(Counts.of(send(tenant, commit, flawed)).reopened()).isZero();
        }
        send(tenant, "commit=c4", clean);
        assertThat(matches(tenant, "")).containsExactly(MATCH);
        send(tenant, "commit=c4", Sboms.ofImage("acme/web:full", ArrayUtils.add(common, FIXED)));
        assertThat(matches(tenant, "")).isEmpty();
    }

    @Test
    void aPullRequestIsBlamedOnlyForWhatItAdds() {
        Osv.load(PAD, Osv.npm("TEST-1", "osv-added", "2.0.0"));
        send(tenant, "commit=c1", Sboms.of(OLD));

        assertThat(send(tenant, "pullRequest=1&failOn=LOW", Sboms.of(OLD))
                        .at("/gate/passed")
                        .asBoolean())
                .isTrue();
        JsonNode gate = send(tenant, "pullRequest=2&failOn=LOW", Sboms.of(OLD, "npm/osv-added@1.0.0"))
                .get("gate");

        assertThat(gate.get("findings").findValuesAsString("rule")).containsExactly("TEST-1");
        assertThat(matches(tenant, "")).containsExactly(MATCH);
        assertThat(matches(tenant, "pullRequest=2")).containsExactly("osv-added 1.0.0 TEST-1");
    }

    @Test
    void matchesMoveWithTheirListWhenAGuessedDefaultBranchGivesWay() {
        Osv.load(PAD);
        send(tenant, "", Sboms.of(OLD));

        tenant.imports("repository=acme/shop&branch=master", Sarif.of());

        assertThat(Client.texts(findings(tenant, ""), "branch")).containsExactly("master");
        assertThat(Counts.of(send(tenant, "", Sboms.of(FIXED))).fixed()).isEqualTo(1);
    }

    @Test
    void retiringAListArchivesItsMatchesUntilItIsSentAgain() {
        Osv.load(PAD);
        send(tenant, "", Sboms.of(OLD));

        tenant.delete("/imports/streams/" + tenant.get("/imports/streams").okString("/streams/0/id"));
        Osv.load(Osv.npm("TEST-1", "osv-pad", "2.0.0"));
        assertThat(findings(tenant, "status=archived")).hasSize(1);
        assertThat(findings(tenant, "")).isEmpty();

        assertThat(Counts.of(send(tenant, "", Sboms.of(OLD))).created()).isZero();
        assertThat(matches(tenant, "")).containsExactly(MATCH, "osv-pad 1.0.0 TEST-1");
    }

    @Test
    void aDistributionsListThatNamesNoSourcesIsUncheckedAndFailsItsGate() {
        Osv.load(Osv.of("DSA-1-1").fixedIn("Debian:12", "osv-ssl", "3.0-2"));
        String library = "deb/debian/libosv3@3.0-1?distro=debian-12";

        JsonNode receipt = send(
                tenant,
                "failOn=CRITICAL&commit=c1",
                Sboms.ofImage("acme/web:1", library, "deb/debian/osv-ssl@3.0-1?distro=debian-12"));

        assertThat(receipt.at("/counts/unchecked").asInt()).isEqualTo(2);
        assertThat(receipt.at("/gate/passed").asBoolean(true)).isFalse();
        assertThat(receipt.get("warnings").toString()).contains("names no source packages");
        assertThat(matches(tenant, "")).containsExactly("osv-ssl 3.0-1 DSA-1-1");

        send(tenant, "commit=c2", Sboms.ofImage("acme/web:1", library, "deb/debian/osv-ssl@3.0-2?distro=debian-12"));
        assertThat(matches(tenant, "")).isEmpty();

        byte[] withOneSource =
                Sboms.ofImage("acme/api:1", library + "&upstream=osv-ssl", "deb/debian/tar@1.0?distro=debian-12");
        byte[] ofSyft = Sboms.json("""
            {'bomFormat':'CycloneDX','specVersion':'1.6','metadata':{'component':{'type':'container','name':'acme/bare:1'}},
             'components':[{'type':'library','name':'tzdata','purl':'pkg:deb/debian/tzdata@1.0?distro=debian-12',
                            'properties':[{'name':'syft:package:metadataType','value':'dpkg-db-entry'}]}]}""");
        assertThat(List.of(withOneSource, ofSyft))
                .allSatisfy(sbom -> assertThat(
                                send(tenant, "", sbom).at("/counts/unchecked").asInt(-1))
                        .isZero());
    }

    @Test
    void aPrivateAdvisoryIsMatchedButDoesNotMakeItsEcosystemCountAsChecked() {
        Osv.load(Osv.npm("ACME-2095-1", "osv-pad", "2.0.0"));

        JsonNode receipt = send(tenant, "failOn=CRITICAL&commit=c1", Sboms.of(OLD, "npm/osv-calm@1.0.0"));

        assertThat(matches(tenant, "")).containsExactly("osv-pad 1.0.0 ACME-2095-1");
        assertThat(receipt.at("/counts/unchecked").asInt()).isEqualTo(2);
        assertThat(receipt.at("/gate/passed").asBoolean(true)).isFalse();

        send(tenant, "commit=c2", Sboms.of(FIXED, "npm/osv-calm@1.0.0"));
        assertThat(matches(tenant, "")).isEmpty();
    }
}
