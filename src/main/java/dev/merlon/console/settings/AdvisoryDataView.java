package dev.merlon.console.settings;

import dev.merlon.advisories.IntelStatus;
import dev.merlon.advisories.osv.OsvStatus;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What is loaded of the data that all tenants share, and what this tenant's admin may do to it. */
public record AdvisoryDataView(
        OsvStatus osv, IntelStatus epss, IntelStatus kev, Downloads downloads, boolean isMatching, boolean mayUpload) {
    /** The state of the {@link DownloadSwitch}. */
    public record Downloads(boolean isOn, boolean isRunning, boolean isLocked, boolean maySwitch, List<String> hosts) {}

    public boolean isBusy() {
        return downloads.isRunning() || isMatching;
    }

    /** The cause may name the operator's own mirror, so only a tenant that controls the downloads is told it. */
    public @Nullable String describe(@Nullable String downloadError) {
        if (downloadError == null || !downloads.isOn()) {
            return null;
        }
        return downloads.maySwitch() ? "The last download failed: " + downloadError : "The last download failed.";
    }

    public boolean hasFailed() {
        return Stream.of(osv.downloadError(), epss.downloadError(), kev.downloadError())
                .anyMatch(Objects::nonNull);
    }
}
