package dev.merlon.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Client;
import dev.merlon.testing.Hit;
import dev.merlon.testing.HttpBrowser;
import dev.merlon.testing.HttpBrowser.Shown;
import dev.merlon.testing.Sarif;
import dev.merlon.testing.Server;
import java.time.Duration;
import java.time.Instant;
import java.time.YearMonth;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

class OverviewPageTest {
    private static final String PAGE = "/app/overview";

    private static Client admin;
    private static HttpBrowser security;
    private static HttpBrowser developer;

    /** HIGH findings are due after 20 days. The folder "both" has two owners, and "misc" has none. */
    @BeforeAll
    static void importAHistory() {
        admin = Server.newTenant();
        team("Pay", "/pay/", "/both/");
        team("Web", "/web/", "/both/");
        admin.post("/admin/sla", Map.of("severity", "HIGH", "maxDaysToFix", 20)).ok();
        scan("acme/shop&branch=main", 120, "pay/old", "pay/late", "web/returns", "both/shared", "misc/unowned");
        scan(
                "acme/shop&branch=main",
                70,
                "pay/old",
                "pay/late",
                "both/shared",
                "misc/unowned",
                "web/quick",
                "web/accepted");
        scan("acme/shop&branch=main", 60, "pay/old", "both/shared", "misc/unowned", "web/accepted", "web/returns");
        scan("acme/shop&branch=topic&pullRequest=1", 40, "pay/old", "pay/merged", "pay/unmerged");
        scan(
                "acme/shop&branch=main",
                10,
                "pay/old",
                "both/shared",
                "misc/unowned",
                "web/accepted",
                "web/returns",
                "pay/merged");
        scan("acme/shop&branch=release", 5, "web/release");
        scan("acme/tools&branch=main", 20, "web/tool");
        scan("acme/tools&branch=main", 0, "web/tool", "web/today");
        admin.allowlist(admin.ids("path=accepted.py").get(0), "UserAssumeRisk");
        security = HttpBrowser.as(admin, "security");
        developer = HttpBrowser.as(admin, "developer", "pay");
    }

    @Test
    void itCountsEachFindingOfADefaultBranchOnce() {
        Shown page = security.open(PAGE);

        assertThat(page.html().select(".stat").eachText())
                .containsExactly(
                        "Open now 7 ▲ Up from 5",
                        "New 5 First seen in this period",
                        "Fixed 2 Confirmed by a scan",
                        "Fixed within SLA 50% 1 fixed late",
                        "Overdue now 6 Open past the due date");
        assertThat(page.html().select(".overview-teams tbody tr").eachText())
                .containsExactly("Web 3 4 4 1 0 100%", "Pay 3 3 1 1 1 0%");
        assertThat(page.text(".overview-note")).contains("Some open findings belong to no team");
    }

    @Test
    void everyNumberOpensAListOfThatManyFindings() {
        String month = YearMonth.from(Instant.now().minus(Duration.ofDays(60)).atZone(ZoneOffset.UTC))
                .toString();

        followEveryNumber(security, "");
        followEveryNumber(security, "?period=12m&team=web&repository=acme/shop");
        followEveryNumber(security, "?period=" + month);
    }

    @Test
    void aDeveloperCountsOnlyWhatTheirTeamsOwn() {
        Shown page = followEveryNumber(developer, "?period=12m");

        assertThat(page.text(".stat-value")).startsWith("3 4 1");
        assertThat(page.text("main")).doesNotContain("Web", "acme/tools", "web/", "no team");
        developer.open(PAGE + "?team=web").refused(404, "web");
        assertThat(developer.open(PAGE + "?repository=acme/tools").text("main")).contains("No findings to report on");
    }

    @Test
    void anUnknownPeriodIsAnErrorThatNamesTheKnownOnes() {
        for (String period : List.of("week", "2026-13", "2999-01")) {
            security.open(PAGE + "?period=" + period).refused(400, "30d, 3m, 6m, 12m");
        }
    }

    @Test
    void theHistoryFiltersRejectBadDates() {
        admin.get("/findings?openOn=soon").refused(400, "openOn");
        admin.get("/findings?fixedFrom=2026-02-02&fixedTo=2026-02-01").refused(400, "is after fixedTo");
    }

    @Test
    void theCountsFollowAChangeOfOwnersAndOfTheDefaultBranch() {
        Client other = Server.newTenant();
        HttpBrowser auditor = HttpBrowser.as(other, "auditor");
        String id = other.imports("repository=acme/shop&branch=main", report("a", "b"))
                .get("repositoryId")
                .asString();
        other.imports("repository=acme/shop&branch=next", report("b", "c", "d"));
        other.post("/admin/teams", Map.of("name", "Shop")).ok();

        other.patch("/admin/repositories/" + id, Map.of("defaultBranch", "next", "teamIds", List.of("shop")))
                .ok();

        assertThat(auditor.open(PAGE).text(".overview-teams tbody")).isEqualTo("Shop 0 3 3 0 0 –");
    }

    /** A chart's own links are those of its table. */
    private static Shown followEveryNumber(HttpBrowser user, String query) {
        Shown page = user.open(PAGE + query);
        Map<String, String> counts = new HashMap<>();
        for (Element link : page.html().select("main a[href~=^/app/findings($|\\?)]:not(svg a)")) {
            String count = link.text().replaceAll("\\D", "");
            assertThat(counts.computeIfAbsent(
                            link.attr("href"),
                            url -> user.open(url).html().select("#total").attr("data-total")))
                    .as(link.attr("href"))
                    .isEqualTo(count);
        }
        assertThat(counts.keySet())
                .hasSizeGreaterThan(30)
                .containsAll(page.html().select("svg a").eachAttr("href"));
        return page;
    }

    private static void team(String name, String... folders) {
        admin.post("/admin/teams", Map.of("name", name, "codeOwnerships", List.of(Map.of("globPatterns", folders))))
                .ok();
    }

    private static void scan(String repositoryAndRef, int daysAgo, String... files) {
        admin.imports(
                "repository=" + repositoryAndRef + "&commit=c" + daysAgo + "&scannedAt="
                        + Instant.now().minus(Duration.ofDays(daysAgo)),
                report(files));
    }

    private static Sarif report(String... files) {
        return Sarif.of(Stream.of(files)
                .map(file -> Hit.of("flaw", file + ".py", 1, "call('" + file + "')"))
                .toList());
    }
}
