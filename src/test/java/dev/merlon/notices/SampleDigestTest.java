package dev.merlon.notices;

import static org.assertj.core.api.Assertions.assertThat;

import dev.merlon.sample.SampleData;
import dev.merlon.testing.HttpBrowser;
import dev.merlon.testing.Sarif;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("slow")
class SampleDigestTest extends NoticeFixture {
    @Test
    void theWeeklyDigestLeavesOutTheSampleData() {
        admin.imports(SHOP, Sarif.of(hit("a.py")));
        SampleData.load(HttpBrowser.as(admin, "admin"));
        ruleToSlack("weekly-digest");

        settleAfterDays(7);

        assertThat(slack.posts())
                .singleElement()
                .satisfies(
                        post -> assertThat(post.text()).contains("Open now: 1 ").doesNotContain("sample"));
    }
}
