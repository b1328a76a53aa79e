package dev.merlon.findings.decisions;

import com.google.common.collect.SetMultimap;
import dev.merlon.catalog.Policy;
import dev.merlon.events.EventLog;
import dev.merlon.findings.Actor;
import dev.merlon.findings.advisories.AdvisoryBackfill;
import dev.merlon.findings.history.HistoryType;
import dev.merlon.findings.state.FindingIdSet;
import dev.merlon.infra.errors.MerlonException;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/**
 * Stores decisions that were made in another server. Each has its own terms, so they are written together and not one by
 * one. None replaces what was decided in Merlon. The caller holds the subjects' locks, has masked the texts, and
 * refreshes the findings.
 */
@Component
@Transactional(propagation = Propagation.MANDATORY)
public class MigratedDecisions {
    public static final String NEEDS_APPROVE =
            "a migrated decision also covers the scan that takes its finding over, which nobody could approve in advance."
                    + " So a user needs the scope approve";

    /** What became of a decision. */
    public enum Outcome {
        APPLIED,
        /** It was applied, for the longest term that the policy allows. */
        SHORTENED,
        /** Someone has decided in Merlon, or a scan has ended an allowlist. */
        OVERRULED
    }

    /** A comment on a finding. The advisory is null if it is about the whole finding. */
    public record Comment(UUID findingId, @Nullable String advisory, String text) {}

    private final MigratedDecisionRepository repository;
    private final MergedFieldRepository fields;
    private final DecisionRepository decisions;
    private final ExceptionRules rules;
    private final AllowlistExpiryJob expiry;
    private final EventLog events;
    private final Clock clock;

    MigratedDecisions(
            MigratedDecisionRepository repository,
            MergedFieldRepository fields,
            DecisionRepository decisions,
            ExceptionRules rules,
            AllowlistExpiryJob expiry,
            EventLog events,
            Clock clock) {
        this.repository = repository;
        this.fields = fields;
        this.decisions = decisions;
        this.rules = rules;
        this.expiry = expiry;
        this.events = events;
        this.clock = clock;
    }

    /** Applies the decisions under the policy of their repository. Returns the outcome of each, in the same order. */
    public List<Outcome> apply(List<MigratedAllowlist> given, Decider decider, Policy policy) {
        if (decider.needsApproval()) {
            throw MerlonException.forbidden(NEEDS_APPROVE);
        }
        SetMultimap<UUID, String> decided = repository.findDecidedInMerlon(
                given.stream().map(MigratedAllowlist::findingId).toList());
        List<Outcome> outcomes = new ArrayList<>();
        List<MigratedAllowlist> accepted = new ArrayList<>();
        for (MigratedAllowlist each : given) {
            if (isDecided(decided.get(each.findingId()), each.advisory())) {
                outcomes.add(Outcome.OVERRULED);
                continue;
            }
            Decision.AddAllowlist asked = each.allowlist();
            Decision.AddAllowlist capped =
                    asked == null ? null : (Decision.AddAllowlist) rules.cap(asked, ExceptionRules.Rules.of(policy));
            accepted.add(new MigratedAllowlist(each.findingId(), each.ref(), each.advisory(), capped));
            outcomes.add(Objects.equals(asked, capped) ? Outcome.APPLIED : Outcome.SHORTENED);
        }
        if (!accepted.isEmpty()) {
            store(accepted, decider.actor());
        }
        return outcomes;
    }

    public void addComments(List<Comment> comments, Actor actor) {
        record(
                comments.stream()
                        .map(comment -> new MigratedDecisionRepository.Entry(
                                comment.findingId(),
                                HistoryType.COMMENT.name(),
                                null,
                                comment.text(),
                                comment.advisory(),
                                null,
                                null))
                        .toList(),
                actor);
    }

    /** Copies decisions with their deciders and terms. They have passed the rules, and the flaw is the same. */
    public void copy(List<DecisionCopy> copies) {
        SetMultimap<UUID, String> decided = repository.findDecidedInMerlon(
                copies.stream().map(DecisionCopy::toId).toList());
        List<UUID> changed = repository.copy(copies.stream()
                .filter(copy -> !isDecided(decided.get(copy.toId()), copy.advisory()))
                .toList());
        decisions.markDecided(
                Stream.concat(changed.stream(), fields.copy(copies).stream()).toList(), clock.instant());
    }

    /**
     * Makes the next refresh rate the findings' migrated allowlists afresh. Two sources often rate one advisory
     * differently, and that must not end an allowlist as a rise in its severity does.
     */
    public void forgetRatings(FindingIdSet findings) {
        findings.forEachBatch(repository::clearBaselines);
    }

    private void store(List<MigratedAllowlist> accepted, Actor actor) {
        Instant now = clock.instant();
        repository.replace(accepted, actor, now);
        record(accepted.stream().map(MigratedDecisions::toEntry).toList(), actor);
        decisions.markDecided(
                accepted.stream().map(MigratedAllowlist::findingId).toList(), now);
        accepted.stream()
                .flatMap(each -> Stream.ofNullable(each.allowlist()))
                .flatMap(allowlist -> Stream.ofNullable(allowlist.expiresAt()))
                .distinct()
                .forEach(expiry::schedule);
    }

    private void record(List<MigratedDecisionRepository.Entry> entries, Actor actor) {
        if (!entries.isEmpty()) {
            repository.insertHistory(
                    entries, actor.id(), events.batch(actor.id()).id(), clock.instant());
        }
    }

    private static MigratedDecisionRepository.Entry toEntry(MigratedAllowlist decision) {
        Decision.AddAllowlist allowlist = decision.allowlist();
        if (allowlist == null) {
            String advisory =
                    decision.advisory().ids().stream().sorted().findFirst().orElse(null);
            return new MigratedDecisionRepository.Entry(
                    decision.findingId(),
                    HistoryType.UNALLOWLIST.name(),
                    null,
                    "the decision was withdrawn in the server that it was migrated from",
                    advisory,
                    null,
                    null);
        }
        return new MigratedDecisionRepository.Entry(
                decision.findingId(),
                HistoryType.ALLOWLIST.name(),
                allowlist.type().toString(),
                allowlist.reason(),
                allowlist.advisory(),
                allowlist.justification() == null
                        ? null
                        : allowlist.justification().name(),
                allowlist.expiresAt());
    }

    /** An empty id stands for a decision on the whole finding. */
    private static boolean isDecided(Set<String> decidedIds, AdvisoryBackfill.Row advisory) {
        return decidedIds.contains("") || !Collections.disjoint(decidedIds, advisory.ids());
    }
}
