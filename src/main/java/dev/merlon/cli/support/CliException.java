package dev.merlon.cli.support;

/** A problem that ends a command with exit code 2. Its message is written for the user. */
public final class CliException extends RuntimeException {
    private final int status;

    public CliException(String message) {
        this(message, 0);
    }

    public CliException(String message, int status) {
        super(message);
        this.status = status;
    }

    /** Returns the HTTP status with which a server has rejected a request, or 0. */
    public int status() {
        return status;
    }
}
