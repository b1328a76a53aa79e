package dev.merlon.notices;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Rows;
import dev.merlon.testing.StandIn;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class NoticeSettingsTest extends NoticeFixture {
    @Test
    void aTestMessageReachesEachTypeOfChannel() {
        for (String channel : List.of(channel(slack), channel(teams), mailChannel("list@example.com"))) {
            assertThat(test(channel).get("ok").asBoolean()).isTrue();
            assertThat(statusOf(channel).has("lastDeliveredAt")).isTrue();
        }

        assertThat(slack.titles()).containsExactly("A test from Merlon");
        assertThat(teams.titles()).containsExactly("A test from Merlon");
        assertThat(subjectsOf("list")).containsExactly("[Merlon] A test from Merlon");
    }

    @Test
    void aFailureShowsOnTheChannelAndItsUrlShowsNowhere() {
        String channel = channel(teams);
        teams.failWith(ChatStandIn.teamsError(400, "WorkflowTriggerIsNotEnabled"));

        assertThat(test(channel).get("error").asString()).isEqualTo("Teams answered 400 WorkflowTriggerIsNotEnabled");

        assertThat(statusOf(channel).get("lastError").asString()).contains("WorkflowTriggerIsNotEnabled");
        assertThat(statusOf(channel).get("host").asString()).isEqualTo(StandIn.ALLOWED);
        assertThat(admin.get(CHANNELS).text() + admin.get("/admin/audit").text() + Rows.of(tenantId))
                .doesNotContain(ChatStandIn.SECRET, HexFormat.of().formatHex(ChatStandIn.SECRET.getBytes(UTF_8)));
    }

    @Test
    void theGuardRefusesAPrivateAddressAndFollowsNoRedirect() {
        try (StandIn refused = StandIn.refused()) {
            admin.post(
                            CHANNELS,
                            Map.of(
                                    "name",
                                    "x",
                                    "type",
                                    "slack",
                                    "url",
                                    refused.url("/").toString()))
                    .refused(400, "url is refused");
            slack.failWith(StandIn.redirect(307, refused.url("/")));

            assertThat(test(channel(slack)).get("error").asString()).contains("307");
            assertThat(refused.received()).isEmpty();
        }
    }

    @Test
    void aListedRecordCanBeSentBack() {
        String channel = channel(slack, team("pay"));
        String rule = rule(
                "weekly-digest",
                "channelIds",
                List.of(channel),
                "schedule",
                Map.of("day", "friday", "timeZone", "europe/berlin"));
        JsonNode listed = admin.all(RULES, "rules").get(0);

        assertThat(listed.get("schedule").toString())
                .isEqualTo("{\"day\":\"FRIDAY\",\"hour\":8,\"timeZone\":\"Europe/Berlin\"}");
        assertThat(admin.put(RULES + "/" + rule, listed).ok().get("rule")).isEqualTo(listed);
        admin.put(CHANNELS + "/" + channel, statusOf(channel)).ok();
        assertThat(test(channel).get("ok").asBoolean()).isTrue();
    }

    @Test
    void aChannelStaysWhileARuleNamesIt() {
        String channel = channel(slack);
        String rule = rule("overdue", "channelIds", List.of(channel));

        admin.delete(CHANNELS + "/" + channel).refused(409, "\"Watch\" sends to this channel");
        admin.delete(RULES + "/" + rule).ok();
        admin.delete(CHANNELS + "/" + channel).ok();

        assertThat(admin.all(CHANNELS, "channels")).isEmpty();
    }

    @Test
    void aChannelThatCouldNotWorkIsRefused() {
        admin.post(CHANNELS, Map.of("name", "x", "type", "slack")).refused(400, "url is required");
        admin.post(CHANNELS, Map.of("name", "x", "type", "email")).refused(400, "address is required");
        admin.post(CHANNELS, Map.of("name", "x", "type", "email", "url", slack.url()))
                .refused(400, "has an address");
        admin.post(CHANNELS, Map.of("name", "x", "type", "email", "address", "a@example.com\r\nBcc: b@example.com"))
                .refused(400, "control character");
        admin.post(CHANNELS, Map.of("name", "x", "type", "slack", "url", slack.url(), "teamIds", List.of("nobody")))
                .refused(400, "not the id or slug of a team");
        admin.put(CHANNELS + "/" + channel(slack), Map.of("name", "x", "type", "teams"))
                .refused(400, "cannot change");
    }

    @Test
    void aRuleThatCouldNotWorkIsRefused() {
        List<String> team = List.of("owning-team");
        admin.post(RULES, ruleBody("overdue")).refused(400, "to must not be empty");
        admin.post(RULES, ruleBody("overdue", "to", List.of("requester")))
                .refused(400, "does not apply to the type overdue");
        admin.post(RULES, ruleBody("overdue", "to", team, "days", 3)).refused(400, "days does not apply");
        admin.post(RULES, ruleBody("due-soon", "to", team, "days", 0)).refused(400, "from 1 to 365");
        admin.post(RULES, ruleBody("overdue", "channelIds", List.of(UUID.randomUUID())))
                .refused(400, "is not a channel");
        admin.post(RULES, ruleBody("new-finding", "to", team, "filter", Map.of("isFixed", false)))
                .refused(400, "filter.isFixed");
        admin.post(RULES, ruleBody("new-finding", "to", team, "filter", Map.of("teamIds", List.of("nobody"))))
                .refused(400, "filter.teamIds");
        admin.post(RULES, ruleBody("scan-stopped", "to", team, "filter", Map.of("severity", List.of("HIGH"))))
                .refused(400, "filter.severity");
        admin.post(RULES, ruleBody("weekly-digest", "to", team, "schedule", Map.of("timeZone", "Mars")))
                .refused(400, "time zone");
        admin.delete("/admin/mail_server").ok();
        admin.post(RULES, ruleBody("overdue", "to", List.of("assignee"))).refused(400, "needs a mail server");

        assertThat(admin.all(RULES, "rules")).isEmpty();
    }

    private JsonNode test(String channel) {
        return admin.send("POST", CHANNELS + "/" + channel + "/test", new byte[0])
                .ok();
    }
}
