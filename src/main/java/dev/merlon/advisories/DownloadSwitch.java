package dev.merlon.advisories;

import static java.util.Objects.requireNonNullElseGet;

import com.github.kagkarlsson.scheduler.Scheduler;
import com.github.kagkarlsson.scheduler.exceptions.TaskInstanceException;
import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.TaskInstanceId;
import com.github.kagkarlsson.scheduler.task.helper.RecurringTask;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import com.github.kagkarlsson.scheduler.task.schedule.FixedDelay;
import dev.merlon.audit.AuditContext;
import dev.merlon.infra.errors.MerlonException;
import java.time.Clock;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.stereotype.Service;

/** Turns the downloads of advisories, EPSS and KEV on and off, on all nodes. {@code MERLON_INTEL_DOWNLOAD} overrules it. */
@Service
public class DownloadSwitch {
    public static final String OSV_JOB = "download-advisories";
    static final String INTEL_JOB = "download-intelligence";

    private static final List<TaskInstanceId> JOBS = List.of(
            TaskInstanceId.of(OSV_JOB, RecurringTask.INSTANCE), TaskInstanceId.of(INTEL_JOB, RecurringTask.INSTANCE));

    private final IntelSettings settings;
    private final DownloadSwitchRepository repository;
    private final ObjectProvider<Scheduler> scheduler;
    private final Clock clock;

    DownloadSwitch(
            IntelSettings settings,
            DownloadSwitchRepository repository,
            ObjectProvider<Scheduler> scheduler,
            Clock clock) {
        this.settings = settings;
        this.repository = repository;
        this.scheduler = scheduler;
        this.clock = clock;
    }

    public boolean isOn() {
        return requireNonNullElseGet(settings.download(), repository::isOn);
    }

    /** Whether the server's setting decides, so that the switch cannot be moved. */
    public boolean isLocked() {
        return settings.download() != null;
    }

    /** Whether a download is running, or about to start. */
    public boolean isDownloading() {
        return isOn()
                && JOBS.stream()
                        .flatMap(job -> scheduler.getObject().getScheduledExecution(job).stream())
                        .anyMatch(
                                run -> run.isPicked() || !run.getExecutionTime().isAfter(clock.instant()));
    }

    /** Returns the hosts that downloads call. */
    public List<String> hosts() {
        return settings.hosts();
    }

    /** Turning downloads on starts one at once. Turning them off lets a running one finish. */
    public void set(boolean isOn) {
        AuditContext.addDetail("downloadsDaily", isOn);
        if (!isLocked()) {
            repository.save(isOn);
        } else if (isOn != isOn()) {
            throw MerlonException.conflict(
                    "the server's setting MERLON_INTEL_DOWNLOAD keeps downloads " + (isOn ? "off" : "on"));
        }
        if (isOn) {
            JOBS.forEach(this::startNow);
        }
    }

    /** Returns the bean that runs a download every hour while the switch is on. */
    public Task<Void> hourlyTask(String name, Runnable download) {
        return Tasks.recurring(name, FixedDelay.ofHours(1)).execute((job, context) -> {
            if (isOn()) {
                download.run();
            }
        });
    }

    private void startNow(TaskInstanceId job) {
        try {
            scheduler.getObject().reschedule(job, clock.instant());
        } catch (TaskInstanceException alreadyRunning) {
            // That run does the work.
        }
    }
}
