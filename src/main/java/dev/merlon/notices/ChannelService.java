package dev.merlon.notices;

import com.google.common.collect.Multiset;
import dev.merlon.audit.AuditContext;
import dev.merlon.catalog.owners.TeamService;
import dev.merlon.domain.Ids;
import dev.merlon.infra.crypto.CurrentKeys;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import dev.merlon.infra.outbound.GuardedHttpClient;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.PageRequest;
import dev.merlon.infra.paging.SortOrder;
import dev.merlon.mail.MailAddresses;
import dev.merlon.mail.MailServerChanged;
import dev.merlon.notices.messages.NoticeMessage;
import dev.merlon.tenancy.JobQueue;
import dev.merlon.tenancy.SubjectLocks;
import java.net.URI;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.EventListener;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** Creates, changes, tests and deletes the current tenant's channels. */
@Service
public class ChannelService {
    /** The lock for changes to channels and to rules, which name channels. */
    static final List<UUID> LOCK = List.of(Ids.fromName("notices"));

    /** Limited because each channel holds a thread while its receiver is slow. */
    private static final int MAX_CHANNELS = 200;

    private static final int MAX_NAME_LENGTH = 100;
    private static final int MAX_TEAMS = 1_000;
    private static final Specification<NoticeChannel> LISTED =
            (channel, query, builder) -> builder.notEqual(channel.get("id"), NoticeChannel.USERS);

    private final ChannelRepository channels;
    private final RuleRepository rules;
    private final OutboxRepository outbox;
    private final ChannelClient client;
    private final TeamService teams;
    private final GuardedHttpClient http;
    private final CurrentKeys keys;
    private final JobQueue jobs;
    private final SubjectLocks locks;
    private final TransactionTemplate transactions;
    private final Clock clock;

    ChannelService(
            ChannelRepository channels,
            RuleRepository rules,
            OutboxRepository outbox,
            ChannelClient client,
            TeamService teams,
            GuardedHttpClient http,
            CurrentKeys keys,
            JobQueue jobs,
            SubjectLocks locks,
            TransactionTemplate transactions,
            Clock clock) {
        this.channels = channels;
        this.rules = rules;
        this.outbox = outbox;
        this.client = client;
        this.teams = teams;
        this.http = http;
        this.keys = keys;
        this.jobs = jobs;
        this.locks = locks;
        this.transactions = transactions;
        this.clock = clock;
    }

    public NoticeChannel create(ChannelSettings settings) {
        Instant now = clock.instant();
        NoticeChannel channel = new NoticeChannel(Ids.newId(now), Validate.required("type", settings.type()), now);
        URI url = validatedUrl(settings);
        if (url == null && channel.type() != ChannelType.EMAIL) {
            throw MerlonException.missing("url");
        }
        return locks.inLockedTransaction(LOCK, () -> {
            if (channels.count(LISTED) >= MAX_CHANNELS) {
                throw MerlonException.conflict("a tenant may have " + MAX_CHANNELS + " channels; delete one first");
            }
            apply(settings, url, channel);
            AuditContext.setTarget(channel.id());
            return channels.save(channel);
        });
    }

    /** Replaces the settings. Notices that are waiting go to the new destination at once. */
    public NoticeChannel replace(String id, ChannelSettings settings) {
        URI url = validatedUrl(settings);
        return locks.inLockedTransaction(LOCK, () -> {
            NoticeChannel channel = get(id, channels::findLockedById);
            if (Validate.required("type", settings.type()) != channel.type()) {
                throw MerlonException.badField(
                        "type", "cannot change from " + channel.type() + "; create another channel");
            }
            apply(settings, url, channel);
            retryNow(channel);
            return channel;
        });
    }

    public Page<NoticeChannel> list(PageRequest page) {
        return transactions.execute(status -> page.fetch(channels, LISTED, SortOrder.ASC, NoticeChannel::id));
    }

    public NoticeChannel get(String id) {
        return get(id, channels::findById);
    }

    /** Returns the host of a channel's webhook, which is the only part of it that is not secret. */
    public @Nullable String hostOf(NoticeChannel channel) {
        return channel.type() == ChannelType.EMAIL
                ? null
                : channel.url(keys.encryptor()).getHost();
    }

    public ChannelStatus statusOf(NoticeChannel channel) {
        return channel.status(outbox.countWaiting(channel.id()));
    }

