package dev.merlon.parsers;

import static dev.merlon.parsers.Recording.read;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

class TrivyOperatorParserTest {
    private static final String REPORT = """
            {'apiVersion':'aquasecurity.github.io/v1alpha1','kind':'VulnerabilityReport',
             'metadata':{'namespace':'shop','labels':{'trivy-operator.resource.kind':'Pod','trivy-operator.resource.name':'%s'}},
             'report':{'artifact':{'repository':'acme/web','tag':'1'},
                       'vulnerabilities':[{'vulnerabilityID':'%s','resource':'tls','installedVersion':'1'}]}}""";
    private static final String FIRST = REPORT.formatted("a", "CVE-2099-0001");
    private static final String SECOND = REPORT.formatted("b", "CVE-2099-0002");

    @Test
    void anImageOfSeveralWorkloadsInAListIsOneFinding() {
        assertThat(read("{'items':[" + FIRST + "," + SECOND + "]}").only().advisories())
                .hasSize(2);
    }

    @Test
    void aReportOnItsOwnHasItsWorkloadsStreamAndADeletionIsAFailedScan() {
        String envelope = "{'verb':'%s','operatorObject':%s}";

        assertThat(read(envelope.formatted("update", FIRST)).scans.get(0).category())
                .isEqualTo(read(FIRST).scans.get(0).category())
                .isNotEqualTo(read(SECOND).scans.get(0).category());
        assertThat(read(envelope.formatted("delete", FIRST)).failure()).contains("no report");
    }

    @Test
    void aComplianceReportGivesAFindingForEachFailedControl() {
        Recording recording = read("""
                [{'apiVersion':'aquasecurity.github.io/v1alpha1','kind':'ClusterComplianceReport','metadata':{'name':'cis'},
                  'status':{'summaryReport':{'controlCheck':[{'id':'1','totalFail':2},{'id':'2','totalFail':0},{'id':'3'}]}}}]""");

        assertThat(recording.only().ruleId()).isEqualTo("cis 1");
        assertThat(recording.passed).hasSize(1);
        assertThat(recording.undecided).hasSize(1);
    }
}
