package dev.merlon.notices;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.testing.Client;
import dev.merlon.testing.Sarif;
import dev.merlon.testing.TestResponse;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class ExceptionNoticeTest extends NoticeFixture {
    private final Client developer = user("dev", "developer", team("pay"), team("shop"));
    private final Client approver = user("sec", "security");

    @BeforeEach
    void requireApproval() {
        admin.put("/admin/policy", Map.of("allowlistApprovalFrom", "high")).ok();
        admin.imports(SHOP, Sarif.of(hit("pay/a.py"), hit("shop/b.py").scored("9.5"), hit("shop/c.py")));
    }

    @Test
    void approversHearOfARequestAndItsRequesterOfTheDecision() {
        user("boss", "admin");
        rule("exception-requested", "to", List.of("approvers"));
        rule("exception-decided", "to", List.of("requester", "approvers"));

        String request = request("*.py");
        until(() -> mailbox.received().size() == 2);
        approver.post(request + "/approve", Map.of()).ok();
        settle();

        assertThat(subjectsOf("sec")).containsExactly("[Merlon] 1 exception awaits approval");
        assertThat(subjectsOf("boss"))
                .containsExactly("[Merlon] 1 exception awaits approval", "[Merlon] 1 exception was approved");
        assertThat(mailTo("sec"))
                .contains("dev asks to allowlist this finding and 2 more", "shop/b.py", "/app/exceptions/")
                .doesNotContain("private reason");
        assertThat(subjectsOf("dev")).containsExactly("[Merlon] 1 exception was approved");
        assertThat(mailTo("dev")).contains("sec approved the request of dev");
    }

    @Test
    void aTeamSeesOnlyItsPartOfARequest() {
        channel(slack, "pay");
        rule("exception-requested", "to", List.of("owning-team"));

        request("*.py");
        settle();

        assertThat(slack.titles()).containsExactly("1 exception awaits approval");
        assertThat(slack.posts().get(0).text()).contains("pay/a.py").doesNotContain("shop/", "more");
    }

    @Test
    void onlyLaterRequestsThatMatchTheFilterAreAnnouncedAndNoWithdrawal() {
        String earlier = request("b.py");
        List<String> channel = List.of(channel(slack));
        rule("exception-requested", "channelIds", channel, "filter", Map.of("teamIds", List.of("shop")));
        rule("exception-decided", "channelIds", channel);

        String unmatched = request("a.py");
        developer.post(earlier + "/withdraw", Map.of()).ok();
        settle();
        assertThat(slack.posts()).isEmpty();

        approver.post(unmatched + "/reject", Map.of("comment", "fix it")).ok();
        settle();
        assertThat(slack.titles()).containsExactly("1 exception was rejected");
    }

    private String request(String path) {
        TestResponse response = developer.post(
                "/findings/actions",
                Map.of(
                        "action",
                        "allowlist",
                        "filter",
                        Map.of("path", List.of(path)),
                        "allowlistType",
                        "UserAssumeRisk",
                        "allowlistReason",
                        "private reason"));
        assertThat(response.status()).as(response.text()).isEqualTo(202);
        return "/exceptions/" + response.json().get("exceptionId").asString();
    }
}
