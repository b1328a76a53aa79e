package dev.merlon.retention;

import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import com.github.kagkarlsson.scheduler.task.schedule.FixedDelay;
import dev.merlon.tenancy.Jobs;
import dev.merlon.tenancy.Tenants;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import org.springframework.context.annotation.Bean;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Starts a chain of short jobs for each tenant every hour, so that a long backlog holds up neither a stop nor other work. */
@Component
class RetentionJobs {
    private static final String STEP = "retention-step";

    private final RetentionSettings settings;
    private final OldEvents events;
    private final OldBranches branches;
    private final Jobs jobs;
    private final TransactionTemplate transactions;
    private final Clock clock;

    RetentionJobs(
            RetentionSettings settings,
            OldEvents events,
            OldBranches branches,
            Jobs jobs,
            TransactionTemplate transactions,
            Clock clock) {
        this.settings = settings;
        this.events = events;
        this.branches = branches;
        this.jobs = jobs;
        this.transactions = transactions;
        this.clock = clock;
    }

    @Bean
    Task<Void> startRetention(Tenants tenants) {
        return Tasks.recurring("retention", FixedDelay.ofHours(1)).execute((job, context) -> {
            if (settings.isOn()) {
                tenants.forEach(this::startStep);
            }
        });
    }

    @Bean
    Task<Void> retentionStep() {
        return Jobs.task(STEP, (key, attempt) -> {
            jobs.absorbWaiting(STEP, key);
            boolean moreEvents = settings.eventDays() > 0 && events.removeSome(daysAgo(settings.eventDays()));
            boolean moreBranches = settings.branchDays() > 0 && branches.removeSome(daysAgo(settings.branchDays()));
            if (moreEvents || moreBranches) {
                startStep();
            }
        });
    }

    private void startStep() {
        transactions.executeWithoutResult(status -> jobs.start(STEP, ""));
    }

    private Instant daysAgo(int days) {
        return clock.instant().minus(Duration.ofDays(days));
    }
}
