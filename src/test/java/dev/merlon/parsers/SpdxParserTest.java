package dev.merlon.parsers;

import static dev.merlon.parsers.Recording.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.merlon.domain.packages.ListedPackage;
import dev.merlon.domain.scan.Scan;
import dev.merlon.domain.scan.ScanSubject;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SpdxParserTest {
    private static final String TAG_VALUE_PACKAGES = """
            # Made for a test
            SPDXVersion: SPDX-2.3
            SPDXID: SPDXRef-DOCUMENT
            Creator: Organization: Acme
            Creator: Tool: shop-sbom-1.0.0

            PackageName: shop
            SPDXID: SPDXRef-shop
            PackageComment: <text>Not a package:
            PackageName: acme-quoted</text>

            PackageName: acme-cart
            SPDXID: SPDXRef-cart
            PackageLicenseDeclared: MIT
            ExternalRef: PACKAGE-MANAGER purl pkg:npm/acme-cart@2.0.0
            FileName: index.js
            SPDXID: SPDXRef-index
            """;
    private static final String TAG_VALUE_RELATIONSHIPS = """
            Relationship: SPDXRef-DOCUMENT DESCRIBES SPDXRef-shop
            Relationship: SPDXRef-cart DEPENDENCY_OF SPDXRef-shop
            """;

    @ParameterizedTest
    @ValueSource(strings = {"%s", "{'sbom':%s}"})
    void relationshipsTellDirectAndTheRootIsNotListed(String wrapper) throws IOException {
        Recording recording = read(wrapper.formatted(Files.readString(Path.of("docs/examples/spdx.json"))));

        assertThat(recording.scans)
                .extracting(Scan::tool, Scan::toolVersion, Scan::category)
                .containsExactly(tuple("shop-sbom", "1.0.0", "spdx"));
        assertThat(recording.listed)
                .extracting(listed -> listed.version().name(), ListedPackage::direct)
                .containsExactly(tuple("@acme/cart", true), tuple("@acme/prices", false));
    }

    @Test
    void describedContainerIsTheSubjectAndWhatItContainsIsNotDirect() {
        Recording recording = read("""
                {'spdxVersion':'SPDX-2.3','documentDescribes':['i'],
                 'packages':[{'SPDXID':'i','name':'acme/shop','versionInfo':'1.2','primaryPackagePurpose':'CONTAINER'},
                   {'SPDXID':'a','name':'acme-a','versionInfo':'NOASSERTION'}],
                 'relationships':[{'spdxElementId':'i','relationshipType':'CONTAINS','relatedSpdxElement':'a'}]}""");

        assertThat(recording.scans.get(0).subject()).isEqualTo(new ScanSubject(ScanSubject.Type.IMAGE, "acme/shop"));
        assertThat(recording.listed)
                .extracting(listed -> listed.version().version(), ListedPackage::direct)
                .containsExactly(tuple("", null));
    }

    @Test
    void documentThatDescribesEveryPackageStillListsThem() {
        Recording recording = read("""
                {'spdxVersion':'SPDX-2.2','documentDescribes':['a','b'],
                 'packages':[{'SPDXID':'a','name':'acme-a'},{'SPDXID':'b','name':'acme-b'}]}""");

        assertThat(recording.listed).hasSize(2);
    }

    @Test
    void thirdVersionGivesItsToolGraphAndLicences() {
        Recording recording = PackageReports.example("spdx-3.json");

        assertThat(recording.scans)
                .extracting(Scan::tool, Scan::toolVersion)
                .containsExactly(tuple("shop-sbom", "1.0.0"));
        assertThat(recording.listed)
                .extracting(
                        listed -> listed.version().name(),
                        ListedPackage::direct,
                        ListedPackage::isDevelopment,
                        ListedPackage::licenses)
                .containsExactly(
                        tuple("acme-cart", true, false, List.of("MIT")),
                        tuple("acme-merge", false, false, List.of()),
                        tuple("acme-lint", true, true, List.of()));
    }

    @Test
    void thirdVersionResolvesSetsOfLicencesEvenIfOneContainsItself() {
        String report = """
                {'@graph':[{'type':'software_Package','spdxId':'a','name':'acme-a'},
                  {'type':'Relationship','from':'a','relationshipType':'hasConcludedLicense','to':['set']},
                  {'type':'expandedlicensing_DisjunctiveLicenseSet','spdxId':'set',
                   'expandedlicensing_member':['https://spdx.org/licenses/MIT','%s']}]}""";

        assertThat(read(report.formatted("https://spdx.org/licenses/ISC"))
                        .listed
                        .get(0)
                        .licenses())
                .containsExactly("MIT OR ISC");
        assertThat(read(report.formatted("set")).listed.get(0).licenses().get(0))
                .contains("further-licences");
    }

    @Test
    void thirdVersionWithoutPackagesIsAFailedScan() {
        assertThat(read("{'@context':'https://spdx.org/rdf/3.0.1/spdx-context.jsonld','@graph':[]}")
                        .failure())
                .isNotNull();
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n", "\r"})
    void tagValueIsReadLikeJsonAndItsTextBlocksHoldNoTags(String lineEnd) {
        Recording recording = read((TAG_VALUE_PACKAGES + TAG_VALUE_RELATIONSHIPS).replace("\n", lineEnd));

        assertThat(recording.scans)
                .extracting(Scan::tool, Scan::toolVersion)
                .containsExactly(tuple("shop-sbom", "1.0.0"));
        assertThat(recording.listed)
                .extracting(listed -> listed.version().purl(), ListedPackage::direct, ListedPackage::licenses)
                .containsExactly(tuple("pkg:npm/acme-cart@2.0.0", true, List.of("MIT")));
        assertThat(recording.coverages).hasSize(1);
    }

    @Test
    void tagValueThatWasCutShortCoversNothingOrIsRejected() {
        assertThat(read(TAG_VALUE_PACKAGES).coverages).isEmpty();
        assertThatThrownBy(() -> read(TAG_VALUE_PACKAGES + "PackageComment: <text>One"))
                .hasMessageContaining("truncated");
        assertThatThrownBy(() -> read(TAG_VALUE_PACKAGES + "PackageNa")).hasMessageContaining("line 18");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'spdxVersion':'SPDX-2.3'}",
                "{'sbom':{'spdxVersion':'SPDX-2.3'}}",
                "{'spdxVersion':'SPDX-2.3','Packages':[{'name':'acme'}]}",
                "{'bomFormat':'CycloneDX'}"
            })
    void aFormatsNameAloneIsNoEmptySbom(String report) {
        assertThatThrownBy(() -> read(report)).isInstanceOf(ReportException.class);
    }
}
