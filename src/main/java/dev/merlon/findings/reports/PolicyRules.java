package dev.merlon.findings.reports;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.merlon.catalog.PathPattern;
import dev.merlon.catalog.Policy;
import dev.merlon.domain.Kind;
import dev.merlon.domain.Severity;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A policy's ignore rules and severity rules, ready to be matched against results. The first match counts. */
final class PolicyRules {
    /**
     * A result as its tool reported it.
     *
     * @param advisories in their stored form, as in {@code 4:CVE-2021-23337 GHSA-35JH-R3H4-6JHM,3:CVE-2020-28500}
     */
    record Result(
            Kind kind,
            String ruleId,
            String path,
            int severityRank,
            @Nullable String advisories) {}

    /** A result's severity and advisories once the severity rules are applied. */
    record Rating(int severityRank, @Nullable String advisories) {}

    private record Rule<T>(
            @Nullable Kind kind,
            @Nullable String id,
            @Nullable PathPattern path,
            T effect) {
        static <T> Rule<T> of(Policy.RuleMatcher given, T effect) {
            String id = given.rule();
            String path = given.path();
            PathPattern pattern = path == null ? null : PathPattern.of(path);
            return new Rule<>(given.kind(), id == null ? null : id.toLowerCase(Locale.ROOT), pattern, effect);
        }

        boolean matchesId(String candidate) {
            return id == null || PathPattern.matchesGlob(id, candidate.toLowerCase(Locale.ROOT));
        }

        /**
         * An image's advisory ids end in their package, as in {@code CVE-2023-0286@openssl}, which the rule ignores.
         */
        boolean matchesAdvisory(String advisory) {
            return Arrays.stream(idsOf(advisory).split(" ", -1)).anyMatch(each -> matchesId(each.split("@", 2)[0]));
        }
    }

    private final List<Rule<String>> ignoreRules;
    private final List<Rule<Severity>> severityRules;
    private final @Nullable Severity approvalFrom;
    private final boolean capsTerm;

    PolicyRules(Policy policy) {
        approvalFrom = policy.allowlistApprovalFrom();
        capsTerm = policy.capsAllowlists();
        ignoreRules = requireNonNullElse(policy.ignoreRules(), List.<Policy.IgnoreRule>of()).stream()
                .map(rule -> Rule.of(rule, requireNonNull(rule.reason())))
                .toList();
        severityRules = requireNonNullElse(policy.severityRules(), List.<Policy.SeverityRule>of()).stream()
                .map(rule -> Rule.of(rule, requireNonNull(rule.severity())))
                .toList();
    }

    boolean isEmpty() {
        return ignoreRules.isEmpty() && severityRules.isEmpty() && approvalFrom == null && !capsTerm;
    }

    /**
     * Whether the tool's own suppression counts. Any developer can write the comment that causes one, so it does not count
     * where their allowlist would need approval, nor where it would have to end, which a comment never does.
     * An analysis of a package's advisories is no such comment.
     */
    boolean acceptsSuppression(Result result, int overrideRank) {
        int rated = rate(result).severityRank();
        int severity = Math.max(rated == Severity.UNKNOWN.rank() ? Severity.MEDIUM.rank() : rated, overrideRank);
        return result.advisories != null || (!capsTerm && (approvalFrom == null || severity < approvalFrom.rank()));
    }

    /** Returns the first matching rule's reason. Advisory rules ignore a package only if they match all it has. */
    Optional<String> reasonToIgnore(Result result) {
        List<Rule<String>> rules = applicable(ignoreRules, result);
        List<String> advisories = advisoriesOf(result);
        boolean ignoresAllAdvisories = advisories.stream()
                .allMatch(advisory -> rules.stream().anyMatch(rule -> rule.matchesAdvisory(advisory)));
        return rules.stream()
                .filter(rule -> rule.matchesId(result.ruleId)
                        || (ignoresAllAdvisories && advisories.stream().anyMatch(rule::matchesAdvisory)))
                .map(Rule::effect)
                .findFirst();
    }

    /** Rates each advisory of a package separately. The package gets the severity of the worst. */
    Rating rate(Result result) {
        List<Rule<Severity>> rules = applicable(severityRules, result);
        if (rules.isEmpty() || result.advisories == null) {
            int rank = rules.stream()
                    .filter(rule -> rule.matchesId(result.ruleId))
                    .map(rule -> rule.effect.rank())
                    .findFirst()
                    .orElse(result.severityRank);
            return new Rating(rank, result.advisories);
        }
        List<String> rated = advisoriesOf(result).stream()
                .map(advisory -> rules.stream()
                        .filter(rule -> rule.matchesId(result.ruleId) || rule.matchesAdvisory(advisory))
                        .map(rule -> rule.effect.rank() + ":" + idsOf(advisory))
                        .findFirst()
                        .orElse(advisory))
                .toList();
        int worst = rated.stream()
                .mapToInt(advisory -> Character.digit(advisory.charAt(0), 10))
                .max()
                .orElseThrow();
        return new Rating(worst, rated.stream().distinct().sorted().collect(Collectors.joining(",")));
    }

    private static <T> List<Rule<T>> applicable(List<Rule<T>> rules, Result result) {
        String[] path = PathPattern.split(result.path);
        return rules.stream()
                .filter(rule -> (rule.kind == null || rule.kind == result.kind)
                        && (rule.path == null || rule.path.matches(path)))
                .toList();
    }

    private static List<String> advisoriesOf(Result result) {
        return result.advisories == null ? List.of() : List.of(result.advisories.split(",", -1));
    }

    private static String idsOf(String advisory) {
        return advisory.substring(advisory.indexOf(':') + 1);
    }
}
