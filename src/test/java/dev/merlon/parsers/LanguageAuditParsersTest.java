package dev.merlon.parsers;

import static dev.merlon.parsers.PackageReports.describe;
import static dev.merlon.parsers.PackageReports.example;
import static dev.merlon.parsers.PackageReports.exampleText;
import static dev.merlon.parsers.Recording.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.domain.scan.Observation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** pip-audit, cargo-audit and govulncheck. */
class LanguageAuditParsersTest {
    @Test
    void pipAuditListsEveryPackage() {
        Recording recording = example("pip-audit.json");

        assertThat(describe(recording)).containsExactly("pypi:acme-forms@2.1 CVE-2099-1003 UNKNOWN [2.1.3]");
        assertThat(recording.listed).hasSize(2);
    }

    @Test
    void pipAuditDoesNotCoverAPackageThatItSkipped() {
        Observation forms = example("pip-audit.json").only();
        String report = "[{'name':'%s','skip_reason':'not found'},{'name':'acme-prices','version':'1','vulns':[]}]";

        assertThat(read(report.formatted("Acme_Forms")).covers(forms)).isFalse();
        assertThat(read(report.formatted("acme-other")).covers(forms)).isTrue();
        assertThat(read("{'dependencies':[],'fixes':[]}").failure()).isNotNull();
    }

    @Test
    void cargoAuditIsRatedByItsVectorsAndItsWarningsAreInformational() {
        assertThat(describe(example("cargo-audit.json")))
                .containsExactly(
                        "Cargo.lock cargo:acme-old@1.0.0 RUSTSEC-2099-0002 INFORMATIONAL []",
                        "Cargo.lock cargo:acme-sign@0.4.0 CVE-2099-1004 HIGH [0.3.9, 0.4.2]");
    }

    @ParameterizedTest
    @CsvSource(
            delimiter = '|',
            quoteCharacter = '"',
            value = {
                "'severity':'high' | true",
                "'severity':'critical' | false",
                "'ignore':['RUSTSEC-2099-0001'] | false"
            })
    void cargoAuditDoesNotCoverWhatItsSettingsLeaveOut(String settings, boolean isCovered) {
        Recording clean = read("{'lockfile':{'dependency-count':3},'settings':{%s},'vulnerabilities':{'list':[]}}"
                .formatted(settings));

        assertThat(clean.covers(example("cargo-audit.json").observations.get(1)))
                .isEqualTo(isCovered);
    }

    @Test
    void govulncheckSuppressesWhatIsNotCalledUnlessItDidNotLookForCalls() {
        String report = exampleText("govulncheck.jsonl");

        assertThat(describe(read(report)))
                .containsExactly(
                        "go.mod golang:example.com/acme/router@v1.4.0 CVE-2099-1005 UNKNOWN [v1.4.2]",
                        "go.mod golang:stdlib@v1.24.4 GO-2099-0002 UNKNOWN [v1.24.9] (govulncheck found no call of a vulnerable function)");
        assertThat(read(report.replace("symbol", "package")).observations)
                .extracting(Observation::suppression)
                .containsOnlyNulls();
    }

    @Test
    void govulncheckThatStoppedBeforeItHadAdvisoriesIsAFailedScan() {
        String start = exampleText("govulncheck.jsonl").lines().findFirst().orElseThrow()
                + "{'progress':{'message':'Fetching vulnerabilities from the database...'}}";

        assertThat(read(start).failure()).isNotNull();
        assertThat(read(start + "{'progress':{'message':'Checking the code against the vulnerabilities...'}}")
                        .failure())
                .isNull();
    }
}
