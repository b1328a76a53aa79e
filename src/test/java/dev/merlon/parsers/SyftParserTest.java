package dev.merlon.parsers;

import static dev.merlon.parsers.PackageReports.example;
import static dev.merlon.parsers.Recording.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.merlon.domain.packages.DistroPackage;
import dev.merlon.domain.packages.ListedPackage;
import dev.merlon.domain.scan.Coverage;
import java.util.List;
import org.junit.jupiter.api.Test;

class SyftParserTest {
    @Test
    void artifactsAreListedWithTheirManifestsAndLicences() {
        Recording recording = example("syft.json");

        assertThat(recording.listed)
                .extracting(listed -> listed.version().name(), ListedPackage::manifest, ListedPackage::licenses)
                .containsExactly(
                        tuple("acme-cart", "package-lock.json", List.of("MIT")),
                        tuple("acme-merge", "package-lock.json", List.of("Apache-2.0")));
        assertThat(recording.coverages).extracting(Coverage::checksAdvisories).containsExactly(false);
    }

    @Test
    void anImagesPackagesHaveTheirReleaseAndSource() {
        Recording recording = read("""
                {'artifacts':[{'foundBy':'dpkg','purl':'pkg:deb/debian/libacme1@2.0-1?upstream=acme'}],
                 'source':{'type':'image','metadata':{'userInput':'acme/shop:1.2'}},'distro':{'id':'debian','versionID':'12'}}""");

        assertThat(recording.scans.get(0).subject().name()).isEqualTo("acme/shop");
        assertThat(recording.listed.get(0).distro()).isEqualTo(new DistroPackage("debian", "12", "acme", ""));
    }
}
