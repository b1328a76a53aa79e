package dev.merlon.console.settings;

import dev.merlon.console.Pages;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.web.servlet.View;

/** What a test button shows. A failed test is no error of the request, so it is audited like one that passed. */
public record TestOutcome(boolean isSuccess, String message) {
    static TestOutcome of(@Nullable String error, String success) {
        return new TestOutcome(error == null, error == null ? success : "The test failed: " + error);
    }

    View show(Pages pages) {
        return pages.show("settings/part/testOutcome", Map.of("outcome", this));
    }
}
