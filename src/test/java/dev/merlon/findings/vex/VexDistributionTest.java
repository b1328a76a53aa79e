package dev.merlon.findings.vex;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class VexDistributionTest {
    @ParameterizedTest
    @CsvSource({
        "deb/debian/tar?distro=debian-12.4, deb/ubuntu/tar, false",
        "deb/debian/tar?distro=debian-12.4, deb/debian/tar?distro=debian-11, false",
        "deb/debian/tar?distro=debian-12.4, deb/debian/tar?distro=bookworm&arch=arm64, true",
        "deb/debian/tar?distro=debian-12.4, deb/debian/tar, true",
        "deb/debian/tar, deb/debian/tar?distro=debian-11, false",
        "apk/alpine/tar?distro=3.19.1, apk/wolfi/tar, false",
        "apk/alpine/tar?distro=3.19.1, apk/alpine/tar?distro=alpine-3.18.1, false",
        "apk/alpine/tar?distro=3.19.1, apk/alpine/tar?distro=alpine-3.19.0, true",
        "rpm/redhat/tar?distro=rhel-9.3, rpm/redhat/tar, true"
    })
    void aStatementAppliesOnlyToItsDistributionAndRelease(String reported, String stated, boolean applies) {
        VexTenant tenant = new VexTenant();
        tenant.send(OpenVex.json("""
                {'SchemaVersion':2,'ArtifactName':'acme/web:1','ArtifactType':'container_image',
                 'Metadata':{'OS':{'Family':'debian','Name':'12.4'}},
                 'Results':[{'Target':'os','Class':'os-pkgs','Type':'debian','Vulnerabilities':[
                   {'VulnerabilityID':'CVE-2099-77','PkgName':'tar','InstalledVersion':'1.0','Severity':'HIGH',
                    'PkgIdentifier':{'PURL':'pkg:%s'}}]}]}""".formatted(reported.replace("tar", "tar@1.0"))));

        tenant.send(OpenVex.ofDay(1, OpenVex.notAffected("CVE-2099-77", "pkg:" + stated)));

        assertThat(tenant.cleared()).hasSize(applies ? 1 : 0);
    }
}
