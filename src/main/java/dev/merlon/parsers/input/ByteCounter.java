package dev.merlon.parsers.input;

import dev.merlon.parsers.ReportException;
import java.util.function.Function;
import java.util.function.Supplier;

/** Adds up the estimated heap size of what a parser keeps, and rejects the file once that exceeds a limit. */
public final class ByteCounter {
    private final long maxBytes;
    private final Supplier<ReportException> tooLarge;
    private long bytes;

    /** Creates a counter whose error has this message, in which {@code %d} stands for the limit. */
    public ByteCounter(int maxMebibytes, String message, Function<String, ReportException> toError) {
        this.maxBytes = (long) maxMebibytes << 20;
        this.tooLarge = () -> toError.apply(message.formatted(maxMebibytes));
    }

    public void add(long more) {
        bytes += more;
        if (ParserMemoryBudget.exceeds(bytes, maxBytes)) {
            throw tooLarge.get();
        }
    }

    public long bytes() {
        return bytes;
    }

    public void reset() {
        bytes = 0;
    }
}
