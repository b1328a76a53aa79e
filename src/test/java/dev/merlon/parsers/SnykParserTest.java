package dev.merlon.parsers;

import static dev.merlon.parsers.PackageReports.describe;
import static dev.merlon.parsers.PackageReports.example;
import static dev.merlon.parsers.Recording.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import dev.merlon.domain.Kind;
import dev.merlon.domain.Severity;
import dev.merlon.domain.scan.Observation;
import dev.merlon.domain.scan.Scan;
import dev.merlon.domain.scan.ScanRoot;
import java.util.List;
import org.junit.jupiter.api.Test;

class SnykParserTest {
    private static final String CLEAN_WEB =
            "{'vulnerabilities':[],'dependencyCount':3,'packageManager':'npm','displayTargetFile':'web/package-lock.json','path':'.'%s}";
    private static final String ERROR = "{'ok':false,'error':'Could not build','path':'.'}";

    @Test
    void theProjectsOfOneFolderAreOneScanWithoutLicenceIssues() {
        Recording recording = example("snyk.json");

        assertThat(recording.scans)
                .extracting(Scan::tool, Scan::root)
                .containsExactly(tuple("snyk open source", ScanRoot.TOP));
        assertThat(describe(recording))
                .containsExactly(
                        "api/pom.xml maven:com.example:xml@2.0 direct SNYK-JAVA-COMEXAMPLE-1002 MEDIUM [] (No XML comes from outside)",
                        "web/package-lock.json npm:acme-merge@1.2.0 transitive CVE-2099-1001 HIGH [1.2.6]");
    }

    @Test
    void onlyTheManifestsThatWereTestedAreCoveredAndOnlyFromTheThresholdUp() {
        List<Observation> known = example("snyk.json").observations;
        Recording partly = read("[" + ERROR + "," + CLEAN_WEB.formatted("") + "]");

        assertThat(partly.failure()).isNull();
        assertThat(known).extracting(partly::covers).containsExactly(false, true);
        assertThat(read(CLEAN_WEB.formatted(",'severityThreshold':'critical'")).covers(known.get(1)))
                .isFalse();
        assertThat(read(ERROR).failure()).isNotNull();
    }

    @Test
    void anImageIncludesItsApplicationsAndNamesBinaryPackages() {
        Recording recording = read("""
                {'vulnerabilities':[{'id':'SNYK-DEBIAN12-1','severity':'low','name':'acme/libacme1','version':'1:2.0-1'}],
                 'packageManager':'deb','dependencyCount':9,'docker':{},
                 'projectName':'docker-image|acme/shop','path':'acme/shop:1.2/shop',
                 'applications':[{'vulnerabilities':[{'id':'SNYK-JS-2','severity':'high','name':'@acme/cart','version':'2.0.0'}],
                   'packageManager':'npm','dependencyCount':1,'displayTargetFile':'/app/package.json'}]}""");

        assertThat(recording.scans)
                .extracting(Scan::tool, scan -> scan.subject().name())
                .containsExactly(tuple("snyk container", "acme/shop"));
        assertThat(describe(recording))
                .containsExactly(
                        "deb:libacme1@1:2.0-1 SNYK-DEBIAN12-1 LOW []", "npm:@acme/cart@2.0.0 SNYK-JS-2 HIGH []");
        assertThat(recording.warnings).isEmpty();
    }

    @Test
    void aMisconfigurationIsACodeFindingThatOnlyAScanOfItsFileCovers() {
        String report = "{'targetFile':'%s','path':'.','infrastructureAsCodeIssues':[%s]}";
        Observation found = read(report.formatted(
                        "db.tf",
                        "{'id':'SNYK-CC-1','severity':'low','title':'No logs','lineNumber':4,'msg':'resource.db[main]'}"))
                .only();

        assertThat(found)
                .extracting(
                        Observation::kind,
                        Observation::ruleId,
                        Observation::severity,
                        each -> each.location().startLine())
                .containsExactly(Kind.CODE, "SNYK-CC-1", Severity.LOW, 4);
        assertThat(read(report.formatted("db.tf", "")).covers(found)).isTrue();
        assertThat(read(report.formatted("net.tf", "")).covers(found)).isFalse();
    }
}
