package dev.merlon.parsers;

import static dev.merlon.parsers.PackageReports.describe;
import static dev.merlon.parsers.PackageReports.example;
import static dev.merlon.parsers.Recording.read;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class DependencyCheckParserTest {
    private static final String XML = """
            <analysis xmlns='https://tools.example/dependency-check.4.0.xsd'>
              <scanInfo><engineVersion>12.1.0</engineVersion>%s</scanInfo>
              <dependencies>%s</dependencies>
            </analysis>""";
    private static final String DEPENDENCY = """
            <dependency>
              <fileName>acme.dll</fileName><filePath>C:\\ci\\shop\\lib\\acme.dll</filePath>
              <identifiers><vulnerabilityIds><id>cpe:2.3:a:acme:codec:1.5:*:*:*:*:*:*:*</id></vulnerabilityIds></identifiers>
              <vulnerabilities>
                <vulnerability source='NVD'><name>CVE-2099-1</name><severity>LOW</severity></vulnerability>
                <suppressedVulnerability><name>CVE-2099-2</name><cvssV2><score>10.0</score></cvssV2><notes>Unused</notes></suppressedVulnerability>
              </vulnerabilities>
            </dependency>""";

    @Test
    void aLockFileIsAManifestAndThePackageCacheIsNot() {
        Recording recording = example("dependency-check.json");

        assertThat(describe(recording))
                .containsExactly(
                        "maven:com.example:xml@2.0 CVE-2099-1002 HIGH []",
                        "web/package-lock.json npm:acme-merge@1.2.0 GHSA-2222-3333-4444 HIGH [] (Only the build uses it)");
        assertThat(recording.listed).hasSize(2);
    }

    @Test
    void xmlIsReadAndAFileWithoutAPackageUrlIsNamedByItsCpe() {
        Recording recording = read(XML.formatted("", DEPENDENCY));

        assertThat(describe(recording))
                .containsExactly("lib/acme.dll generic:codec@1.5 CVE-2099-2 HIGH [] (Unused); CVE-2099-1 LOW []");
        assertThat(recording.failure()).isNull();
    }

    @Test
    void anAnalyzersExceptionOrNoDependencyIsAFailedScan() {
        String exception = "<analysisExceptions><exception><message>401</message></exception></analysisExceptions>";

        assertThat(read(XML.formatted(exception, DEPENDENCY)).failure()).contains("exception");
        assertThat(read(XML.formatted("", "")).failure()).contains("no packages");
    }
}
