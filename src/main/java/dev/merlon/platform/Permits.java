package dev.merlon.platform;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A bounded resource that callers queue for in order, for a bounded time. */
public final class Permits {
    /** Each waiter holds one of the web server's 200 threads, and other calls and the probes need some. */
    private static final int LONGEST_QUEUE = 128;

    private final Semaphore permits;
    private final Semaphore queue = new Semaphore(LONGEST_QUEUE);
    private final Duration patience;
    private final String refusal;

    public Permits(int count, Duration patience, String refusal) {
        this.permits = new Semaphore(count, true);
        this.patience = patience;
        this.refusal = refusal;
    }

    public <T> T holding(Supplier<T> work) {
        Runnable giveBack = take(1);
        try {
            return work.get();
        } finally {
            giveBack.run();
        }
    }

    /** Takes so many, and answers with what gives them back. */
    public Runnable take(int count) {
        if (!queue.tryAcquire()) {
            throw ApiException.unavailable(refusal);
        }
        try {
            if (!permits.tryAcquire(count, patience.toMillis(), TimeUnit.MILLISECONDS)) {
                throw ApiException.unavailable(refusal);
            }
            return () -> permits.release(count);
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw ApiException.unavailable("the server is stopping; send the request again");
        } finally {
            queue.release();
        }
    }
}
