package dev.merlon.findings.decisions;

import static java.util.Objects.requireNonNull;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.ListMultimap;
import com.google.common.collect.Multimaps;
import com.google.common.collect.SetMultimap;
import dev.merlon.catalog.Policy;
import dev.merlon.catalog.PolicyService;
import dev.merlon.domain.Severity;
import dev.merlon.findings.PriorityLabel;
import dev.merlon.findings.advisories.AdvisoryService;
import dev.merlon.findings.advisories.RiskRating;
import dev.merlon.findings.history.FieldChange;
import dev.merlon.infra.errors.MerlonException;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Says what a policy's {@code allowlistApprovalFrom} and {@code allowlistMaxDays} mean for a decision. */
@Component
class ExceptionRules {
    /** Targets to which the same rules apply. */
    record Group(Rules rules, List<Target> targets) {}

    record Rules(@Nullable Severity approvalFrom, @Nullable Integer maxDays) {
        static final Rules NONE = new Rules(null, null);

        static Rules of(Policy policy) {
            return new Rules(policy.allowlistApprovalFrom(), policy.allowlistMaxDays());
        }

        boolean needsApprovalAt(int severity) {
            return approvalFrom != null && severity >= approvalFrom.rank();
        }

        /** Returns the rank from which a decision stops counting, if the finding rises to it after this decider made it. */
        @Nullable
        Integer limitFor(Decider decider) {
            return approvalFrom != null && decider.needsApproval() ? approvalFrom.rank() : null;
        }
    }

    private final RiskRepository risks;
    private final AllowlistRepository allowlists;
    private final AdvisoryService advisories;
    private final PolicyService policies;
    private final Clock clock;

    ExceptionRules(
            RiskRepository risks,
            AllowlistRepository allowlists,
            AdvisoryService advisories,
            PolicyService policies,
            Clock clock) {
        this.risks = risks;
        this.allowlists = allowlists;
        this.advisories = advisories;
        this.policies = policies;
        this.clock = clock;
    }

    List<Group> group(List<Target> targets, Decision decision) {
        if (!(decision instanceof Decision.AddAllowlist || decision instanceof Decision.SetOverrides)) {
            return List.of(new Group(Rules.NONE, targets));
        }
        Policy defaults = policies.defaults();
        Map<UUID, Rules> byFinding = new HashMap<>();
        for (RiskRepository.PolicyGroup group : risks.groupByPolicy(targets)) {
            Rules rules = Rules.of(Policy.fromJson(group.policy()).withDefaults(defaults));
            group.findingIds().forEach(id -> byFinding.put(id, rules));
        }
        Map<Rules, List<Target>> groups = targets.stream()
                .collect(Collectors.groupingBy(
                        target -> requireNonNull(byFinding.get(target.findingId())),
                        LinkedHashMap::new,
                        Collectors.toList()));
        return groups.entrySet().stream()
                .map(group -> new Group(group.getKey(), group.getValue()))
                .toList();
    }

    /** Rejects an allowlist that names an end beyond the cap. */
    void requireWithinCap(Decision decision, Rules rules) {
        Instant expiresAt = decision.endsAt();
        Instant latest = latestExpiry(rules);
        if (expiresAt != null && latest != null && expiresAt.isAfter(latest)) {
            throw MerlonException.badValue(
                    "expiresAt",
                    expiresAt.toString(),
                    "is too late: the policy lets an allowlist last " + rules.maxDays()
                            + " days at most. Give an earlier time, or none for the longest term");
        }
    }

    /** Gives the longest term to an allowlist that would last longer. It ends on the hour, so a retry changes nothing. */
    Decision cap(Decision decision, Rules rules) {
        Instant expiresAt = decision.endsAt();
        Instant latest = latestExpiry(rules);
        return decision instanceof Decision.AddAllowlist allowlist
                        && latest != null
                        && (expiresAt == null || expiresAt.isAfter(latest))
                ? allowlist.endingAt(latest.truncatedTo(ChronoUnit.HOURS))
                : decision;
    }

