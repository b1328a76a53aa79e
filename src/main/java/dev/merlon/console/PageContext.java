package dev.merlon.console;

import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.User;
import dev.merlon.sample.SampleStatus;
import java.time.Instant;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * What every template needs, as its parameter {@code page}.
 *
 * @param caller null for a visitor
 * @param csrfToken empty on an error page for a request that got no further than the first filters
 * @param link the page's own address
 * @param notice what the form that led here has done, or empty text
 * @param theme {@code light} or {@code dark} if the user chose one in this browser
 * @param sample null unless the tenant has sample data, and the page is a whole one for a signed-in user
 */
public record PageContext(
        @Nullable Caller caller,
        String csrfToken,
        Link link,
        String notice,
        String theme,
        Instant now,
        @Nullable SampleStatus sample,
        UnaryOperator<String> versionedUrl) {
    static final String ASSETS = "/app/assets/";

    public @Nullable User user() {
        return caller == null ? null : caller.user();
    }

    /** Whether to offer something. The route that does it checks for itself. */
    public boolean may(Permission permission) {
        return caller != null && caller.has(permission);
    }

    /** Whether the user sees only what their teams own. */
    public boolean isLimited() {
        return caller != null && caller.isLimited();
    }

    /** Returns the URL of a file in {@code src/main/resources/console}. */
    public String asset(String name) {
        return versionedUrl.apply(ASSETS + name);
    }
}
