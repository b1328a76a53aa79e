package dev.merlon.notices;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Hit;
import dev.merlon.testing.SampleReports;
import dev.merlon.testing.SampleReports.Flaw;
import dev.merlon.testing.Sarif;
import dev.merlon.testing.ServedKind;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class NewFindingNoticeTest extends NoticeFixture {
    @Test
    void anImportOfTenThousandFindingsMakesOneMessageInEachChannel() {
        rule("new-finding", "channelIds", List.of(channel(slack), channel(teams), mailChannel("list@example.com")));
        List<Hit> hits = new ArrayList<>(Hit.distinct(9_999));
        hits.add(Hit.of("worst", "z.py", 7, "worst()").scored("9.5"));

        admin.imports(SHOP, Sarif.of(hits));
        // Only the import's own job starts this.
        until(() ->
                slack.posts().size() + teams.posts().size() + mailbox.received().size() == 3);
        settle();

        String link = "http://" + admin.host() + "/app/findings/"
                + admin.ids("ruleId=worst").get(0);
        for (ChatStandIn chat : List.of(slack, teams)) {
            assertThat(chat.titles()).containsExactly("10,000 new findings");
            assertThat(chat.posts().get(0).text())
                    .contains("1 critical, 9,999 high", "acme/shop · z.py line 7", "And 9,990 more.");
            assertThat(chat.posts().get(0).links()).hasSize(10).startsWith(link);
        }
        assertThat(mailbox.only().subject()).isEqualTo("[Merlon] 10,000 new findings");
        assertThat(mailbox.only().text()).contains(link, "1 critical, 9,999 high");
    }

    @Test
    void onlyWhatIsNewAndMatchesTheFilterIsAnnounced() {
        admin.imports(SHOP + "&commit=a", Sarif.of(hit("old.py")));
        rule(
                "new-finding",
                "channelIds",
                List.of(channel(slack)),
                "filter",
                Map.of("severity", List.of("HIGH"), "path", List.of("*.py")));
        settle();
        Sarif report = Sarif.of(
                hit("old.py"),
                hit("new.py"),
                hit("mild.py").scored("2"),
                hit("other.js"),
                hit("quiet.py").suppressed("known"));

        admin.imports(SHOP + "&commit=b", report);
        settle();
        admin.imports(SHOP + "&commit=c", report);
        settle();

        assertThat(slack.titles()).containsExactly("1 new finding");
        assertThat(slack.posts().get(0).text()).contains("new.py");
    }

    @Test
    void aFindingIsAnnouncedOnceOnItsWayToTheDefaultBranchAndAgainWhenItReturns() {
        admin.imports(SHOP + "&commit=a", Sarif.of());
        ruleToSlack("new-finding");
        rule(
                "new-finding",
                "channelIds",
                List.of(mailChannel("all@example.com")),
                "filter",
                Map.of("branchScope", "all"));

        admin.imports("repository=acme/shop&branch=feature&commit=b", Sarif.of(hit("a.py")));
        settle();
        assertThat(slack.posts()).isEmpty();
        assertThat(mailTo("all")).contains("feature");

        admin.imports(SHOP + "&commit=c", Sarif.of(hit("a.py")));
        settle();
        assertThat(slack.posts()).hasSize(1);
        assertThat(subjectsOf("all")).hasSize(1);

        admin.imports(SHOP + "&commit=d", Sarif.of());
        admin.imports(SHOP + "&commit=e", Sarif.of(hit("a.py")));
        settle();
        assertThat(slack.posts()).hasSize(2);
    }

    @Test
    void aPullRequestIsAnnouncedOnlyToARuleThatAsksForIt() {
        admin.imports(SHOP + "&commit=a", Sarif.of());
        ruleToSlack("new-finding");
        rule(
                "new-finding",
                "channelIds",
                List.of(mailChannel("pulls@example.com")),
                "filter",
                Map.of("workflow", List.of("pull_request")));

        admin.imports("repository=acme/shop&branch=feature&pullRequest=7&commit=b", Sarif.of(hit("a.py")));
        settle();

        assertThat(slack.posts()).isEmpty();
        assertThat(mailTo("pulls")).contains("pull request 7");
    }

    @Test
    void aKnownPackageIsAnnouncedAgainForANewAdvisory() {
        ruleToSlack("new-finding");
        Flaw first = Flaw.of("left-pad", "1.0.0", "CVE-2026-0001", "High");

        admin.upload(SHOP + "&commit=a", SampleReports.trivy(first)).ok();
        settle();
        admin.upload(
                        SHOP + "&commit=b",
                        SampleReports.trivy(first, Flaw.of("left-pad", "1.0.0", "CVE-2026-0002", "Critical")))
                .ok();
        settle();

        assertThat(slack.posts()).hasSize(2);
        assertThat(slack.posts().get(1).text()).contains("left-pad 1.0.0", "CRITICAL");
    }

    @Test
    void everyKindIsAnnounced() {
        ruleToSlack("new-finding");
        for (ServedKind kind : ServedKind.values()) {
            kind.scan(admin, SHOP + "&category=" + kind, "mark");
        }
        settle();

        assertThat(slack.posts().stream().flatMap(post -> post.links().stream()))
                .doesNotHaveDuplicates()
                .hasSize(ServedKind.values().length);
    }

    @Test
    void aLeakIsAnnouncedFromAnyBranchWithoutItsValue() {
        String secret = "fake-Zq81LmVx40TbWc77RkPn";
        admin.imports(SHOP, Sarif.of());
        ruleToSlack("new-finding");

        admin.upload(
                        "repository=acme/shop&branch=feature&pullRequest=7",
                        SampleReports.gitleaks(SampleReports.leak("generic-key", secret, "keys/" + secret + ".env", 1)))
                .ok();
        settle();

        assertThat(slack.posts())
                .singleElement()
                .satisfies(post -> assertThat(post.text())
                        .contains("Exposed credential", "keys/")
                        .doesNotContain("Zq81LmVx"));
    }

    @Test
    void aScannersTextCannotMentionLinkOrSetAHeader() throws Exception {
        rule("new-finding", "channelIds", List.of(channel(slack), channel(teams), mailChannel("list@example.com")));
        String hostile =
                "<!channel> @here <at>Ann</at> [x](https://evil.example/a) evil.example\r\nBcc: spy@evil.example";
        var report =
                Sarif.of(Hit.of("rule", "www.evil.example/a.py", 1, "call()")).json();
        report.withObject("/runs/0/tool/driver")
                .putArray("rules")
                .addObject()
                .put("id", "rule")
                .putObject("shortDescription")
                .put("text", hostile);

        admin.upload(SHOP, JsonMapper.shared().writeValueAsBytes(report)).ok();
        settle();

        assertThat(List.of(slack.posts().get(0).text(), teams.posts().get(0).text(), mailTo("list")))
                .allSatisfy(text -> assertThat(text).contains("<!channel> @here"));
        assertThat(List.of(
                        slack.posts().get(0).payload().toString(),
                        teams.posts().get(0).payload().toString(),
                        mailbox.only().text()))
                .allSatisfy(sent ->
                        assertThat(sent).doesNotContain("<!channel", "@here", "<at>", "https://", "evil.example"));
        assertThat(teams.posts().get(0).payload().findValuesAsString("type")).doesNotContain("TextBlock");
        assertThat(slack.posts().get(0).payload().findValuesAsString("type")).doesNotContain("mrkdwn");
        assertThat(mailbox.only().message().getHeader("Bcc")).isNull();
    }

    @Test
    void aTeamHearsOfItsOwnFindingsInItsChannelOrElseByMail() {
        channel(slack, team("pay"));
        user("payer", "developer", "pay");
        user("seller", "developer", team("shop"));
        user("both", "developer", "shop", team("search"));
        rule("new-finding", "to", List.of("owning-team"));

        admin.imports(SHOP, Sarif.of(hit("pay/a.py"), hit("shop/b.py"), hit("search/c.py"), hit("nobody/d.py")));
        settle();

        assertThat(slack.titles()).containsExactly("1 new finding");
        assertThat(slack.posts().get(0).text()).contains("pay/a.py");
        assertThat(subjectsOf("payer")).isEmpty();
        assertThat(subjectsOf("seller")).containsExactly("[Merlon] 1 new finding");
        assertThat(mailTo("seller")).contains("shop/b.py");
        assertThat(subjectsOf("both")).containsExactly("[Merlon] 2 new findings");
    }

    @Test
    void aTeamsChannelIsNotToldOfOthersFindingsEvenIfARuleNamesIt() {
        String pay = team("pay");
        rule("new-finding", "channelIds", List.of(channel(slack, pay)));

        admin.imports(SHOP + "&commit=a", Sarif.of(hit("pay/a.py"), hit("shop/b.py")));
        settle();
        admin.delete("/admin/teams/" + pay).ok();
        admin.imports(SHOP + "&commit=b", Sarif.of(hit("pay/a.py"), hit("shop/b.py"), hit("pay/c.py")));
        settle();

        assertThat(slack.titles()).containsExactly("1 new finding");
    }

    @Test
    void checksThatRunAtOnceOrAgainAnnounceNothingTwice() {
        String rule = ruleToSlack("new-finding");
        admin.imports(SHOP, Sarif.of(Hit.distinct(50)));
        for (int round = 0; round < 2; round++) {
            server.sql("select store_job('check-notice-rule', '%s', '%s')".formatted(tenantId, rule));
            server.sql("select store_job('check-notice-rule', '%s', '%s')".formatted(tenantId, rule));
            settle();
            server.sql("update notice_rule set after_position = 0 where id = '" + rule + "'");
        }

        assertThat(slack.titles()).containsExactly("50 new findings");
    }

    @Test
    void aTenantWithoutRulesHasNoJobs() {
        admin.delete(RULES + "/" + ruleToSlack("new-finding")).ok();
        settle();

        admin.imports(SHOP, Sarif.of(hit("a.py")));

        assertThat(server.sql(
                        "select task_name from scheduled_tasks where task_name like '%%notice%%' and starts_with(task_instance, '%s')"
                                .formatted(tenantId)))
                .isEmpty();
    }

    @Test
    void aFixedFindingIsForgottenAndStillAnnouncedWhenItReturns() {
        rule("new-finding", "channelIds", List.of(mailChannel("list@example.com")));
        admin.imports(SHOP + "&commit=a", Sarif.of(hit("stays.py"), hit("fixed.py")));
        settle();
        admin.imports(SHOP + "&commit=b", Sarif.of(hit("stays.py")));

        server.runSoon("clean-up-announcements");
        until(() -> remembered().equals(admin.ids("path=stays.py")));

        admin.imports(SHOP + "&commit=c", Sarif.of(hit("stays.py"), hit("fixed.py")));
        settle();
        assertThat(subjectsOf("list")).hasSize(2);
    }
}
