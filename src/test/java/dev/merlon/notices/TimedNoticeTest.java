package dev.merlon.notices;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.actions.Action;
import dev.merlon.testing.Client;
import dev.merlon.testing.Hit;
import dev.merlon.testing.SampleReports;
import dev.merlon.testing.Sarif;
import java.time.DayOfWeek;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class TimedNoticeTest extends NoticeFixture {
    @Test
    void aDueDateIsAnnouncedOnceWhenItIsNearAndOnceWhenItIsMissed() {
        admin.post("/admin/sla", Map.of("severity", "HIGH", "maxDaysToFix", 10)).ok();
        admin.imports(
                SHOP + "&commit=a",
                Sarif.of(hit("a.py"), hit("fixed.py"), hit("mild.py").scored("2")));
        admin.imports(SHOP + "&commit=b", Sarif.of(hit("a.py"), hit("mild.py").scored("2")));
        List<String> channel = List.of(channel(slack));
        rule("due-soon", "channelIds", channel);
        rule("overdue", "channelIds", channel);

        settleAfterDays(6);
        assertThat(slack.posts()).isEmpty();
        settleAfterDays(8);
        settleAfterDays(9);
        assertThat(slack.titles()).containsExactly("1 finding is due within 3 days");
        settleAfterDays(10);
        settleAfterDays(11);

        assertThat(slack.titles()).containsExactly("1 finding is due within 3 days", "1 finding is overdue");
        assertThat(slack.posts().get(1).text())
                .contains(
                        "a.py",
                        "due "
                                + admin.findings("path=a.py")
                                        .get(0)
                                        .get("dueAt")
                                        .asString()
                                        .substring(0, 10));
    }

    @Test
    void aNewOrWidenedRuleSaysNothingOfThePast() {
        admin.post("/admin/sla", Map.of("severity", "HIGH", "maxDaysToFix", 1)).ok();
        admin.post("/admin/sla", Map.of("severity", "LOW", "maxDaysToFix", 30)).ok();
        admin.imports(SHOP, Sarif.of(hit("a.py"), hit("b.js"), hit("mild.py").scored("2")));
        List<String> channel = List.of(channel(slack));

        server.clock().ahead(Duration.ofDays(20), () -> {
            String rule = rule("overdue", "channelIds", channel, "filter", Map.of("path", List.of("*.py")));
            rule("scan-stopped", "channelIds", channel);
            rule("weekly-digest", "channelIds", channel);
            admin.put(RULES + "/" + rule, ruleBody("overdue", "channelIds", channel))
                    .ok();
            settle();
            assertThat(slack.posts()).isEmpty();

            // A shorter SLA puts a due date in the past, and that has only now been missed.
            admin.post("/admin/sla", Map.of("severity", "LOW", "maxDaysToFix", 2))
                    .ok();
            until(() -> admin.findings("isOverdue=true").size() == 3);
            settle();
        });

        assertThat(slack.titles()).containsExactly("1 finding is overdue");
    }

    @Test
    void anAssigneeIsToldOnlyOfWhatTheyMaySeeAndOnlyWhileActive() {
        admin.post("/admin/sla", Map.of("severity", "HIGH", "maxDaysToFix", 1)).ok();
        Client moved = user("moved", "developer", team("pay"), team("shop"));
        Client gone = user("gone", "security");
        admin.imports(SHOP, Sarif.of(hit("pay/a.py"), hit("shop/b.py"), hit("c.py"), hit("d.py")));
        assign("/pay/", "Moved@example.com");
        assign("/shop/", "moved@example.com");
        assign("c.py", "gone@example.com");
        assign("d.py", "stranger@example.com");
        rule("overdue", "to", List.of("assignee"));
        admin.patch("/admin/users/" + moved.callerId(), Map.of("teamIds", List.of("pay")))
                .ok();
        admin.patch("/admin/users/" + gone.callerId(), Map.of("active", false)).ok();

        settleAfterDays(2);

        assertThat(mailbox.only().to()).isEqualTo("moved@example.com");
        assertThat(mailTo("moved")).contains("1 finding is overdue", "pay/a.py").doesNotContain("shop/b.py");
    }

    @Test
    void whoeverAskedForAnAllowlistIsToldOnceBeforeItExpires() {
        Client asker = user("asker", "security");
        admin.imports(SHOP, Sarif.of(hit("ends.py"), hit("stays.py")));
        admin.upload(
                        SHOP,
                        SampleReports.trivy(
                                SampleReports.Flaw.of("left-pad", "1.0.0", "CVE-2026-0001", "High"),
                                SampleReports.Flaw.of("left-pad", "1.0.0", "CVE-2026-0002", "High")))
                .ok();
        String expiry = Instant.now().plus(Duration.ofDays(20)).toString();
        Map<String, Object> allowlist =
                Map.of("action", "allowlist", "allowlistType", "UserAssumeRisk", "allowlistReason", "later");
        act(asker, with(allowlist, Map.of("filter", Map.of("path", List.of("ends.py")), "expiresAt", expiry)));
        act(asker, with(allowlist, Map.of("filter", Map.of("path", List.of("stays.py")))));
        act(
                asker,
                with(
                        allowlist,
                        Map.of(
                                "filter",
                                Map.of("kind", List.of("dependency")),
                                "advisory",
                                "CVE-2026-0001",
                                "expiresAt",
                                expiry)));
        rule("exception-expiring", "to", List.of("requester"));

        settleAfterDays(12);
        assertThat(mailbox.received()).isEmpty();
        settleAfterDays(14);
        settleAfterDays(15);

        assertThat(subjectsOf("asker")).containsExactly("[Merlon] 2 exceptions expire within 7 days");
        assertThat(mailTo("asker")).contains("ends.py", "left-pad", "expires " + expiry.substring(0, 10));
    }

    @Test
    void everyoneWhoAllowlistedAnAdvisoryOfOnePackageIsTold() {
        Map<String, String> advisories = Map.of("first", "CVE-2026-0001", "second", "CVE-2026-0002");
        admin.upload(
                        SHOP,
                        SampleReports.trivy(advisories.values().stream()
                                .map(id -> SampleReports.Flaw.of("left-pad", "1.0.0", id, "High"))
                                .toArray(SampleReports.Flaw[]::new)))
                .ok();
        Map<String, Object> allowlist = Map.of(
                "action", "allowlist",
                "allowlistType", "UserAssumeRisk",
                "allowlistReason", "later",
                "filter", Map.of("kind", List.of("dependency")),
                "expiresAt", Instant.now().plus(Duration.ofDays(20)).toString());
        advisories.forEach((name, id) -> act(user(name, "security"), with(allowlist, Map.of("advisory", id))));
        rule("exception-expiring", "to", List.of("requester"));

        settleAfterDays(14);
        settleAfterDays(15);

        assertThat(advisories.keySet())
                .allSatisfy(name ->
                        assertThat(subjectsOf(name)).containsExactly("[Merlon] 1 exception expires within 7 days"));
    }

    @Test
    void aScanIsAnnouncedEachTimeThatItStops() {
        admin.imports(SHOP + "&commit=a", Sarif.of().by("linter"));
        admin.imports("repository=acme/shop&branch=feature", Sarif.of().by("linter"));
        String other = admin.imports(
                        "repository=acme/other&branch=main", Sarif.of().by("linter"))
                .get("repositoryId")
                .asString();
        user(
                "owner",
                "developer",
                admin.post(
                                "/admin/teams",
                                Map.of("name", "others", "codeOwnerships", List.of(Map.of("repositoryId", other))))
                        .okString("/team/id"));
        rule("scan-stopped", "channelIds", List.of(channel(slack)), "to", List.of("owning-team"), "days", 3);

        settleAfterDays(2);
        assertThat(slack.posts()).isEmpty();
        settleAfterDays(3);
        server.clock()
                .ahead(
                        Duration.ofDays(4),
                        () -> admin.imports(SHOP + "&commit=b", Sarif.of().by("linter")));
        settleAfterDays(5);
        settleAfterDays(8);

        assertThat(slack.titles()).containsExactly("2 scans have stopped", "1 scan has stopped");
        assertThat(slack.posts().get(1).text()).contains("linter · acme/shop");
        assertThat(subjectsOf("owner")).containsExactly("[Merlon] 1 scan has stopped");
        assertThat(mailTo("owner")).contains("acme/other", "/app/repositories/");
    }

    @Test
    void eachReaderGetsOneDigestAWeekOfWhatIsTheirs() {
        admin.post("/admin/sla", Map.of("severity", "CRITICAL", "maxDaysToFix", 1))
                .ok();
        user("payer", "developer", team("pay"));
        user("chief", "security");
        user("helper", "auditor");
        Hit worst = hit("shop/b.py").scored("9.5");
        admin.imports(SHOP + "&commit=a", Sarif.of(hit("pay/a.py"), worst, hit("c.py"), hit("fixed.py")));
        admin.imports(SHOP + "&commit=b", Sarif.of(hit("pay/a.py"), worst, hit("c.py")));
        assign("c.py", "helper@example.com");
        DayOfWeek inTwoDays = LocalDate.now(ZoneOffset.UTC).plusDays(2).getDayOfWeek();
        rule(
                "weekly-digest",
                "channelIds",
                List.of(channel(teams)),
                "to",
                List.of("owning-team", "approvers", "assignee"),
                "schedule",
                Map.of("day", inTwoDays, "hour", 0));

        settle();
        assertThat(teams.posts()).isEmpty();
        settleAfterDays(3);
        settleAfterDays(4);

        assertThat(teams.titles()).containsExactly("Weekly digest");
        assertThat(teams.posts().get(0).text())
                .contains("4 opened, 1 fixed", "Open now: 3 (1 critical, 2 high)", "Overdue: 1 (1 critical)");
        assertThat(mailbox.received()).hasSize(3);
        assertThat(mailTo("chief")).contains("Open now: 3");
        assertThat(mailTo("payer"))
                .contains("1 opened, 0 fixed", "Overdue: none", "pay/a.py")
                .doesNotContain("shop/b.py");
        assertThat(mailTo("helper")).contains("of your findings", "Open now: 1 ", "c.py");

        settleAfterDays(10);
        assertThat(teams.posts()).hasSize(2);
    }

    @Test
    void aDigestKeepsItsLocalHourWhenTheClocksChange() {
        DigestSchedule schedule = new DigestSchedule(DayOfWeek.MONDAY, 8, "Europe/Berlin");
        Instant winter = Instant.parse("2026-03-23T07:00:00Z");

        assertThat(schedule.latest(winter)).isEqualTo(winter);
        assertThat(schedule.latest(winter.minusMillis(1))).isEqualTo("2026-03-16T07:00:00Z");
        assertThat(schedule.next(winter)).isEqualTo("2026-03-30T06:00:00Z");
    }

    private void assign(String path, String assignee) {
        act(admin, Map.of("action", "assign", "filter", Map.of("path", List.of(path)), "assignee", assignee));
    }

    private static Map<String, Object> with(Map<String, Object> fields, Map<String, Object> more) {
        Map<String, Object> all = new HashMap<>(fields);
        all.putAll(more);
        return all;
    }

    @Test
    void anEarlierDateIsAnnouncedTooAndARuleForgetsWhatNoLongerApplies() {
        String sla = admin.post("/admin/sla", Map.of("severity", "HIGH", "maxDaysToFix", 30))
                .ok()
                .findValue("id")
                .asString();
        admin.imports(
                SHOP + "&commit=a", Sarif.of(hit("a.py"), hit("accepted.py").scored("2")));
        List<String> channel = List.of(mailChannel("list@example.com"));
        rule("due-soon", "channelIds", channel, "days", 20);
        rule("exception-expiring", "channelIds", channel, "days", 20);
        Action accept = Action.allowlist().on(admin.ids("path=accepted.py").get(0));
        accept.with("expiresAt", Instant.now().plus(Duration.ofDays(30)).toString())
                .apply(admin);
        settleAfterDays(11);
        assertThat(subjectsOf("list")).hasSize(2);

        admin.delete("/admin/sla/" + sla).ok();
        admin.post("/admin/sla", Map.of("severity", "HIGH", "maxDaysToFix", 15)).ok();
        accept.with("expiresAt", Instant.now().plus(Duration.ofDays(15)).toString())
                .apply(admin);
        until(() -> admin.findings("dueBefore=" + Instant.now().plus(Duration.ofDays(16)) + "&path=a.py")
                        .size()
                == 1);
        settleAfterDays(12);
        settleAfterDays(13);
        assertThat(subjectsOf("list")).hasSize(4);

        settleAfterDays(16);
        assertThat(remembered()).isEmpty();
    }
}
