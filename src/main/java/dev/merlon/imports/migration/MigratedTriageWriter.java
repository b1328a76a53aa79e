package dev.merlon.imports.migration;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.ArrayListMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Maps;
import com.google.common.collect.MultimapBuilder;
import com.google.common.collect.Streams;
import dev.merlon.catalog.PolicyService;
import dev.merlon.domain.Kind;
import dev.merlon.domain.migration.Omissions;
import dev.merlon.domain.migration.PeerDecision;
import dev.merlon.findings.AllowlistType;
import dev.merlon.findings.advisories.AdvisoryBackfill;
import dev.merlon.findings.decisions.Decider;
import dev.merlon.findings.decisions.Decision;
import dev.merlon.findings.decisions.MigratedAllowlist;
import dev.merlon.findings.decisions.MigratedDecisions;
import dev.merlon.findings.decisions.MigratedDecisions.Outcome;
import dev.merlon.findings.decisions.TriageService;
import dev.merlon.findings.migration.MigratedRecord;
import dev.merlon.imports.request.ImportContext;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Brings over what has changed in a peer's decisions and comments, and dates each advisory. */
@Service
class MigratedTriageWriter {
    /** How many of the peer's findings got their allowlist, and how many comments were added. */
    record Counts(int decisions, int comments) {}

    /** One of the peer's new or changed findings, and its record for one finding in Merlon. */
    record Change(IncomingFinding incoming, MigratedRecord record, Kind kind) {}

    /** What one decision is about: a finding, or one advisory of it. */
    private record Topic(UUID findingId, String packageName, AdvisoryBackfill.Row advisory) {}

    /**
     * What the peer's findings of one topic come to.
     *
     * @param counted null if no decision counts
     * @param isKeptOpen whether that is because an open copy outweighs one that is closed or inactive
     */
    private record Verdict(@Nullable PeerDecision counted, boolean isKeptOpen) {}

    /** Where several of the peer's findings are one in Merlon, a confirmed flaw counts, and then the longest term. */
    private static final Comparator<PeerDecision> PRECEDENCE = Comparator.comparing(
                    (PeerDecision decision) -> decision.type() == PeerDecision.Type.EXPLOITABLE)
            .thenComparing(PeerDecision::expiresAt, Comparator.nullsLast(Comparator.naturalOrder()))
            .thenComparing(PeerDecision::reason);

    private final AdvisoryBackfill advisories;
    private final TriageService triage;
    private final PolicyService policies;

    MigratedTriageWriter(AdvisoryBackfill advisories, TriageService triage, PolicyService policies) {
        this.advisories = advisories;
        this.triage = triage;
        this.policies = policies;
    }

    /** The records are all those of the changed findings, before this import and after it. */
    Counts write(
            List<Change> changes,
            ListMultimap<UUID, MigratedRecord> before,
            ListMultimap<UUID, MigratedRecord> after,
            ImportContext context,
            Omissions omissions) {
        Instant now = context.startedAt();
        ListMultimap<Topic, Change> byTopic = groupByTopic(changes);
        Map<Topic, Verdict> decidedBefore = findVerdicts(byTopic.keySet(), before, now);
        Map<Topic, Verdict> decidedNow = findVerdicts(byTopic.keySet(), after, now);

        List<Topic> differing = new ArrayList<>();
        List<MigratedAllowlist> allowlists = new ArrayList<>();
        for (Topic topic : byTopic.keySet()) {
            Change first = byTopic.get(topic).get(0);
            Decision.AddAllowlist allowlist = toAllowlist(requireNonNull(decidedNow.get(topic)).counted, first.record);
            if (!Objects.equals(
                    allowlist, toAllowlist(requireNonNull(decidedBefore.get(topic)).counted, first.record))) {
                differing.add(topic);
                allowlists.add(new MigratedAllowlist(
                        topic.findingId, first.incoming.stream().ref(), topic.advisory, allowlist));
            }
        }
        Decider decider = Decider.of(context.request().caller());
        List<Outcome> outcomes =
                triage.migratedDecisions().apply(allowlists, decider, policies.effective(context.repository()));

        Map<Topic, Outcome> outcomeOf = new HashMap<>();
        Streams.forEachPair(differing.stream(), outcomes.stream(), outcomeOf::put);
        Set<String> decided = new HashSet<>();
        byTopic.forEach((topic, change) -> {
            if (isCarried(
                    change.incoming, requireNonNull(decidedNow.get(topic)), outcomeOf.get(topic), now, omissions)) {
                decided.add(change.incoming.source().label());
            }
        });
        List<MigratedDecisions.Comment> comments = findNewComments(changes, before);
        triage.migratedDecisions().addComments(comments, decider.actor());
        return new Counts(decided.size(), comments.size());
    }

    /** Also gives each advisory its row, with the date on which the peer first saw it. */
    private ListMultimap<Topic, Change> groupByTopic(List<Change> changes) {
        Iterator<AdvisoryBackfill.Row> rows = advisories
                .add(changes.stream()
                        .filter(change -> !change.record.advisoryIds().isEmpty())
                        .map(change -> new AdvisoryBackfill.Known(
                                change.record.findingId(),
                                change.kind == Kind.CONTAINER ? change.record.packageName() : "",
                                change.record.advisoryIds(),
                                change.incoming.firstSeenAt()))
                        .toList())
                .iterator();
        ListMultimap<Topic, Change> byTopic =
                MultimapBuilder.linkedHashKeys().arrayListValues().build();
        for (Change change : changes) {
            AdvisoryBackfill.Row row = change.record.advisoryIds().isEmpty() ? AdvisoryBackfill.Row.NONE : rows.next();
            byTopic.put(new Topic(change.record.findingId(), change.record.packageName(), row), change);
        }
        return byTopic;
    }

