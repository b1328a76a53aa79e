package dev.merlon.imports.migration;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Dojo;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Each test has a scanner's report, and what DefectDojo's parser for that scanner keeps of it. */
class ScannerTakeOverTest extends MigrationFixture {
    private static final String ACCOUNT = "111122223333";

    @Test
    void gitLabsNestedResultsAreMatchedByTheirLastLines() {
        migrate(gitLabSast(1, 30).falsePositive(), gitLabSast(2, 12));
        String result = """
                {"name": "Request forgery", "severity": "High", "identifiers": [{"type": "rule", "name": "ssrf", "value": "ssrf"}],
                 "location": {"file": "app.js", "start_line": %d, "end_line": %d}}""";

        scan(gitLab("sast", result.formatted(10, 30), result.formatted(12, 12)));

        assertThat(states("startLine")).containsExactlyInAnyOrder("10 allowlisted", "12 open");
    }

    @Test
    void gitLabsOwnAdvisoryNeedsNoCve() {
        String id = "Gemnasium-00000000-1111-2222-3333-444444444444";
        migrate(Dojo.of(1, "GitLab Dependency Scanning Report", "Entity expansion")
                .with("file_path", "yarn.lock")
                .with("component_name", "cart")
                .with("component_version", "1.0.0")
                .with("references", "Identifier type: gemnasium\nName: " + id + "\n")
                .falsePositive());

        scan(gitLab("dependency_scanning", """
                {"name": "Entity expansion", "severity": "High", "identifiers": [{"type": "gemnasium", "name": "%s", "value": "0"}],
                 "location": {"file": "yarn.lock", "dependency": {"package": {"name": "cart"}, "version": "1.0.0"}}}""".formatted(id)));

        assertThat(states("ruleId")).containsExactly("cart allowlisted");
    }

    @Test
    void npm6sDecisionCoversTheListedVersionsOnly() {
        migrate(Dojo.of(1, "NPM Audit Scan", "Pollution")
                .with("component_name", "cart")
                .with("component_version", "1.0.0")
                .with("vulnerability_ids", List.of(Map.of("vulnerability_id", "CVE-2099-1")))
                .with("description", "A flaw\n Vulnerable Paths: \n  - 1.0.0:cart\n  - 2.0.0:pay>cart\n CWE: 1")
                .falsePositive());

        scan(json("""
                {"actions": [], "metadata": {"vulnerabilities": {}}, "advisories": {"7": {
                  "id": 7, "module_name": "cart", "title": "Pollution", "severity": "high", "cves": ["CVE-2099-1"],
                  "vulnerable_versions": "<4", "findings": [{"version": "1.0.0", "paths": ["cart"]},
                    {"version": "2.0.0", "paths": ["pay>cart"]}, {"version": "3.0.0", "paths": ["mail>cart"]}]}}}"""));

        assertThat(states("version")).containsExactlyInAnyOrder("1.0.0 allowlisted", "2.0.0 allowlisted", "3.0.0 open");
    }

    @Test
    void npm7sDecisionCoversEachListedAdvisory() {
        String first = "https://example.com/advisories/GHSA-2222-3333-4444";
        String second = "https://example.com/advisories/GHSA-5555-6666-7777";
        migrate(Dojo.of(1, "NPM Audit v7+ Scan", "One")
                .with("component_name", "node_modules/cart")
                .with("references", first + ", " + second)
                .with("description", "cart <2\nOne - " + first + "\nTwo - " + second + "\nnode_modules/cart")
                .falsePositive());

        scan(json("""
                {"auditReportVersion": 2, "metadata": {}, "vulnerabilities": {"cart": {
                  "name": "cart", "severity": "high", "range": "<2", "nodes": ["node_modules/cart"], "via": [
                    {"source": 1, "name": "cart", "title": "One", "url": "%s", "severity": "high", "range": "<2"},
                    {"source": 2, "name": "cart", "title": "Two", "url": "%s", "severity": "high", "range": "<2"}]}}}""".formatted(first, second)));

        assertThat(states("ruleId")).containsExactly("cart allowlisted");
        assertThat(advisories(only())).hasSize(2);
    }

