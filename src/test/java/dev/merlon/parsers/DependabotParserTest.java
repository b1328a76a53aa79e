package dev.merlon.parsers;

import static dev.merlon.parsers.PackageReports.describe;
import static dev.merlon.parsers.PackageReports.example;
import static dev.merlon.parsers.PackageReports.options;
import static dev.merlon.parsers.Recording.read;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DependabotParserTest {
    private static final String NODE = """
            {'state':'OPEN','vulnerableManifestPath':'api/go.sum','vulnerableRequirements':'= 1.4.0',
             'securityVulnerability':{'severity':'MODERATE','package':{'ecosystem':'GO','name':'example.com/%s'},
               'advisory':{'identifiers':[{'value':'GHSA-2222-3333-4444'}]}}}""";

    @Test
    void dismissedAlertsAreSuppressedAndFixedOnesAreLeftOut() {
        assertThat(describe(example("dependabot.json")))
                .containsExactly(
                        "package-lock.json npm:acme-merge@ transitive CVE-2099-1001 HIGH [1.2.6]",
                        "package-lock.json npm:acme-trim@ transitive GHSA-5555-6666-7777 MEDIUM [] (Dismissed on GitHub: not_used)");
    }

    @Test
    void aListThatEndsWithAFullPageCoversNothingUnlessItReachesTheFirstAlert() {
        assertThat(read(page(11, 40)).coverages).isEmpty();
        assertThat(read("[" + page(11, 40) + "]").coverages).isEmpty();
        assertThat(read(page(1, 30)).coverages).hasSize(1);
        assertThat(read(page(11, 40) + page(5, 10)).coverages).hasSize(1);
        assertThat(read("[" + page(11, 40) + "," + page(5, 10) + "]").results).isEqualTo(36);
        assertThat(read("[]", options("dependabot", "", null)).coverages).hasSize(1);
    }

    @Test
    void graphQlGivesVersionsAndSaysWhetherMorePagesFollow() {
        String page = "{'data':{'repository':{'vulnerabilityAlerts':{'nodes':[%s],'pageInfo':{'hasNextPage':%s}}}}}";
        String first = page.formatted(NODE.formatted("a"), true);

        assertThat(describe(read(first)))
                .containsExactly("api/go.mod golang:example.com/a@v1.4.0 GHSA-2222-3333-4444 MEDIUM []");
        assertThat(read(first).coverages).isEmpty();
        assertThat(read(first + page.formatted(NODE.formatted("b"), false)).coverages)
                .hasSize(1);
        assertThat(read("{'data':{'repository':{'vulnerabilityAlerts':null}},'errors':[{'type':'FORBIDDEN'}]}")
                        .failure())
                .isNotNull();
    }

    @Test
    void ofSeveralRepositoriesOnlyTheImportsOwnIsRead() {
        String search = """
                {'data':{'search':{'nodes':[{'vulnerabilityAlerts':{'nodes':[%s]},'name':'blog'},
                  {'vulnerabilityAlerts':{'edges':[{'node':%s}]},'name':'%s'}]}}}""";

        assertThat(read(search.formatted(NODE.formatted("a"), NODE.formatted("b"), "shop"))
                        .only()
                        .ruleId())
                .isEqualTo("example.com/b");
        assertThat(read(search.formatted(NODE.formatted("a"), NODE.formatted("b"), "wiki"))
                        .failure())
                .contains("other repositories");
    }

    private static String page(int first, int last) {
        return IntStream.rangeClosed(first, last)
                .mapToObj(number ->
                        "{'number':%d,'state':'open','dependency':{'package':{'ecosystem':'npm','name':'acme-%<d'}},'security_advisory':{'cve_id':'CVE-2099-1001'}}"
                                .formatted(number))
                .collect(Collectors.joining(",", "[", "]"));
    }
}
