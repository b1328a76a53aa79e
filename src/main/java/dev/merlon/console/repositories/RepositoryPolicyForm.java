package dev.merlon.console.repositories;

import dev.merlon.catalog.LicensePolicy;
import dev.merlon.catalog.Policy;
import dev.merlon.console.Form;
import dev.merlon.console.Option;
import dev.merlon.console.PolicyFields;
import dev.merlon.domain.Severity;
import dev.merlon.infra.errors.MerlonException;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The form of a repository's own policy. What it leaves empty comes from the default. Rules have one row each, and a blank one. */
public final class RepositoryPolicyForm {
    public static final List<Option> YES_OR_NO = List.of(new Option("true", "Yes"), new Option("false", "No"));

    private RepositoryPolicyForm() {}

    /** Returns the label of the choice that keeps the default, such as "Default: High or worse". */
    public static String inherited(@Nullable Severity threshold) {
        return "Default: " + (threshold == null ? "Nothing" : PolicyFields.thresholdLabel(threshold));
    }

    public static String inherited(@Nullable Integer limit) {
        return "Default: " + Objects.toString(limit, "No limit");
    }

    public static String inherited(boolean isOn) {
        return "Default: " + (isOn ? "Yes" : "No");
    }

    /** The stored policy says how many rows the form had. */
    static Policy read(Form form, Policy stored) {
        List<Policy.IgnoreRule> ignoreRules = filledRows(form, "ignore")
                .map(row -> PolicyFields.readIgnoreRule(form, row))
                .toList();
        List<Policy.SeverityRule> severityRules = filledRows(form, "severity")
                .map(row -> PolicyFields.readSeverityRule(form, row))
                .toList();
        LicensePolicy licenses = PolicyFields.readLicenses(form, stored.licensePolicy());
        return new Policy(
                form.choice("failOn", Severity.class),
                isOwn(form, "hasIgnoreRules", "ignore rules", stored.ignoreRules() == null && !ignoreRules.isEmpty())
                        ? ignoreRules
                        : null,
                isOwn(
                                form,
                                "hasSeverityRules",
                                "severity rules",
                                stored.severityRules() == null && !severityRules.isEmpty())
                        ? severityRules
                        : null,
                PolicyFields.readYesOrNo(form, "allowlistByPullRequest"),
                PolicyFields.readYesOrNo(form, "allowlistByModel"),
                form.choice("allowlistApprovalFrom", Severity.class),
                form.number("allowlistMaxDays"),
                PolicyFields.readYesOrNo(form, "pullRequestChecks"),
                isOwn(form, "hasLicenses", "licence rules", stored.licenses() == null && licenses.hasRules())
                        ? licenses
                        : null);
    }

    /** Rules that were typed without ticking their box would otherwise be lost. */
    private static boolean isOwn(Form form, String box, String what, boolean hasNewRules) {
        if (hasNewRules && !form.isChecked(box)) {
            throw MerlonException.invalid(
                            "tick this box to give the repository its own " + what + ", or clear what you typed")
                    .with("name", box);
        }
        return form.isChecked(box);
    }

    /** Returns the prefix of the fields of each row that has a value. */
    private static Stream<String> filledRows(Form form, String list) {
        return IntStream.iterate(0, index -> form.has(list + index + ".rule"), index -> index + 1)
                .mapToObj(index -> list + index + ".")
                .filter(row -> Stream.of("kind", "rule", "path", "severity", "reason")
                        .anyMatch(field -> form.optional(row + field) != null));
    }
}
