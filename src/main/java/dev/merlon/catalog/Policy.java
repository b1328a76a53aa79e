package dev.merlon.catalog;

import com.fasterxml.jackson.annotation.JsonAlias;
import dev.merlon.domain.Kind;
import dev.merlon.domain.Severity;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.Objects;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.json.JsonMapper;

/** Settings that apply to imports. A field that a repository's policy leaves null comes from the tenant's default. */
public record Policy(
        @Schema(description = "The severity that fails an import which sets no `failOn` itself") @Nullable
        Severity failOn,

        @Schema(description = "Findings that match a rule are allowlisted") @JsonAlias("ignore") @Nullable
        List<IgnoreRule> ignoreRules,

        @Schema(description = "Findings and advisories that match a rule get its severity") @Nullable
        List<SeverityRule> severityRules,

        @Schema(description = "Whether allowlisting also opens a pull request for review") @Nullable
        Boolean allowlistByPullRequest,

        @Schema(description = "Whether LLM triage may allowlist findings that it is sure are false positives") @Nullable
        Boolean allowlistByModel,

        @Schema(description = "A developer's allowlist of a finding of this severity or worse needs approval") @Nullable
        Severity allowlistApprovalFrom,

        @Schema(description = "The most days for which a new allowlist may last") @Nullable
        Integer allowlistMaxDays,

        @Schema(description = "Whether a scanned pull request gets a commit status and a comment; true by default")
        @Nullable
        Boolean pullRequestChecks,

        @Schema(description = "The licences that packages may and may not have") @Nullable
        LicensePolicy licenses) {
    public static final Policy NONE = new Policy(null, null, null, null, null, null, null, null, null);
    private static final int MAX_ALLOWLIST_DAYS = 36_500;
    private static final int MAX_RULES = 1000;
    private static final int MAX_TEXT_LENGTH = 1000;

    /** The conditions of a rule. A finding must match every one that is not null. */
    public interface RuleMatcher {
        @Nullable
        Kind kind();

        @Nullable
        String rule();

        @Nullable
        String path();
    }

    public record IgnoreRule(
            @Nullable Kind kind,

            @Schema(description = "A rule's id, a package or an advisory; `*` and `?` are wildcards")
            @JsonAlias("ruleId")
            @Nullable
            String rule,

            @Schema(description = "A pattern as in CODEOWNERS") @JsonAlias("pathPattern") @Nullable
            String path,

            @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable
            String reason)
            implements RuleMatcher {
        private IgnoreRule validated() {
            requireCondition("ignoreRules", this);
            return new IgnoreRule(
                    kind,
                    validatedPattern("ignoreRules.rule", rule),
                    validatedPattern("ignoreRules.path", path),
                    Validate.text("ignoreRules.reason", reason, MAX_TEXT_LENGTH));
        }
    }

    /** Replaces the scanner's severity on the findings and advisories that it matches. */
    public record SeverityRule(
            @Nullable Kind kind,

            @Schema(description = "A rule's id, a package or an advisory; `*` and `?` are wildcards")
            @JsonAlias("ruleId")
            @Nullable
            String rule,

            @Schema(description = "A pattern as in CODEOWNERS") @JsonAlias("pathPattern") @Nullable
            String path,

            @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable
            Severity severity,

            @Schema(description = "A note for the policy's readers") @Nullable
            String reason)
            implements RuleMatcher {
        private SeverityRule validated() {
            requireCondition("severityRules", this);
            return new SeverityRule(
                    kind,
                    validatedPattern("severityRules.rule", rule),
                    validatedPattern("severityRules.path", path),
                    Validate.required("severityRules.severity", severity),
                    reason == null ? null : Validate.text("severityRules.reason", reason, MAX_TEXT_LENGTH));
        }
    }

    public Policy withDefaults(Policy defaults) {
        return new Policy(
                failOn == null ? defaults.failOn : failOn,
                ignoreRules == null ? defaults.ignoreRules : ignoreRules,
                severityRules == null ? defaults.severityRules : severityRules,
                allowlistByPullRequest == null ? defaults.allowlistByPullRequest : allowlistByPullRequest,
                allowlistByModel == null ? defaults.allowlistByModel : allowlistByModel,
                allowlistApprovalFrom == null ? defaults.allowlistApprovalFrom : allowlistApprovalFrom,
                allowlistMaxDays == null ? defaults.allowlistMaxDays : allowlistMaxDays,
                pullRequestChecks == null ? defaults.pullRequestChecks : pullRequestChecks,
                licenses == null ? defaults.licenses : licenses);
    }

    public LicensePolicy licensePolicy() {
        return licenses == null ? LicensePolicy.NONE : licenses;
    }

    public boolean checksPullRequests() {
        return !Boolean.FALSE.equals(pullRequestChecks);
    }

    public boolean capsAllowlists() {
        return allowlistMaxDays != null;
    }

    boolean hasSameGateAs(Policy other) {
        return failOn == other.failOn && checksPullRequests() == other.checksPullRequests();
    }

    boolean hasSameRulesAs(Policy other) {
        return Objects.equals(ignoreRules, other.ignoreRules)
                && Objects.equals(severityRules, other.severityRules)
                && allowlistApprovalFrom == other.allowlistApprovalFrom
                && capsAllowlists() == other.capsAllowlists();
    }

    public static Policy fromJson(@Nullable String stored) {
        return stored == null ? NONE : JsonMapper.shared().readValue(stored, Policy.class);
    }

    String toValidatedJson() {
        List<IgnoreRule> ignores = validatedRules("ignoreRules", ignoreRules, IgnoreRule::validated);
        List<SeverityRule> severities = validatedRules("severityRules", severityRules, SeverityRule::validated);
        if (allowlistMaxDays != null && (allowlistMaxDays < 1 || allowlistMaxDays > MAX_ALLOWLIST_DAYS)) {
            throw MerlonException.badValue(
                    "allowlistMaxDays", allowlistMaxDays.toString(), "must be from 1 to " + MAX_ALLOWLIST_DAYS);
        }
        Policy valid = new Policy(
                failOn,
                ignores,
                severities,
                allowlistByPullRequest,
                allowlistByModel,
                allowlistApprovalFrom,
                allowlistMaxDays,
                pullRequestChecks,
                licenses == null ? null : licenses.validated());
        return JsonMapper.shared().writeValueAsString(valid);
    }

    private static <T> @Nullable List<T> validatedRules(String name, @Nullable List<T> rules, UnaryOperator<T> check) {
        return rules == null
                ? null
                : Validate.list(name, rules, MAX_RULES).stream().map(check).toList();
    }

    private static void requireCondition(String name, RuleMatcher matcher) {
        if (matcher.kind() == null && matcher.rule() == null && matcher.path() == null) {
            throw MerlonException.badField(
                    name + ".rule", "must be given if no kind or path is; to match everything, give the path *");
        }
    }

    private static @Nullable String validatedPattern(String name, @Nullable String pattern) {
        return pattern == null ? null : Validate.name(name, pattern, MAX_TEXT_LENGTH);
    }
}
