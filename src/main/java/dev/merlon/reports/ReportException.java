package dev.merlon.reports;

/** A report cannot be read. The message names the cause and, where there is one, the position. */
public final class ReportException extends RuntimeException {
    private enum Reason {
        MALFORMED,
        TOO_LARGE,
        NO_ROOM
    }

    private final Reason reason;

    private ReportException(String message, Reason reason) {
        super(message);
        this.reason = reason;
    }

    public static ReportException malformed(String message) {
        return new ReportException(message, Reason.MALFORMED);
    }

    public static ReportException tooLarge(String message) {
        return new ReportException(message, Reason.TOO_LARGE);
    }

    public static ReportException noRoom(String message) {
        return new ReportException(message, Reason.NO_ROOM);
    }

    public boolean isTooLarge() {
        return reason == Reason.TOO_LARGE;
    }

    /** The file is not at fault, and may be sent again. */
    public boolean isForWantOfRoom() {
        return reason == Reason.NO_ROOM;
    }
}