    /** Returns the state of each of these channels by its id, with one query. */
    public Map<UUID, ChannelStatus> statusOf(List<NoticeChannel> listed) {
        Multiset<UUID> waiting = outbox.countWaitingByChannel();
        return listed.stream()
                .collect(Collectors.toMap(NoticeChannel::id, channel -> channel.status(waiting.count(channel.id()))));
    }

    /** Returns the state of the notices that are mailed to users. */
    public ChannelStatus statusOfMailToUsers() {
        return statusOf(channels.findById(NoticeChannel.USERS).orElseGet(this::newChannelOfUsers));
    }

    /** Sends a test message now, and returns the error if it was not accepted. */
    public @Nullable String test(String id) {
        NoticeChannel tested = get(id);
        String text = "Merlon can send notices to the channel " + tested.name() + ".";
        Optional<DeliveryFailure> failure =
                client.send(tested, new NoticeMessage("A test from Merlon", List.of(text), List.of(), List.of()));
        transactions.executeWithoutResult(status -> channels.findLockedById(tested.id())
                .ifPresent(channel -> {
                    if (failure.isPresent()) {
                        channel.recordError(failure.get(), clock.instant());
                    } else {
                        channel.recordDelivery(clock.instant());
                        retryNow(channel);
                    }
                }));
        return failure.map(DeliveryFailure::text).orElse(null);
    }

    public void delete(String id) {
        locks.inLockedTransaction(LOCK, () -> {
            NoticeChannel channel = get(id, channels::findLockedById);
            for (NoticeRule rule : rules.findAll()) {
                if (rule.definition().channelIds().contains(channel.id())) {
                    String name = Validate.quoted(rule.definition().name());
                    throw MerlonException.conflict(
                                    "the rule " + name + " sends to this channel; change or delete it first")
                            .with("noticeRuleId", rule.id());
                }
            }
            channels.delete(channel);
            return channel;
        });
    }

    /** Makes sure that a rule's channels exist, and the one for mail to users. The caller holds {@link #LOCK}. */
    void prepareFor(RuleDefinition rule) {
        for (UUID id : rule.channelIds()) {
            if (id.equals(NoticeChannel.USERS) || !channels.existsById(id)) {
                throw MerlonException.badValue(
                        "channelIds", id.toString(), "is not a channel; POST /admin/notice_channels creates one");
            }
        }
        if (!channels.existsById(NoticeChannel.USERS)) {
            channels.saveAndFlush(newChannelOfUsers());
        }
    }

    @EventListener(MailServerChanged.class)
    void retryMail() {
        channels.findLockedByTypeOrderById(ChannelType.EMAIL).forEach(this::retryNow);
    }

    private NoticeChannel newChannelOfUsers() {
        return new NoticeChannel(NoticeChannel.USERS, ChannelType.EMAIL, clock.instant());
    }

    private void retryNow(NoticeChannel channel) {
        channel.stopBackingOff();
        if (outbox.makeDue(channel.id(), clock.instant()) > 0) {
            jobs.enqueue(NoticeWorker.JOB, channel.id().toString());
        }
    }

    private NoticeChannel get(String id, Function<UUID, Optional<NoticeChannel>> finder) {
        return Ids.parse(id)
                .filter(parsed -> !parsed.equals(NoticeChannel.USERS))
                .flatMap(finder)
                .orElseThrow(() -> MerlonException.notFound("channel", id));
    }

    /** This may wait for DNS, so it is called before any lock is taken. */
    private @Nullable URI validatedUrl(ChannelSettings settings) {
        if (settings.url() != null && settings.type() == ChannelType.EMAIL) {
            throw MerlonException.badField("url", "is for Slack and Teams; an email channel has an address");
        }
        return settings.url() == null ? null : http.permittedUrl("url", settings.url());
    }

    private void apply(ChannelSettings settings, @Nullable URI url, NoticeChannel channel) {
        boolean isEmail = channel.type() == ChannelType.EMAIL;
        if (!isEmail && settings.address() != null) {
            throw MerlonException.badField("address", "is for an email channel; Slack and Teams have a url");
        }
        Set<UUID> teamIds = teams.requireAll("teamIds", Validate.list("teamIds", settings.teamIds(), MAX_TEAMS));
        channel.update(
                Validate.name("name", settings.name(), MAX_NAME_LENGTH),
                isEmail ? MailAddresses.validated("address", settings.address()) : null,
                teamIds.stream().sorted().toList());
        if (url != null) {
            channel.setUrl(url, keys.encryptor());
        }
        AuditContext.addDetail("host", hostOf(channel));
        AuditContext.addDetail("address", channel.address());
        AuditContext.addDetail("teamIds", teamIds);
    }
}
