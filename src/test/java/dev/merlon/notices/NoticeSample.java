package dev.merlon.notices;

import dev.merlon.testing.Client;
import dev.merlon.testing.Route;
import dev.merlon.testing.Sample;
import dev.merlon.testing.Server;
import dev.merlon.testing.StandIn;
import dev.merlon.testing.TenantFixture;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Map;

class NoticeSample implements Sample {
    private static final StandIn RECEIVER = StandIn.start(request -> StandIn.text(200, "ok"));

    @Override
    public void fill(Client admin, Map<String, String> ids) {
        ids.put(
                "noticeChannelId",
                admin.post(NoticeFixture.CHANNELS, channel(TenantFixture.MARK)).okString("/channel/id"));
        ids.put(
                "noticeRuleId",
                admin.post(NoticeFixture.RULES, rule(TenantFixture.MARK)).okString("/rule/id"));
        // A digest remembers its last time from the start, and this one's next is six days away.
        Map<String, Object> yesterday =
                Map.of("day", LocalDate.now(ZoneOffset.UTC).minusDays(1).getDayOfWeek());
        admin.post(
                        NoticeFixture.RULES,
                        NoticeFixture.ruleBody("weekly-digest", "schedule", yesterday, "to", List.of("owning-team")))
                .ok();
        // This notice is never due, so it stays in the outbox.
        Server.shared().sql("""
                insert into notice (tenant_id, id, channel_id, rule_id, item_ids, created_at, rejections, not_before)
                values ('%1$s', gen_random_uuid(), '%3$s', '%2$s', '{%4$s}', now(), 0, now() + interval '100 years')
                """.formatted(
                ids.get("tenantId"), ids.get("noticeRuleId"), ids.get("noticeChannelId"), ids.get("repositoryId")));
    }

    @Override
    public Map<String, Object> body(Route route, TenantFixture holdings) {
        return switch (route.toString()) {
            case "POST /admin/notice_channels", "PUT /admin/notice_channels/{noticeChannelId}" -> channel("another");
            case "POST /admin/notice_rules", "PUT /admin/notice_rules/{noticeRuleId}" -> rule("another");
            default -> null;
        };
    }

    private static Map<String, Object> channel(String name) {
        return Map.of("name", name, "type", "slack", "url", RECEIVER.url("/").toString());
    }

    /** No scan is silent for this long, so the rule writes nothing while tests compare the tenant's rows. */
    private static Map<String, Object> rule(String name) {
        return Map.of(
                "name",
                name,
                "type",
                "scan-stopped",
                "days",
                365,
                "filter",
                Map.of("tool", List.of("none")),
                "to",
                List.of("owning-team"));
    }
}