    private static Map<Topic, Verdict> findVerdicts(
            Set<Topic> topics, ListMultimap<UUID, MigratedRecord> records, Instant now) {
        ListMultimap<List<Object>, MigratedRecord> byAdvisory = ArrayListMultimap.create();
        for (MigratedRecord record : records.values()) {
            idsOrNone(record.advisoryIds())
                    .forEach(id -> byAdvisory.put(List.of(record.findingId(), record.packageName(), id), record));
        }
        return Maps.toMap(
                topics,
                topic -> verdictOf(
                        idsOrNone(topic.advisory.ids()).stream()
                                .flatMap(id -> byAdvisory.get(List.of(topic.findingId, topic.packageName, id)).stream())
                                .toList(),
                        now));
    }

    private static Verdict verdictOf(List<MigratedRecord> copies, Instant now) {
        List<PeerDecision> decisions = new ArrayList<>();
        boolean hasOpenCopy = false;
        for (MigratedRecord copy : copies) {
            PeerDecision decision = copy.decision();
            if (decision != null && !hasExpired(decision, now)) {
                decisions.add(decision);
            } else {
                hasOpenCopy |= copy.fixedAt() == null;
            }
        }
        boolean hasOutweighed = hasOpenCopy && decisions.removeIf(PeerDecision::closesOnlyOneCopy);
        return new Verdict(decisions.stream().max(PRECEDENCE).orElse(null), hasOutweighed && decisions.isEmpty());
    }

    /**
     * Whether the finding's own allowlist is in force in Merlon. If not, or not wholly, it adds the cause.
     *
     * @param outcome null if the decision that counts is the same as before this import
     */
    private static boolean isCarried(
            IncomingFinding finding, Verdict verdict, @Nullable Outcome outcome, Instant now, Omissions omissions) {
        PeerDecision own = finding.decision();
        String label = finding.source().label();
        if (outcome == Outcome.OVERRULED) {
            omissions.add(
                    "A decision on a finding that has since been decided in Merlon, or whose allowlist a scan has ended",
                    label);
            return false;
        }
        // The open copy may come in a later export than the closed one, and then ends that one's allowlist.
        if (verdict.isKeptOpen && (outcome != null || (own != null && own.closesOnlyOneCopy()))) {
            omissions.add(
                    "The closing of a finding that is still open in another file, test or version. The finding is open",
                    label);
            return false;
        }
        if (own == null || own.type() == PeerDecision.Type.EXPLOITABLE) {
            return false;
        }
        if (hasExpired(own, now)) {
            omissions.add("An accepted risk whose term has passed. The finding is open", label);
            return false;
        }
        if (verdict.counted != null && verdict.counted.type() == PeerDecision.Type.EXPLOITABLE) {
            omissions.add(
                    "A decision on a finding that is marked as exploitable in another version. The finding is open",
                    label);
            return false;
        }
        if (outcome == Outcome.SHORTENED) {
            omissions.add("The part of a decision's term that is longer than the policy's allowlistMaxDays", label);
        }
        return true;
    }

    private static List<MigratedDecisions.Comment> findNewComments(
            List<Change> changes, ListMultimap<UUID, MigratedRecord> before) {
        Set<List<Object>> known = new HashSet<>();
        before.values().forEach(record -> record.commentHashes().forEach(hash -> known.add(commentKey(record, hash))));
        List<MigratedDecisions.Comment> comments = new ArrayList<>();
        for (Change change : changes) {
            change.incoming.commentsByHash().forEach((hash, text) -> {
                if (known.add(commentKey(change.record, hash))) {
                    comments.add(
                            new MigratedDecisions.Comment(change.record.findingId(), advisoryOf(change.record), text));
                }
            });
        }
        return comments;
    }

    private static List<Object> commentKey(MigratedRecord record, long hash) {
        return List.of(record.findingId(), record.packageName(), requireNonNullElse(advisoryOf(record), ""), hash);
    }

    private static Decision.@Nullable AddAllowlist toAllowlist(@Nullable PeerDecision decision, MigratedRecord record) {
        if (decision == null) {
            return null;
        }
        AllowlistType type = switch (decision.type()) {
            case FALSE_POSITIVE -> AllowlistType.USER_FALSE_POSITIVE;
            case RISK_ACCEPTED -> AllowlistType.USER_ASSUME_RISK;
            case FIXED -> AllowlistType.USER_FIXED;
            case INACTIVE, OTHER -> AllowlistType.USER_OTHER;
            case EXPLOITABLE -> null;
        };
        return type == null
                ? null
                : new Decision.AddAllowlist(
                        type, decision.reason(), decision.justification(), decision.expiresAt(), advisoryOf(record));
    }

    private static @Nullable String advisoryOf(MigratedRecord record) {
        return record.advisoryIds().isEmpty() ? null : record.advisoryIds().get(0);
    }

    private static Collection<String> idsOrNone(Collection<String> advisoryIds) {
        return advisoryIds.isEmpty() ? List.of("") : advisoryIds;
    }

    private static boolean hasExpired(PeerDecision decision, Instant now) {
        return decision.expiresAt() != null && !decision.expiresAt().isAfter(now);
    }
}
