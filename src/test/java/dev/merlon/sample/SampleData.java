package dev.merlon.sample;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.merlon.testing.HttpBrowser;
import java.time.Duration;

/** Presses the sample data's buttons, as an admin. */
public final class SampleData {
    private SampleData() {}

    public static void load(HttpBrowser admin) {
        admin.submit(admin.open("/app/start"), "/app/start/sample");
        await().atMost(Duration.ofMinutes(3))
                .pollInterval(Duration.ofMillis(500))
                .until(() -> admin.get("/app/start/sample").status() == 303);
    }

    public static void remove(HttpBrowser admin) {
        assertThat(admin.submit(admin.open("/app/account"), "/app/start/sample/remove")
                        .text(".toast"))
                .contains("The sample data has been removed");
    }
}