    @Test
    void sonarQubesListedLinesAreOneFindingEach() {
        Dojo finding = Dojo.of(1, "SonarQube Scan", "Loggers Need A Review")
                .with("file_path", "shop:app.py")
                .with("description", "Why\n\n-----\nOccurences:\nLine: 8\nLine: 24")
                .falsePositive();

        migrate(finding);
        migrate(finding);

        assertThat(states("filePath", "startLine"))
                .containsExactlyInAnyOrder("app.py 8 allowlisted", "app.py 24 allowlisted");
    }

    @Test
    void dependencyChecksAdvisoryMayBeABareNumber() {
        migrate(Dojo.of(1, "Dependency Check Scan", "Cart:1.0.0 | 1500")
                .with("references", "See also CVE-2099-1")
                .with("component_name", "cart")
                .with("component_version", "1.0.0")
                .falsePositive());

        assertThat(advisories(only())).containsExactly("1500 allowlisted 2024-03-01");
    }

    @Test
    void aGenericFindingInAFileKeepsTheDecisionOnItsAdvisory() {
        migrate(Dojo.of(1, "Generic Findings Import", "Old Parser")
                .at("src/read.c", 9)
                .with("vulnerability_ids", List.of(Map.of("vulnerability_id", "CVE-2099-1")))
                .falsePositive());

        scan(json("""
                {"findings": [{"title": "Old parser", "severity": "High", "description": "Copied in",
                               "file_path": "src/read.c", "line": 9, "cve": "CVE-2099-1"}]}"""));

        assertThat(states("filePath")).containsExactly("src/read.c allowlisted");
    }

    @Test
    void aClustersCheckIsMatchedByItsNamespaceAndContainer() {
        String message = "Container 'app%d' of Deployment 'web' should not run as root";
        migrate(Dojo.of(1, "Trivy Scan", "Ksv012 - Runs As Root")
                .with("service", "shop / Deployment / web")
                .with("file_path", "Deployment/web")
                .with(
                        "description",
                        "**Target:** Deployment/web\n**Type:** Kubernetes Security Check\n\nWhy\n"
                                + message.formatted(2) + "\nNumber\tContent\n7\tvalue: from-the-manifest\n")
                .falsePositive());
        assertThat(only().toString()).doesNotContain("from-the-manifest");
        String check = """
                {"ID": "KSV012", "Title": "Runs as root", "Severity": "HIGH", "Status": "FAIL", "Message": "%s"}""";
        String checks = check.formatted(message.formatted(1)) + "," + check.formatted(message.formatted(2));
        String resource = """
                {"Namespace": "%s", "Kind": "Deployment", "Name": "web", "Results": [
                  {"Target": "Deployment/web", "Class": "config", "Type": "kubernetes", "Misconfigurations": [%s]}]}""";

        scan(json("{\"ClusterName\": \"prod\", \"Resources\": [%s, %s]}"
                .formatted(resource.formatted("other", checks), resource.formatted("shop", checks))));

        assertThat(all())
                .filteredOn(finding -> finding.get("status").asString().equals("false_positive"))
                .map(this::read)
                .extracting(finding -> finding.get("resourceArn").asString() + " "
                        + finding.get("message").asString())
                .containsExactly("shop/Deployment/web " + message.formatted(2));
    }

