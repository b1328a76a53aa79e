package dev.merlon.notices;

import com.github.kagkarlsson.scheduler.task.Task;
import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.User;
import dev.merlon.identity.UserDirectory;
import dev.merlon.infra.Backoff;
import dev.merlon.notices.OutboxRepository.Batch;
import dev.merlon.notices.messages.NoticeMessage;
import dev.merlon.tenancy.JobQueue;
import dev.merlon.tenancy.LeaseWorker;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.annotation.Bean;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Sends a channel's notices, one message under each lease. Each channel has its own thread, so a slow one delays no
 * other. A message is written only now, so it leaves out what has been resolved, and what its reader may no longer see.
 */
@Component
class NoticeWorker extends LeaseWorker<NoticeChannel> {
    /** The job's key is the channel's id. */
    static final String JOB = "deliver-notices";

    private static final Duration MAX_AGE = Duration.ofDays(30);
    private static final Backoff AFTER_REJECTION = new Backoff(Duration.ofDays(1));

    private static final Logger LOG = LoggerFactory.getLogger(NoticeWorker.class);

    /** Carries the batch out of the transaction in which it failed, since that can only roll back. */
    private static final class CompositionException extends RuntimeException {
        private final transient Batch batch;

        CompositionException(Batch batch, RuntimeException cause) {
            super(cause);
            this.batch = batch;
        }
    }

    private record Delivery(
            NoticeChannel channel, Batch batch, @Nullable User user, NoticeMessage message) {}

    private final ChannelRepository channels;
    private final RuleRepository rules;
    private final OutboxRepository outbox;
    private final NoticeSources sources;
    private final ChannelClient client;
    private final UserDirectory users;
    private final AccessScopeResolver scopes;
    private final JobQueue jobs;

    NoticeWorker(
            ChannelRepository channels,
            RuleRepository rules,
            OutboxRepository outbox,
            NoticeSources sources,
            ChannelClient client,
            UserDirectory users,
            AccessScopeResolver scopes,
            JobQueue jobs,
            TransactionTemplate transactions,
            Clock clock) {
        super("notices-", transactions, clock);
        this.channels = channels;
        this.rules = rules;
        this.outbox = outbox;
        this.sources = sources;
        this.client = client;
        this.users = users;
        this.scopes = scopes;
        this.jobs = jobs;
    }

    @Bean
    Task<Void> deliverNotices() {
        return JobQueue.task(JOB, (channelId, attempt) -> start(UUID.fromString(channelId)));
    }

    @Override
    protected Optional<NoticeChannel> findLocked(UUID id) {
        return channels.findLockedById(id);
    }

    @Override
    protected void schedule(NoticeChannel channel) {
        String key = channel.id().toString();
        channel.waitsUntil().ifPresentOrElse(time -> jobs.schedule(JOB, key, time), () -> jobs.enqueue(JOB, key));
    }

    private void start(UUID channelId) {
        try {
            tryAcquire(channelId, this::nextDelivery)
                    .ifPresent(
                            delivery -> runInBackground("A notice to channel " + channelId, () -> deliver(delivery)));
        } catch (CompositionException failure) {
            tryAcquire(channelId, channel -> Optional.of(channel).filter(found -> found.isDue(clock.instant())))
                    .ifPresent(leased -> finish(leased, failure.batch, Optional.of(unwritable(failure))));
        }
    }

    private Optional<Delivery> nextDelivery(NoticeChannel channel) {
        Instant now = clock.instant();
        if (!channel.isDue(now)) {
            return Optional.empty();
        }
        channel.recordDropped(outbox.removeOlderThan(channel.id(), now.minus(MAX_AGE)));
        for (Optional<Batch> next = outbox.findNext(channel.id(), now);
                next.isPresent();
                next = outbox.findNext(channel.id(), now)) {
            Optional<Delivery> delivery = compose(channel, next.get(), now);
            if (delivery.isPresent()) {
                return delivery;
            }
            outbox.remove(next.get());
        }
        return Optional.empty();
    }

    private Optional<Delivery> compose(NoticeChannel channel, Batch batch, Instant now) {
        try {
            return rules.findById(batch.ruleId())
                    .flatMap(rule -> audienceOf(channel, batch.destination().userId())
                            .flatMap(audience -> sources.of(rule)
                                    .compose(rule, batch.itemIds(), audience, now)
                                    .map(message -> new Delivery(channel, batch, audience.user(), message))));
        } catch (RuntimeException failure) {
            throw new CompositionException(batch, failure);
        }
    }

    /** Empty for a deactivated user, and for a requester who is a service account. */
    private Optional<Audience> audienceOf(NoticeChannel channel, @Nullable UUID userId) {
        if (userId != null) {
            return users.callerOf(userId)
                    .map(caller -> new Audience(scopes.resolve(caller, ScopeParameters.NONE), caller.user()));
        }
        List<String> teamIds = channel.teamIds().stream().map(UUID::toString).toList();
        return Optional.of(new Audience(scopes.narrowToTeams(AccessScope.EVERYTHING, teamIds), null));
    }

    private void deliver(Delivery delivery) {
        finish(delivery.channel(), delivery.batch(), send(delivery));
    }

    private Optional<DeliveryFailure> send(Delivery delivery) {
        User user = delivery.user();
        try {
            return user == null
                    ? client.send(delivery.channel(), delivery.message())
                    : client.mail(user.email(), delivery.message());
        } catch (RuntimeException failure) {
            return Optional.of(unwritable(failure));
        }
    }

    /** A message that Merlon itself fails on is put aside like a rejected one, so that the channel goes on. */
    private static DeliveryFailure unwritable(RuntimeException cause) {
        LOG.error("A notice could not be written, and will be retried", cause);
        return new DeliveryFailure("Merlon could not write a message; its log has the cause", Duration.ZERO, true);
    }

    private void finish(NoticeChannel leased, Batch batch, Optional<DeliveryFailure> failure) {
        updateIfHeld(leased, channel -> {
            Instant now = clock.instant();
            if (failure.isPresent()) {
                recordFailure(channel, batch, failure.get(), now);
            } else {
                outbox.remove(batch);
                channel.recordDelivery(now);
                channel.release(now);
            }
            schedule(channel);
        });
    }

    private void recordFailure(NoticeChannel channel, Batch batch, DeliveryFailure failure, Instant now) {
        channel.recordError(failure, now);
        if (failure.isAboutThisMessage()) {
            Instant retryAt = now.plus(AFTER_REJECTION.delay(batch.rejections()));
            outbox.postpone(batch, retryAt);
            jobs.schedule(JOB, channel.id().toString(), retryAt);
            channel.release(now);
        } else {
            channel.backOff(failure.retryAfter(), now);
        }
    }
}
