package dev.merlon.infra.errors;

/** A download failed after a part of it had been sent. The cause has been logged. */
public final class IncompleteDownloadException extends RuntimeException {
    public IncompleteDownloadException() {
        super("a download was cut short", null, false, false);
    }
}
