package dev.merlon.platform.pool;

import static java.util.Objects.requireNonNullElse;

import com.zaxxer.hikari.HikariDataSource;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.SQLException;
import java.time.Duration;
import java.util.Optional;
import java.util.Properties;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/**
 * Tells a database that is away from a pool that is busy, which the pool's one time-out cannot. When a caller has waited
 * a moment, a login outside the pool asks the database itself. If it is there, callers keep their places in the queue.
 * If not, they and all who follow are refused until it is back.
 */
final class WatchedPool extends DelegatingDataSource {
    private static final Logger LOG = LoggerFactory.getLogger(WatchedPool.class);
    private static final Duration TICK = Duration.ofMillis(250);

    /** A database under load may be slow to take a login, so silence counts later than a refusal does. */
    private static final String SECONDS_OF_SILENCE = "3";

    private final HikariDataSource pool;
    private final Set<Waiter> waiters = ConcurrentHashMap.newKeySet();
    private final ScheduledExecutorService watch;
    private volatile boolean isAway;

    @SuppressWarnings("FutureReturnValueIgnored") // Each look handles its own failures.
    WatchedPool(HikariDataSource pool) {
        super(pool);
        this.pool = pool;
        CustomizableThreadFactory threads = new CustomizableThreadFactory("database-watch-");
        threads.setDaemon(true);
        watch = Executors.newSingleThreadScheduledExecutor(threads);
        watch.scheduleWithFixedDelay(this::look, TICK.toMillis(), TICK.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public Connection getConnection() throws SQLException {
        if (isAway) {
            throw new DatabaseAway();
        }
        Waiter waiter = new Waiter();
        waiters.add(waiter);
        try {
            return pool.getConnection();
        } catch (SQLException failure) {
            throw waiter.leave() ? new DatabaseAway() : failure;
        } finally {
            waiter.leave();
            waiters.remove(waiter);
        }
    }

    private void look() {
        if (pool.isClosed()) {
            watch.shutdown();
        } else if (pool.isRunning() && (isAway || waiters.stream().anyMatch(Waiter::isOverdue))) {
            absence().ifPresentOrElse(this::noteAway, this::noteThere);
        }
    }

    private void noteAway(SQLException cause) {
        if (!isAway) {
            LOG.warn("The database is away, and calls are refused until it is back: {}", cause.getMessage());
            isAway = true;
            pool.getHikariPoolMXBean().softEvictConnections();
        }
        waiters.forEach(Waiter::dismiss);
    }

    private void noteThere() {
        if (isAway) {
            LOG.info("The database is back");
            isAway = false;
        }
    }

    /** A database that turns the login down, as one with too many clients does, is there. One that is starting is not. */
    private Optional<SQLException> absence() {
        Properties login = new Properties();
        login.putAll(pool.getDataSourceProperties());
        login.setProperty("connectTimeout", SECONDS_OF_SILENCE);
        login.setProperty("socketTimeout", SECONDS_OF_SILENCE);
        Optional.ofNullable(pool.getUsername()).ifPresent(user -> login.setProperty("user", user));
        Optional.ofNullable(pool.getPassword()).ifPresent(password -> login.setProperty("password", password));
        try {
            DriverManager.getConnection(pool.getJdbcUrl(), login).close();
            return Optional.empty();
        } catch (SQLException failure) {
            String state = requireNonNullElse(failure.getSQLState(), "");
            return state.startsWith("08") || state.startsWith("57P") ? Optional.of(failure) : Optional.empty();
        }
    }

    /** A thread inside the pool. Only an interrupt gets it out early, and that must not outlast its wait. */
    private static final class Waiter {
        private final Thread thread = Thread.currentThread();
        private final long since = System.nanoTime();
        private boolean isDismissed;
        private boolean hasLeft;

        boolean isOverdue() {
            return System.nanoTime() - since > TICK.toNanos();
        }

        synchronized void dismiss() {
            if (!hasLeft && !isDismissed && !thread.isInterrupted()) {
                isDismissed = true;
                thread.interrupt();
            }
        }

        /** Whether it was dismissed. */
        synchronized boolean leave() {
            if (isDismissed && !hasLeft) {
                Thread.interrupted();
            }
            hasLeft = true;
            return isDismissed;
        }
    }
}
