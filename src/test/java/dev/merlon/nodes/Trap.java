package dev.merlon.nodes;

import static org.awaitility.Awaitility.await;

import dev.merlon.testing.StandIn.Response;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicInteger;

/** Holds back a stand-in's answers, so that a fault comes after a job's effect and before its record. */
final class Trap {
    private final AtomicInteger caught = new AtomicInteger();
    private volatile CountDownLatch release = new CountDownLatch(0);

    Response around(Response answer) {
        return exchange -> {
            CountDownLatch current = release;
            caught.addAndGet((int) current.getCount());
            current.await();
            answer.write(exchange);
        };
    }

    void set() {
        caught.set(0);
        release = new CountDownLatch(1);
    }

    void awaitCatching(int calls) {
        await().atMost(Duration.ofMinutes(3)).until(() -> caught.get() >= calls);
    }

    void release() {
        release.countDown();
    }
}
