package dev.merlon.sample;

import com.github.kagkarlsson.scheduler.task.Task;
import dev.merlon.audit.AuditContext;
import dev.merlon.identity.Caller;
import dev.merlon.infra.SampleReplay;
import dev.merlon.sample.SampleHistory.Step;
import dev.merlon.tenancy.JobQueue;
import java.time.Duration;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/** Loads and removes a tenant's sample data. A job does the loading, with one transaction for each step. */
@Service
public class SampleDataService {
    private static final Logger LOG = LoggerFactory.getLogger(SampleDataService.class);
    private static final String JOB = "load-sample-data";
    private static final int MAX_ATTEMPTS = 3;

    private final SampleDataRepository samples;
    private final SampleHistory history;
    private final SampleRemover remover;
    private final JobQueue jobs;
    private final TransactionTemplate transactions;

    SampleDataService(
            SampleDataRepository samples,
            SampleHistory history,
            SampleRemover remover,
            JobQueue jobs,
            TransactionTemplate transactions) {
        this.samples = samples;
        this.history = history;
        this.remover = remover;
        this.jobs = jobs;
        this.transactions = transactions;
    }

    /** Returns empty if the tenant has no sample data. */
    @Transactional(readOnly = true)
    public Optional<SampleStatus> status() {
        return samples.find().map(this::toStatus);
    }

    /** Starts loading, unless the tenant has the sample already. It fails if a team or repository has one of its names. */
    @Transactional
    public void load(Caller caller) {
        caller.requireWholeTenant("load sample data");
        if (samples.insertIfAbsent()) {
            runNextStep();
            // Creating a team or a repository has made that the target of the request's audit entry.
            AuditContext.setTarget("");
            jobs.enqueue(JOB, "");
        }
    }

    /** Removes the sample in one transaction. If it is still loading, that stops. */
    @Transactional
    public void remove(Caller caller) {
        caller.requireWholeTenant("remove sample data");
        samples.findLocked().ifPresent(stored -> {
            remover.remove(stored.objectIds(), caller);
            samples.delete();
        });
    }

    @Bean
    Task<Void> loadSampleData() {
        return JobQueue.task(JOB, (key, attempt) -> {
            try {
                boolean hasMore = true;
                while (hasMore) {
                    hasMore = transactions.execute(transaction -> runNextStep());
                }
            } catch (RuntimeException failure) {
                if (attempt < MAX_ATTEMPTS) {
                    throw failure;
                }
                LOG.warn("The sample data could not be loaded", failure);
                transactions.executeWithoutResult(transaction -> samples.markFailed());
            }
        });
    }

    /** Returns false if there was nothing left to do. */
    private boolean runNextStep() {
        SampleStatus status = samples.findLocked().map(this::toStatus).orElse(null);
        if (status == null || !status.isLoading()) {
            return false;
        }
        Step step = history.steps().get(status.stepsDone());
        if (step.isBackdated()) {
            SampleReplay.run(Duration.ofDays(step.day()), step.work());
        } else {
            step.work().run();
        }
        samples.countStep();
        return true;
    }

    private SampleStatus toStatus(SampleDataRepository.StoredSample stored) {
        return new SampleStatus(stored.stepsDone(), history.steps().size(), stored.hasFailed());
    }
}
