package dev.merlon.reports.input;

import dev.merlon.reports.ReportException;
import java.time.Duration;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/**
 * Shares the heap among the files that are being read. Each reader's limits keep one file within a small heap, but not
 * several. So readers draw on a common reserve as they grow, and one that finds it empty waits for one of a few places
 * in which it may grow to its limits. It then waits for nothing more, so readers cannot deadlock.
 */
public final class Headroom {
    /** So much is not counted, which leaves ordinary results alone. */
    private static final long FREE_BYTES = 1 << 20;

    /** A reader counts its largest holding, by a high estimate. All its limits together come to about this. */
    private static final long HEAP_FOR_A_PLACE = 512L << 20;

    private static final Headroom OF_THE_PROCESS =
            new Headroom(Runtime.getRuntime().maxMemory(), Duration.ofMinutes(1));
    private static final ThreadLocal<Reading> CURRENT = new ThreadLocal<>();

    private final Semaphore reserveMegabytes;
    private final Semaphore places;
    private final Duration patience;

    Headroom(long heapBytes, Duration patience) {
        this.reserveMegabytes = new Semaphore((int) (heapBytes >> 20) / 6);
        this.places = new Semaphore((int) Math.max(1, heapBytes / HEAP_FOR_A_PLACE), true);
        this.patience = patience;
    }

    /** What the work claims on this thread is given back when it ends. */
    public static <T> T reading(Supplier<T> work) {
        return OF_THE_PROCESS.share(work);
    }

    /** Whether a holding is over its limit. If it is not, there is room for it when this returns. */
    public static boolean exceeds(long heldBytes, long limit) {
        if (heldBytes > limit) {
            return true;
        }
        claim(heldBytes);
        return false;
    }

    /** Returns when there is room for a holding of this size. */
    public static void claim(long heldBytes) {
        if (heldBytes > FREE_BYTES) {
            Reading reading = CURRENT.get();
            if (reading != null) {
                reading.growTo((int) (heldBytes >> 20));
            }
        }
    }

    <T> T share(Supplier<T> work) {
        Reading reading = new Reading();
        CURRENT.set(reading);
        try {
            return work.get();
        } finally {
            CURRENT.remove();
            reserveMegabytes.release(reading.megabytes);
            places.release(reading.hasPlace ? 1 : 0);
        }
    }

    private final class Reading {
        private int megabytes;
        private boolean hasPlace;

        void growTo(int wanted) {
            if (hasPlace || wanted <= megabytes) {
                return;
            }
            if (reserveMegabytes.tryAcquire(wanted - megabytes)) {
                megabytes = wanted;
                return;
            }
            try {
                hasPlace = places.tryAcquire(patience.toMillis(), TimeUnit.MILLISECONDS);
            } catch (InterruptedException stopping) {
                Thread.currentThread().interrupt();
            }
            if (!hasPlace) {
                throw ReportException.noRoom(
                        "other large files are taking the server's memory, and nothing was changed; send it again");
            }
        }
    }
}
