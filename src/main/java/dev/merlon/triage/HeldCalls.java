package dev.merlon.triage;

import dev.merlon.findings.events.EventQueries;
import dev.merlon.model.TenantId;
import dev.merlon.platform.ApiException;
import dev.merlon.tenancy.TenantContext;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;
import org.springframework.web.context.request.async.DeferredResult;

/**
 * Holds feed calls until there is news. A held call has neither a thread nor a connection: one thread looks at the head
 * of each waiting tenant's log a few times a second, which also sees what other nodes write.
 */
@Component
class HeldCalls {
    private static final Duration TICK = Duration.ofMillis(200);
    private static final int MOST_FOR_A_TENANT = 1000;

    private static final class Call {
        final DeferredResult<EventPage> answer;
        final Supplier<EventPage> read;
        final EventPage empty;
        long head = -1;

        Call(DeferredResult<EventPage> answer, Supplier<EventPage> read, EventPage empty) {
            this.empty = empty;
            this.answer = answer;
            this.read = read;
        }
    }

    private final Map<TenantId, Set<Call>> waiting = new ConcurrentHashMap<>();
    private final ScheduledExecutorService watcher = Executors.newSingleThreadScheduledExecutor(work -> {
        Thread thread = new Thread(work, "held-calls");
        thread.setDaemon(true);
        return thread;
    });
    private final EventQueries events;

    @SuppressWarnings("FutureReturnValueIgnored") // Each look handles its own failures.
    HeldCalls(EventQueries events, MeterRegistry meters) {
        this.events = events;
        Gauge.builder(
                        "merlon.events.held",
                        () -> waiting.values().stream().mapToInt(Set::size).sum())
                .description("Calls to /events that are waiting for news")
                .register(meters);
        watcher.scheduleWithFixedDelay(this::look, TICK.toMillis(), TICK.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** Answers with the first page that is not empty, or with an empty one when the time is up. */
    DeferredResult<EventPage> untilNews(Duration patience, Supplier<EventPage> read) {
        EventPage page = read.get();
        DeferredResult<EventPage> answer = new DeferredResult<>(Math.max(patience.toMillis(), 1), page);
        if (page.numItems() > 0 || patience.isZero()) {
            answer.setResult(page);
            return answer;
        }
        Set<Call> calls = waiting.computeIfAbsent(TenantContext.current(), tenant -> ConcurrentHashMap.newKeySet());
        if (calls.size() >= MOST_FOR_A_TENANT) {
            throw ApiException.of(
                    429, "more than " + MOST_FOR_A_TENANT + " of this tenant's calls are waiting for news");
        }
        Call call = new Call(answer, read, page);
        calls.add(call);
        answer.onCompletion(() -> calls.remove(call));
        // Asked only now, so that a call that arrives during the release is not missed by it.
        if (watcher.isShutdown()) {
            answer.setResult(page);
        }
        return answer;
    }

    /** A graceful shutdown waits for open requests. */
    @EventListener(ContextClosedEvent.class)
    void releaseAll() {
        watcher.shutdown();
        waiting.values().forEach(calls -> calls.forEach(call -> call.answer.setResult(call.empty)));
    }

    private void look() {
        waiting.forEach((tenant, calls) -> {
            if (!calls.isEmpty()) {
                try {
                    TenantContext.run(tenant, () -> wake(calls, events.head()));
                } catch (RuntimeException failure) {
                    calls.forEach(call -> call.answer.setErrorResult(failure));
                }
            }
        });
    }

    private static void wake(Set<Call> calls, long head) {
        for (Call call : calls) {
            if (call.head != head && !call.answer.isSetOrExpired()) {
                call.head = head;
                try {
                    EventPage page = call.read.get();
                    if (page.numItems() > 0) {
                        call.answer.setResult(page);
                    }
                } catch (ApiException refusal) {
                    call.answer.setErrorResult(refusal);
                }
            }
        }
    }
}
