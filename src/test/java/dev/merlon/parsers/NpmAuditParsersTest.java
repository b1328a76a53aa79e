package dev.merlon.parsers;

import static dev.merlon.parsers.PackageReports.describe;
import static dev.merlon.parsers.PackageReports.example;
import static dev.merlon.parsers.PackageReports.exampleText;
import static dev.merlon.parsers.PackageReports.options;
import static dev.merlon.parsers.Recording.read;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.domain.scan.Observation;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class NpmAuditParsersTest {
    private static final String REGISTRY_ANSWER = """
            {'advisories':{'7':{'id':7,'module_name':'acme-merge','severity':'low','patched_versions':'>=1.2.6',
               'findings':[{'version':'1.2.0','paths':['%s']}]}},
             'metadata':{'vulnerabilities':{'low':1},'totalDependencies':3}%s}""";

    @Test
    void npmGivesNoVersionsAndAPackageThatOnlyDependsOnAVulnerableOneIsNoFinding() {
        assertThat(describe(example("npm-audit.json")))
                .containsExactly(
                        "package-lock.json npm:acme-merge@ transitive GHSA-2222-3333-4444 HIGH [1.2.6]",
                        "package-lock.json npm:acme-trim@ direct GHSA-5555-6666-7777 MEDIUM []");
    }

    @Test
    void theRegistrysAnswerNamesALockFileOnlyIfItShowsItsPackageManager() {
        assertThat(describe(read(REGISTRY_ANSWER.formatted("acme-merge", ",'runId':'1'"))))
                .containsExactly("package-lock.json npm:acme-merge@1.2.0 direct NPM-7 LOW [1.2.6]");
        assertThat(describe(read(REGISTRY_ANSWER.formatted(".>acme-merge", ""))))
                .containsExactly("pnpm-lock.yaml npm:acme-merge@1.2.0 direct NPM-7 LOW [1.2.6]");
        assertThat(describe(read(REGISTRY_ANSWER.formatted("acme-merge", ""))))
                .containsExactly("npm:acme-merge@1.2.0 NPM-7 LOW [1.2.6]");
    }

    @Test
    void aSeverityThatIsCountedButNotListedWasFilteredOutAndIsNotCovered() {
        Observation low = read(REGISTRY_ANSWER.formatted("acme-merge", "")).only();
        String clean = "{'advisories':{},'metadata':{'vulnerabilities':{'low':%d},'totalDependencies':3}}";

        assertThat(read(clean.formatted(0)).covers(low)).isTrue();
        assertThat(read(clean.formatted(1)).covers(low)).isFalse();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'error':{'code':'ENOLOCK','summary':'No lock file','detail':''}}",
                "{'error':{'code':'ERR_PNPM_AUDIT_NO_LOCKFILE','message':'No lock file'}}",
                "{'auditReportVersion':2}",
                "{'auditReportVersion':2,'vulnerabilities':{},'metadata':{'dependencies':{'total':0}}}",
                "{'type':'warning','data':'No license field'}"
            })
    void anAuditThatFailedOrCheckedNothingIsAFailedScan(String report) {
        assertThat(read(report).failure()).isNotNull();
    }

    @Test
    void yarnCountsAnAdvisoryOnceHoweverManyPathsLeadToIt() {
        String report = exampleText("yarn-audit.jsonl");
        Recording recording = read(report.lines().findFirst().orElseThrow() + "\n" + report);

        assertThat(recording.results).isEqualTo(2);
        assertThat(recording.failure()).isNull();
        assertThat(describe(recording))
                .containsExactly(
                        "yarn.lock npm:acme-merge@1.2.0 transitive CVE-2099-1001 HIGH [0.9.4, 1.2.6]",
                        "yarn.lock npm:acme-trim@0.3.0 direct GHSA-5555-6666-7777 MEDIUM []");
    }

    @Test
    void yarnWithoutItsSummaryWasCutShort() {
        assertThat(read(exampleText("yarn-audit.jsonl").lines().findFirst().orElseThrow())
                        .failure())
                .contains("auditSummary");
    }

    @Test
    void yarn4LeavesOutDeprecationsAndWritesNothingForACleanAudit() {
        Recording recording = example("yarn-npm-audit.jsonl");
        Recording clean = read("", options("yarn-npm-audit", "", null));

        assertThat(describe(recording))
                .containsExactly(
                        "yarn.lock npm:acme-merge@1.2.0 transitive GHSA-2222-3333-4444 HIGH [1.2.6]",
                        "yarn.lock npm:acme-trim@0.3.0 direct GHSA-5555-6666-7777 MEDIUM []");
        assertThat(clean.failure()).isNull();
        assertThat(clean.covers(recording.observations.get(0))).isTrue();
    }
}
