package dev.merlon.nodes;

import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.opentest4j.AssertionFailedError;

/** Callers that each repeat a step. They put up with a broken connection and with a 503, and with nothing else. */
final class Load {
    final AtomicInteger unanswered = new AtomicInteger();
    final AtomicInteger refused = new AtomicInteger();
    final Queue<Throwable> faults = new ConcurrentLinkedQueue<>();

    private final ScheduledExecutorService threads = Executors.newScheduledThreadPool(16);
    private final List<AtomicInteger> completed = new CopyOnWriteArrayList<>();

    @SuppressWarnings("FutureReturnValueIgnored") // Each step's failure is kept.
    void add(Duration pause, Runnable step) {
        AtomicInteger count = new AtomicInteger();
        completed.add(count);
        threads.scheduleWithFixedDelay(() -> attempt(step, count), 0, pause.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** How many steps each caller has completed. */
    List<Integer> progress() {
        return completed.stream().map(AtomicInteger::get).toList();
    }

    void stop() throws InterruptedException {
        threads.shutdown();
        if (!threads.awaitTermination(3, TimeUnit.MINUTES)) {
            faults.add(new AssertionError("a call hangs"));
        }
    }

    private void attempt(Runnable step, AtomicInteger count) {
        try {
            step.run();
            count.incrementAndGet();
        } catch (UncheckedIOException broken) {
            unanswered.incrementAndGet();
        } catch (RuntimeException | AssertionError failure) {
            if (failure instanceof AssertionFailedError comparison
                    && comparison.isActualDefined()
                    && comparison.getActual().getStringRepresentation().equals("503")) {
                refused.incrementAndGet();
            } else {
                faults.add(failure);
            }
        }
    }
}
