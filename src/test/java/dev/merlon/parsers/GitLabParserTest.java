package dev.merlon.parsers;

import static dev.merlon.parsers.PackageReports.describe;
import static dev.merlon.parsers.PackageReports.example;
import static dev.merlon.parsers.PackageReports.options;
import static dev.merlon.parsers.Recording.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.tuple;

import dev.merlon.domain.Kind;
import dev.merlon.domain.Severity;
import dev.merlon.domain.scan.Observation;
import dev.merlon.domain.scan.Scan;
import java.util.List;
import org.junit.jupiter.api.Test;

class GitLabParserTest {
    private static final String CARD = "4111111111111111";
    private static final String PAGE_RESULT = """
            {'name':'A card number is shown','severity':'High',
             'identifiers':[{'type':'browserker','value':'359.1'},{'type':'CWE','value':'359'}],
             'location':{'hostname':'https://shop.example','method':'GET','path':'/orders'},
             'evidence':{'summary':'Found %s','response':{'status_code':200,'body':'card %<s'},
               'request':{'method':'GET','url':'https://shop.example/orders','headers':[{'name':'Cookie','value':'sid=not-a-real-session'}]}}}
            """.formatted(CARD);

    @Test
    void aSastResultIsNamedByItsPrimaryIdentifier() {
        Recording recording = example("gitlab.json");

        assertThat(recording.scans)
                .extracting(Scan::tool, Scan::category)
                .containsExactly(tuple("semgrep", "gitlab-sast"));
        assertThat(recording.observations)
                .extracting(
                        Observation::ruleId,
                        Observation::severity,
                        each -> each.location().path(),
                        each -> Recording.details(each).cwe())
                .containsExactly(
                        tuple("shop.sql-injection", Severity.HIGH, "src/orders.py", 89),
                        tuple("shop.weak-hash", Severity.MEDIUM, "src/cache.py", 327));
    }

    @Test
    void aReportCoversOnlyTheRulesThatRanAndNothingIfItIsPartialOrOfNoKnownKind() {
        List<Observation> known = example("gitlab.json").observations;

        assertThat(known).allMatch(read(report("sast", "", ""))::covers);
        assertThat(known)
                .extracting(read(report("sast", ",'primary_identifiers':[{'value':'shop.weak-hash'}]", ""))::covers)
                .containsExactly(false, true);
        assertThat(known).noneMatch(read(report("sast", ",'partial_scan':{'mode':'differential'}", ""))::covers);
        assertThat(known).noneMatch(read("{'version':'2.3','vulnerabilities':[],'remediations':[]}")::covers);
    }

    @Test
    void aFailureOrAFatalMessageIsAFailedScan() {
        assertThat(read(report("sast", ",'status':'failure'", "")).failure()).isNotNull();
        assertThat(read(report("dependency_scanning", ",'messages':[{'level':'fatal'}]", ""))
                        .failure())
                .isNotNull();
        assertThat(read(report("dast", ",'scanned_resources':[]", "")).failure())
                .isNotNull();
        assertThatThrownBy(() -> read(report("coverage_fuzzing", "", ""))).hasMessageContaining("SAST");
    }

    @Test
    void aSecretHasTheIdentityThatGitleaksGivesIt() {
        Observation secret = read(report("secret_detection", "", """
                {'name':'Token','severity':'Critical','raw_source_code_extract':'not-a-real-password',
                 'identifiers':[{'value':'token'}],'location':{'file':'.env','start_line':2,'commit':{'sha':'0000000'}}}""")).only();

        assertThat(secret.identity())
                .isEqualTo(read("[{'RuleID':'other','File':'a','StartLine':1,'Secret':'not-a-real-password'}]")
                        .only()
                        .identity());
        assertThat(secret.details().toString() + secret.evidence()).doesNotContain("not-a-real-password");
    }

    @Test
    void aMavenPackageHasItsUsualNameAndTheFixesInItsSolution() {
        assertThat(describe(read(report("dependency_scanning", "", """
                {'severity':'High','solution':'Upgrade to versions 1.9.4, 2.1 or above.',
                 'identifiers':[{'type':'gemnasium','name':'Gemnasium-1','value':'1'},{'type':'cve','value':'CVE-2099-1002'}],
                 'location':{'file':'api/pom.xml','dependency':{'package':{'name':'com.example/xml'},'version':'2.0'}}}"""))))
                .containsExactly("api/pom.xml maven:com.example:xml@2.0 CVE-2099-1002 HIGH [1.9.4, 2.1]");
    }

    @Test
    void aCleanContainerReportTakesItsImageFromTheSubject() {
        Recording found = read(report("container_scanning", "", """
                {'severity':'Low','solution':'Upgrade libacme1 from 2.0-1 to 2.0-2','identifiers':[{'type':'cve','value':'CVE-2099-1'}],
                 'location':{'image':'acme/shop:1.2','operating_system':'debian 12','dependency':{'package':{'name':'libacme1'},'version':'2.0-1'}}}"""));
        Recording clean = read(report("container_scanning", "", ""), options(null, "acme/shop:1.3", null));

        assertThat(describe(found)).containsExactly("generic:libacme1@2.0-1 CVE-2099-1 LOW [2.0-2]");
        assertThat(clean.scans).isEqualTo(found.scans);
        assertThat(clean.covers(found.only())).isTrue();
    }

    @Test
    void aLanguagesTargetInPlaceOfTheImageBelongsToTheReportsImage() {
        String result =
                "{'identifiers':[{'value':'CVE-2099-1'}],'location':{'image':'%s','dependency':{'package':{'name':'%s'}}}}";
        Recording recording = read(report(
                "container_scanning",
                "",
                result.formatted("Node.js", "acme-cart") + ","
                        + result.formatted("acme/shop:1.2 (debian 12.4)", "libacme1")));

        assertThat(recording.scans).extracting(scan -> scan.subject().name()).containsExactly("acme/shop");
        assertThat(describe(recording)).hasSize(2);
    }

    @Test
    void dastCoversThePagesThatItListsAndKeepsNoDisclosedValue() {
        Observation found = read(report("dast", "", PAGE_RESULT)).only();
        String pages = ",'scanned_resources':[{'url':'https://shop.example/%s?page=2'}]";

        assertThat(found.kind()).isEqualTo(Kind.PENTEST);
        assertThat(found.toString()).doesNotContain(CARD, "not-a-real-session");
        assertThat(read(report("dast", pages.formatted("orders"), "")).covers(found))
                .isTrue();
        assertThat(read(report("dast", pages.formatted("login"), "")).covers(found))
                .isFalse();
    }

    private static String report(String type, String scanFields, String results) {
        return "{'vulnerabilities':[%s],'scan':{'scanner':{'id':'probe'},'type':'%s'%s}}"
                .formatted(results, type, scanFields);
    }
}
