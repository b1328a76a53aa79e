package dev.merlon.imports;

import dev.merlon.platform.ApiException;
import dev.merlon.reports.ReportException;

/** Tells the sender why a file could not be read. */
public final class Unreadable {
    private Unreadable() {}

    public static ApiException refusal(ReportException fault) {
        String cause = String.valueOf(fault.getMessage());
        return fault.isForWantOfRoom()
                ? ApiException.unavailable(cause)
                : ApiException.of(fault.isTooLarge() ? 413 : 400, cause);
    }
}
