package dev.merlon.notices;

import static org.awaitility.Awaitility.await;

import com.github.kagkarlsson.scheduler.Scheduler;
import dev.merlon.testing.Client;
import dev.merlon.testing.Hit;
import dev.merlon.testing.Mailbox;
import dev.merlon.testing.Server;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.stream.Collectors;
import org.junit.jupiter.api.AfterEach;
import tools.jackson.databind.JsonNode;

/** A new tenant with receivers, and ways to run its jobs without waiting an hour. */
abstract class NoticeFixture {
    static final String CHANNELS = "/admin/notice_channels";
    static final String RULES = "/admin/notice_rules";
    static final String SHOP = "repository=acme/shop&branch=main";

    final Server server = Server.shared();
    final Client admin = Server.newTenant();
    final String tenantId = admin.tenantId();
    final ChatStandIn slack = ChatStandIn.slack();
    final ChatStandIn teams = ChatStandIn.teams();
    final Mailbox mailbox = new Mailbox().serve(admin);

    @AfterEach
    void stopTheReceivers() {
        server.sql("delete from notice_rule where tenant_id = '" + tenantId + "'");
        slack.close();
        teams.close();
        mailbox.close();
    }

    String channel(ChatStandIn receiver, String... teamIds) {
        return admin.post(
                        CHANNELS,
                        Map.of("name", "Alerts", "type", receiver.type, "url", receiver.url(), "teamIds", teamIds))
                .okString("/channel/id");
    }

    String mailChannel(String address) {
        return admin.post(CHANNELS, Map.of("name", "List", "type", "email", "address", address))
                .okString("/channel/id");
    }

    /** Takes the rule's other fields as names and values. */
    String rule(String type, Object... fields) {
        return admin.post(RULES, ruleBody(type, fields)).okString("/rule/id");
    }

    static Map<String, Object> ruleBody(String type, Object... fields) {
        Map<String, Object> body = new HashMap<>(Map.of("name", "Watch", "type", type));
        for (int index = 0; index < fields.length; index += 2) {
            body.put((String) fields[index], fields[index + 1]);
        }
        return body;
    }

    String ruleToSlack(String type) {
        return rule(type, "channelIds", List.of(channel(slack)));
    }

    /** Creates a team that owns a folder of every repository. */
    String team(String folder) {
        return admin.post(
                        "/admin/teams",
                        Map.of(
                                "name",
                                folder,
                                "codeOwnerships",
                                List.of(Map.of("globPatterns", List.of("/" + folder + "/")))))
                .okString("/team/id");
    }

    /** Creates the user {@code name@example.com}. */
    Client user(String name, String role, String... teamIds) {
        return admin.asNewUser(Map.of("email", name + "@example.com", "name", name, "role", role, "teamIds", teamIds));
    }

    static Hit hit(String file) {
        return Hit.of("flaw", file, 1, "call('" + file + "')");
    }

    void act(Client actor, Map<String, Object> action) {
        actor.post("/findings/actions", action).ok();
    }

    List<String> subjectsOf(String name) {
        return mailbox.receivedBy(name + "@example.com").stream()
                .map(Mailbox.Mail::subject)
                .toList();
    }

    String mailTo(String name) {
        return mailbox.receivedBy(name + "@example.com").stream()
                .map(mail -> mail.text().replace("\u200A", ""))
                .collect(Collectors.joining());
    }

    JsonNode statusOf(String channelId) {
        return admin.all(CHANNELS, "channels").stream()
                .filter(channel -> channel.get("id").asString().equals(channelId))
                .findFirst()
                .orElseThrow();
    }

    /** Returns the items that the tenant's rules remember having announced. */
    List<String> remembered() {
        return server.sql("select item_id from notice_announcement where tenant_id = '" + tenantId + "'");
    }

    /** Checks every rule, and waits until all that is in the outbox has been sent. */
    void settle() {
        checkRules();
        until(() -> server.sql("select id from notice where tenant_id = '" + tenantId + "'")
                .isEmpty());
    }

    /** Settles as it would be some days from now. */
    void settleAfterDays(int days) {
        server.clock().ahead(Duration.ofDays(days).plusMinutes(1), this::settle);
    }

    void checkRules() {
        String jobs = "task_name = 'check-notice-rule' and starts_with(task_instance, '" + tenantId + "')";
        List<String> waiting = server.sql("select task_instance from scheduled_tasks where " + jobs);
        String ofThose = " where task_instance = any('{" + String.join(",", waiting) + "}')";
        server.sql("update scheduled_tasks set execution_time = now()" + ofThose + " and not picked");
        until(() -> server.sql("select task_instance from scheduled_tasks" + ofThose + " or picked and " + jobs)
                .isEmpty());
    }

    /** Waits, and meanwhile runs the deliveries that are due by the shifted clock, which the scheduler does not read. */
    void until(Callable<Boolean> condition) {
        await().atMost(Duration.ofSeconds(60))
                .pollDelay(Duration.ZERO)
                .pollInterval(Duration.ofMillis(100))
                .until(() -> {
                    server.sql("""
                    update scheduled_tasks set execution_time = now()
                    where task_name = 'deliver-notices' and starts_with(task_instance, '%s') and not picked
                      and execution_time between now() and '%s'""".formatted(tenantId, server.clock().instant()));
                    server.bean(Scheduler.class).triggerCheckForDueExecutions();
                    return condition.call();
                });
    }
}
