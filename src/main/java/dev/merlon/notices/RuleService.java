package dev.merlon.notices;

import dev.merlon.audit.AuditContext;
import dev.merlon.catalog.owners.TeamService;
import dev.merlon.domain.Ids;
import dev.merlon.events.EventReader;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.PageRequest;
import dev.merlon.infra.paging.SortOrder;
import dev.merlon.mail.MailService;
import dev.merlon.tenancy.JobQueue;
import dev.merlon.tenancy.SubjectLocks;
import java.time.Clock;
import java.time.Instant;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Creates, changes and deletes the current tenant's rules for notices. */
@Service
public class RuleService {
    private static final int MAX_RULES = 100;

    private final RuleRepository rules;
    private final RuleFollower follower;
    private final ChannelService channels;
    private final MailService mail;
    private final TeamService teams;
    private final EventReader events;
    private final JobQueue jobs;
    private final SubjectLocks locks;
    private final Clock clock;

    RuleService(
            RuleRepository rules,
            RuleFollower follower,
            ChannelService channels,
            MailService mail,
            TeamService teams,
            EventReader events,
            JobQueue jobs,
            SubjectLocks locks,
            Clock clock) {
        this.rules = rules;
        this.follower = follower;
        this.channels = channels;
        this.mail = mail;
        this.teams = teams;
        this.events = events;
        this.jobs = jobs;
        this.locks = locks;
        this.clock = clock;
    }

    /** Creates a rule for what happens from now on. Its links start with {@code serverUrl}. */
    public NoticeRule create(RuleSettings settings, String serverUrl) {
        RuleDefinition definition = settings.toDefinition();
        return locks.inLockedTransaction(ChannelService.LOCK, () -> {
            if (rules.count() >= MAX_RULES) {
                throw MerlonException.conflict("a tenant may have " + MAX_RULES + " rules; delete one first");
            }
            prepareFor(definition);
            Instant now = clock.instant();
            NoticeRule rule = rules.saveAndFlush(new NoticeRule(definition, serverUrl, events.latestPosition(), now));
            AuditContext.setTarget(rule.id());
            return start(rule, now);
        });
    }

    public NoticeRule replace(String id, RuleSettings settings, String serverUrl) {
        RuleDefinition definition = settings.toDefinition();
        return locks.inLockedTransaction(ChannelService.LOCK, () -> {
            NoticeRule rule = getLocked(id);
            if (definition.type() != rule.type()) {
                throw MerlonException.badField("type", "cannot change from " + rule.type() + "; create another rule");
            }
            prepareFor(definition);
            Instant now = clock.instant();
            // What has happened since the last check would otherwise count as the changed rule's past.
            follower.announce(rule, now);
            rule.replace(definition, serverUrl);
            return start(rule, now);
        });
    }

    @Transactional(readOnly = true)
    public Page<NoticeRule> list(PageRequest page) {
        return page.fetch(rules, Specification.unrestricted(), SortOrder.ASC, NoticeRule::id);
    }

    public NoticeRule get(String id) {
        return Ids.parse(id).flatMap(rules::findById).orElseThrow(() -> MerlonException.notFound("rule", id));
    }

    /** Deletes a rule, and its notices that have yet to be sent. */
    @Transactional
    public void delete(String id) {
        rules.delete(getLocked(id));
    }

    private NoticeRule getLocked(String id) {
        return Ids.parse(id).flatMap(rules::findLockedById).orElseThrow(() -> MerlonException.notFound("rule", id));
    }

    private void prepareFor(RuleDefinition definition) {
        teams.requireAll("filter.teamIds", definition.filter().teamIds());
        channels.prepareFor(definition);
        for (Recipient recipient : definition.to()) {
            if (recipient != Recipient.OWNING_TEAM && !mail.isConfigured()) {
                throw MerlonException.badValue(
                        "to", recipient.toString(), "needs a mail server; PUT /admin/mail_server sets one");
            }
        }
        AuditContext.addDetail("type", definition.type());
        AuditContext.addDetail("channelIds", definition.channelIds());
        AuditContext.addDetail("to", definition.to());
    }

    private NoticeRule start(NoticeRule rule, Instant now) {
        follower.skipPast(rule, now);
        // The trigger of a batch that is committing right now cannot see a new rule, and stores no job for it.
        jobs.schedule(RuleFollower.JOB, rule.id().toString(), now.plusSeconds(10));
        return rule;
    }
}
