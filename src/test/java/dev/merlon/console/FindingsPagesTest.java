package dev.merlon.console;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.actions.Action;
import dev.merlon.testing.Client;
import dev.merlon.testing.Hit;
import dev.merlon.testing.HttpBrowser;
import dev.merlon.testing.HttpBrowser.Shown;
import dev.merlon.testing.SampleReports;
import dev.merlon.testing.Sarif;
import dev.merlon.testing.Server;
import java.net.URLEncoder;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class FindingsPagesTest {
    private static final String ACTIONS = "/app/findings/actions";

    private final Client admin = Server.newTenant();
    private final HttpBrowser user = HttpBrowser.as(admin, "security");

    @BeforeEach
    void importFindings() {
        admin.imports(
                "repository=acme/shop&branch=main",
                Sarif.of(
                        Hit.of("sqli", "app/orders.py", 3, "run(query)").scored("9.5"),
                        Hit.of("sqli", "my tests/orders.py", 4, "run(fixture)").scored("7.5"),
                        Hit.of("aws:s3, public", "main.tf", 5, "acl = public").scored("5")));
        admin.imports(
                "repository=acme/blog&branch=main",
                Sarif.of(Hit.of("sqli", "posts.py", 6, "run(post)").scored("7.5")));
    }

    @Test
    void theFilterBoxLeadsToTheApisParametersAndBack() {
        Map.of(
                        "severity:critical,high repo:acme/shop", "severity=critical%2Chigh&repository=acme%2Fshop 2",
                        "path:\"my tests/**\"", "path=my%20tests%2F%2A%2A 1",
                        "aws:s3", "q=aws%3As3 1",
                        "rule:\"aws:s3, public\"", "ruleId=aws%3As3%2C%20public 1",
                        "is:fixed", "status=fixed 0",
                        "has:fix assignee:me", "hasFix=true&assignee=security%40example.com 0",
                        "q:\"is:open now\"", "q=is%3Aopen%20now 0")
                .forEach((typed, expected) -> {
                    Shown list = filter(typed);
                    assertThat(list.path() + " " + total(list)).isEqualTo("/app/findings?" + expected);
                    assertThat(list.html().select("[name=filter]").val().strip())
                            .isEqualTo(typed);
                });
        assertThat(total(filter("Severity:HIGH  Orders"))).isEqualTo(1);
    }

    @Test
    void aWrongFilterIsNamedAndStaysInTheBox() {
        Shown list = filter("severity:hgih orders").refused(400, "\"hgih\" is not one of");

        assertThat(list.html().select("[name=filter][aria-invalid]").val()).startsWith("severity:hgih orders");
        user.open("/app/findings?severty=HIGH").refused(400, "severty");
        user.open("/app/findings?groupBy=cwe&sortBy=x").refused(400, "is not one of");
    }

    @Test
    void everyCountOpensAListOfThatSize() {
        Action.allowlist().where(Map.of("path", List.of("main.tf"))).apply(admin);
        Shown list = user.open("/app/findings?groupBy=repository");
        List<Element> links =
                new ArrayList<>(list.html().select("nav[aria-label=Status] a, nav[aria-label=Severity] a, a.group"));
        list.html()
                .select(".menu[hx-get]")
                .forEach(menu ->
                        links.addAll(user.load(menu.attr("hx-get")).html().select("a")));

        assertThat(links).hasSizeGreaterThan(9).allSatisfy(link -> {
            Shown opened = user.open(link.attr("href").replace("#group", ""));
            assertThat(opened.html().select("#results").attr("data-count"))
                    .as(link.text())
                    .isEqualTo(link.select("span:not(.group-title)").last().text());
        });
        assertThat(user.open("/app/findings?groupBy=ruleId&group=sqli").html().select("#rows > li"))
                .hasSize(3);
        assertThat(user.load("/app/findings/rule?ruleId=sqli").text("body"))
                .isEqualTo(admin.get("/findings").okString("/findings/0/title").replaceFirst("^sqli$", ""));
        assertThat(user.get("/app/findings/export?repository=acme/shop").text().lines())
                .hasSize(1 + 2);
    }

    @Test
    void actingOnAllThatMatchCountsFirstAndCanBeUndone() {
        Action.named("assign")
                .with("assignee", "dev@example.com")
                .where(Map.of("repository", List.of("acme/blog")))
                .apply(admin);
        Shown form = user.load(ACTIONS + "/new?action=assign&all=true&ruleId=sqli");
        assertThat(forecast(form, "&assignee=dev@example.com")).isEqualTo("This changes 2 of the 3 findings.");
        assertThat(user.submit(form, ACTIONS, "assignee", "nobody")
                        .refused(400, "not an email")
                        .invalidField())
                .isEqualTo("assignee");

        Shown done = user.submit(form, ACTIONS, "assignee", "dev@example.com");
        assertThat(done.text(".toast")).contains("2 findings");
        assertThat(total(user.open("/app/findings?assignee=dev@example.com"))).isEqualTo(3);

        assertThat(user.submit(done, done.html().select("form").attr("action")).text(".toast"))
                .contains("Undone for 2 findings");
        assertThat(total(user.open("/app/findings?assignee=dev@example.com"))).isEqualTo(1);
        assertThat(admin.all("/admin/audit?action=act-on-findings", "entries")).hasSize(2 + 2);
    }

    @Test
    void aFormNoticesSomeoneElsesDecisionAndNewMatches() {
        String id = admin.get("/findings").okString("/findings/0/id");
        Shown one = user.load(ACTIONS + "/new?action=allowlist&findingId=" + id);
        Shown all = user.load(ACTIONS + "/new?action=allowlist&all=true");
        Action.allowlist().on(id).apply(admin);

        user.submit(all, ACTIONS, "allowlistReason", "mine").refused(409, "findings that match is now 3");
        Shown conflict =
                user.submit(one, ACTIONS, "allowlistReason", "mine").refused(409, "Someone else has changed this");
        user.submit(
                one,
                ACTIONS,
                "allowlistReason",
                "mine",
                "_version",
                conflict.html().select("p").attr("data-version"));

        assertThat(admin.get("/findings?status=allowlisted").okString("/findings/0/allowlistReason"))
                .isEqualTo("mine");
        user.load(ACTIONS + "/new?action=allowlist").refused(400, "Select some findings");
        user.submit(one, ACTIONS, "selection", null, "allowlistReason", "all").refused(400, "Selection is required");
    }

    @Test
    void aDecisionOnOneAdvisoryLeavesTheOthersOpen() {
        admin.upload(
                        "repository=acme/web&branch=main",
                        SampleReports.trivy(
                                SampleReports.Flaw.of("left", "1.0.0", "CVE-2026-0001", "HIGH")
                                        .fixedIn("1.0.1"),
                                SampleReports.Flaw.of("left", "1.0.0", "CVE-2026-0002", "LOW")
                                        .fixedIn("1.2.0")))
                .ok();
        String page = "/app/findings/" + admin.get("/findings?kind=dependency").okString("/findings/0/id");
        assertThat(user.open(page).text("main")).contains("Upgrade left from 1.0.0 to 1.2.0", "Fixed in 1.0.1");

        user.submit(
                user.load(user.open(page).html().select(".advisory button").attr("hx-get")),
                ACTIONS,
                "allowlistReason",
                "unused");

        assertThat(user.open(page).text(".headline")).startsWith("Low Open");
        assertThat(user.open(page).text("#history")).contains("allowlisted CVE-2026-0001 (false positive)");
    }

    @Test
    void aSecretStaysMaskedUntilAPermittedUserRevealsItWhichIsAudited() {
        String secret = "fake-secret-value-0123456789";
        admin.upload(
                        "repository=acme/shop&branch=main",
                        SampleReports.gitleaks(SampleReports.leak("key", secret, ".env", 1)))
                .ok();
        String path = "/app/findings/" + admin.get("/findings?kind=credential").okString("/findings/0/id");
        HttpBrowser auditor = HttpBrowser.as(admin, "auditor");
        Shown page = user.open(path);
        assertThat(page.response().text() + user.load(path + "/pane").response().text())
                .doesNotContain(secret);
        assertThat(auditor.open(path).text("main")).doesNotContain("Reveal");
        assertThat(auditor.postAsScript(path + "/secret", "", HttpBrowser.FORM).status())
                .isEqualTo(403);
        assertThat(admin.all("/admin/audit?action=read-secret", "entries")).isEmpty();

        assertThat(user.submit(page, path + "/secret").text("pre")).isEqualTo(secret);

        assertThat(admin.all("/admin/audit?action=read-secret", "entries")).hasSize(1);
    }

    @Test
    void aSavedViewBelongsToItsUser() {
        String views = "/app/findings/views";
        Shown saved =
                user.submit(user.load(views + "?severity=HIGH&groupBy=ruleId&finding=x"), views, "name", "<b>High</b>");

        assertThat(saved.path()).isEqualTo("/app/findings?severity=HIGH&groupBy=ruleId");
        assertThat(saved.text(".views [aria-current]")).isEqualTo("<b>High</b>");
        String delete = user.load(views).html().select("td form").attr("action");
        assertThat(HttpBrowser.as(admin, "admin")
                        .postAsScript(delete, "", HttpBrowser.FORM)
                        .text(".views"))
                .isEmpty();
        assertThat(user.submit(user.load(views), delete).text(".views")).isEmpty();
    }

    private Shown filter(String typed) {
        return user.open("/app/findings?filter=" + URLEncoder.encode(typed, StandardCharsets.UTF_8));
    }

    private String forecast(Shown form, String input) {
        String hidden = form.html().select("input[type=hidden]").stream()
                .map(field -> field.attr("name") + "=" + URLEncoder.encode(field.val(), StandardCharsets.UTF_8))
                .collect(Collectors.joining("&"));
        return user.postAsScript(ACTIONS + "/forecast", hidden + input, HttpBrowser.FORM)
                .text("body");
    }

    private static int total(Shown list) {
        return Integer.parseInt(list.html().select("#total").attr("data-total"));
    }
}
