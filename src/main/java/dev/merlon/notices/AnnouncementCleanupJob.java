package dev.merlon.notices;

import com.github.kagkarlsson.scheduler.task.Task;
import com.github.kagkarlsson.scheduler.task.helper.Tasks;
import com.github.kagkarlsson.scheduler.task.schedule.FixedDelay;
import dev.merlon.identity.TenantService;
import org.springframework.context.annotation.Bean;
import org.springframework.stereotype.Component;

/** Prunes what the rules for new findings remember. Other rules prune their own records at each check. */
@Component
class AnnouncementCleanupJob {
    @Bean
    Task<Void> cleanUpAnnouncements(TenantService tenants, AnnouncementRepository announcements) {
        return Tasks.recurring("clean-up-announcements", FixedDelay.ofHours(24))
                .execute((job, context) -> tenants.forEach(announcements::forgetClosedFindings));
    }
}