    @Test
    void inspectorsFindingIsMatchedByItsResourceAndPackage() {
        String instance = "arn:aws:ec2:eu-west-1:" + ACCOUNT + ":instance/i-1";
        migrate(securityHub("an Inspector", "Cve-2099-1 - Curl - Resource: Instance/I-1")
                .with("vulnerability_ids", List.of(Map.of("vulnerability_id", "CVE-2099-1")))
                .with("endpoints", List.of(Map.of("host", "AwsEc2Instance_" + instance.replaceAll("[:/]", "_")))));

        scan(findings(
                asff("inspector", ACCOUNT, "CVE-2099-1 - curl-libs", instance),
                asff("inspector", ACCOUNT, "CVE-2099-1 - curl", instance)));

        assertThat(states("title"))
                .containsExactlyInAnyOrder("CVE-2099-1 - curl allowlisted", "CVE-2099-1 - curl-libs open");
    }

    @Test
    void guardDutysShortResourceNameIsMatchedOnlyInItsAccount() {
        migrate(securityHub("a GuardDuty", "Odd Call - Resource: Cluster/Shop")
                .with("mitigation", "TTPs/Discovery\nMore"));
        String cluster = "arn:aws:eks:eu-west-1:%s:cluster/shop";

        scan(findings(asff("guardduty", "444455556666", "Odd call", cluster.formatted("444455556666"))));
        scan(findings(asff("guardduty", ACCOUNT, "Odd call", cluster.formatted(ACCOUNT))));

        assertThat(states("resourceArn"))
                .containsExactlyInAnyOrder(
                        cluster.formatted(ACCOUNT) + " allowlisted", cluster.formatted("444455556666") + " open");
    }

    @Test
    void aUrlsDoubledFirstSlashDoesNotMatter() {
        migrate(Dojo.of(1, "Nuclei Scan", "Info Page")
                .with("vuln_id_from_tool", "info-page")
                .with("endpoints", List.of(Map.of("protocol", "https", "host", "shop.example", "path", "info")))
                .falsePositive());

        scan(json("""
                {"template-id": "info-page", "info": {"name": "Info page", "severity": "low"}, "type": "http",
                 "host": "https://shop.example", "matched-at": "https://shop.example//info"}"""));

        assertThat(states("ruleId")).containsExactly("info-page archived merged", "info-page allowlisted");
    }

    private static Dojo gitLabSast(int id, int lastLine) {
        return Dojo.of(id, "checker Scan (GitLab SAST Report)", "Request Forgery")
                .with("references", "Identifier type: rule\nName: ssrf\nValue: ssrf\n")
                .at("app.js", lastLine);
    }

    private static byte[] gitLab(String type, String... results) {
        return json("""
                {"version": "15.0.0", "scan": {"type": "%s", "status": "success", "scanner": {"id": "checker", "name": "checker"}},
                 "vulnerabilities": [%s]}""".formatted(type, String.join(",", results)));
    }

    private static Dojo securityHub(String product, String title) {
        return Dojo.of(1, "AWS Security Hub Scan", title)
                .with("component_name", "AwsResource")
                .with("description", """
                        This is %s Finding
                        What happened
                        **AWS Finding ARN:** arn:aws:product:eu-west-1:%2$s:finding/1
                        **AwsAccountId:** %2$s
                        **Region:** eu-west-1""".formatted(product, ACCOUNT))
                .falsePositive();
    }

    private static String asff(String product, String account, String title, String resource) {
        return """
                {"SchemaVersion": "2018-10-08", "ProductArn": "arn:aws:securityhub:eu-west-1::product/aws/%s",
                 "AwsAccountId": "%s", "Id": "%3$s", "Title": "%3$s", "Description": "What happened", "GeneratorId": "g",
                 "Types": ["TTPs/Discovery"], "Severity": {"Label": "HIGH"}, "Resources": [{"Id": "%4$s"}],
                 "Vulnerabilities": [%5$s]}""".formatted(
                product, account, title, resource, product.equals("inspector") ? "{\"Id\": \"CVE-2099-1\"}" : "");
    }

    private static byte[] findings(String... findings) {
        return json("{\"Findings\": [" + String.join(",", findings) + "]}");
    }

    private static byte[] json(String text) {
        return text.getBytes(UTF_8);
    }
}
