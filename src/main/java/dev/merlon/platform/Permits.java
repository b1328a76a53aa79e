package dev.merlon.platform;

import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** A bounded resource that callers queue for in order, for a bounded time. */
public final class Permits {
    /** One for all resources: each waiter holds one of the web server's 200 threads, and other calls need some. */
    private static final Semaphore QUEUE = new Semaphore(128);

    private final Semaphore permits;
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
        try {
            if (!permits.tryAcquire(count, 0, TimeUnit.MILLISECONDS) && !waitFor(count)) {
                throw ApiException.unavailable(refusal);
            }
            return () -> permits.release(count);
        } catch (InterruptedException stopping) {
            Thread.currentThread().interrupt();
            throw ApiException.unavailable("the server is stopping; send the request again");
        }
    }

    private boolean waitFor(int count) throws InterruptedException {
        if (!QUEUE.tryAcquire()) {
            return false;
        }
        try {
            return permits.tryAcquire(count, patience.toMillis(), TimeUnit.MILLISECONDS);
        } finally {
            QUEUE.release();
        }
    }
}
