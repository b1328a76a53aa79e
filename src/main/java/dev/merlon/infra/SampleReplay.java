package dev.merlon.infra;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import org.jspecify.annotations.Nullable;

/**
 * Marks a thread that is writing the history of the sample data. The server's clock shows that thread an earlier time, so
 * the ordinary services date its imports and decisions in the past. Such a thread must change no real data.
 */
public final class SampleReplay {
    private static final ThreadLocal<@Nullable Duration> AGE = new ThreadLocal<>();

    private SampleReplay() {}

    /** Runs the work as if it had happened this long ago. */
    public static void run(Duration age, Runnable work) {
        AGE.set(age);
        try {
            work.run();
        } finally {
            AGE.remove();
        }
    }

    public static boolean isActive() {
        return AGE.get() != null;
    }

    /** Returns a clock that follows the given one, except on a thread that is replaying. */
    public static Clock over(Clock clock) {
        InstantSource source = () -> {
            Duration age = AGE.get();
            Instant now = clock.instant();
            return age == null ? now : now.minus(age);
        };
        return source.withZone(clock.getZone());
    }
}