    /** Returns the findings that the plan may change only with an approval. */
    List<FindingSnapshot> findNeedingApproval(Plan plan, Rules rules) {
        Decision decision = plan.decision();
        if (plan.targets().isEmpty() || (rules.equals(Rules.NONE) && !(decision instanceof Decision.ExtendDueDate))) {
            return List.of();
        }
        List<Target> targets = decision instanceof Decision.AddAllowlist allowlist
                ? allowlists.narrowToCovered(plan.targets(), allowlist)
                : plan.targets();
        Map<UUID, FindingRisk> current = assess(targets);
        ListMultimap<UUID, FieldChange> changes = Multimaps.index(plan.changes(), FieldChange::findingId);
        List<FindingSnapshot> needing = new ArrayList<>();
        for (Target target : targets) {
            FindingRisk risk = current.getOrDefault(target.findingId(), FindingRisk.GONE);
            if (needsApproval(decision, rules, target, risk, changes.get(target.findingId()))) {
                needing.add(risk.snapshot(target));
            }
        }
        return needing;
    }

    /** A finding that has no state left has no entry. */
    Map<UUID, FindingRisk> assess(List<Target> targets) {
        Map<UUID, FindingRisk> assessed = new HashMap<>();
        SetMultimap<UUID, String> refsWithAdvisories = HashMultimap.create();
        risks.forEachRisk(targets, found -> {
            if (found.risk().ratings().isEmpty()) {
                refsWithAdvisories.put(found.findingId(), found.ref());
            }
            assessed.merge(found.findingId(), found.risk(), FindingRisk::orWorse);
        });
        advisories.forEachRating(
                refsWithAdvisories,
                (id, rating) ->
                        requireNonNull(assessed.get(id)).ratings().merge(rating.number(), rating, RiskRating::orWorse));
        return assessed;
    }

    private static boolean needsApproval(
            Decision decision, Rules rules, Target target, FindingRisk risk, List<FieldChange> changes) {
        if (decision instanceof Decision.AddAllowlist) {
            return rules.approvalFrom() != null
                    && (risk.lacksPartOf(target)
                            || risk.ratingsOf(target).stream()
                                    .anyMatch(rating -> rules.needsApprovalAt(rating.severity())));
        }
        if (decision instanceof Decision.SetOverrides overrides) {
            // A lower severity passes gates, and a lower priority is due later. Neither expires, so both would outlast
            // a cap.
            return risk.lacksPartOf(target)
                    || ((rules.maxDays() != null || rules.needsApprovalAt(risk.severity()))
                            && changes.stream().anyMatch(change -> lowers(change, overrides, target, risk)));
        }
        return decision instanceof Decision.ExtendDueDate;
    }

    private static boolean lowers(
            FieldChange change, Decision.SetOverrides overrides, Target target, FindingRisk risk) {
        boolean replacesOverride = change.from() != null && !change.from().equals(change.to());
        if (DecisionRepository.PRIORITY_OVERRIDE.equals(change.field())) {
            PriorityLabel priority = overrides.priority().value();
            return priority == null ? risk.isPriorityRaised() : FindingRisk.isBelow(priority, risk.priority());
        }
        if (!DecisionRepository.SEVERITY_OVERRIDE.equals(change.field())) {
            return false;
        }
        Severity severity = overrides.severity().value();
        Set<RiskRating> covered = Set.copyOf(risk.ratingsOf(target));
        // What the new value does not cover goes back to its reported severity.
        return risk.ratings().values().stream()
                .anyMatch(rating -> (severity != null && covered.contains(rating))
                        ? severity.rank() < rating.effectiveSeverity()
                        : replacesOverride && rating.isRaised());
    }

    private @Nullable Instant latestExpiry(Rules rules) {
        Integer days = rules.maxDays();
        return days == null ? null : clock.instant().plus(Duration.ofDays(days));
    }
}
