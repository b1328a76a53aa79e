package dev.merlon.console.repositories;

import dev.merlon.catalog.LicensePolicy;
import dev.merlon.catalog.Policy;
import dev.merlon.console.Display;
import dev.merlon.console.Form;
import dev.merlon.console.Option;
import dev.merlon.domain.Kind;
import dev.merlon.domain.Severity;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The form of a repository's own policy. What it leaves empty comes from the default. Rules have one row each, and a blank one. */
public final class RepositoryPolicyForm {
    public static final List<Option> YES_OR_NO = List.of(new Option("true", "Yes"), new Option("false", "No"));

    private RepositoryPolicyForm() {}

    /** Returns the label of the choice that keeps the default, such as "Default: High". */
    public static String inherited(@Nullable Object value) {
        return "Default: "
                + (value instanceof Enum<?> constant
                        ? Display.label(constant)
                        : value instanceof Boolean isOn ? (isOn ? "Yes" : "No") : Objects.toString(value, "None"));
    }

    public static String lines(@Nullable List<String> entries) {
        return entries == null ? "" : String.join("\n", entries);
    }

    /** The stored policy says how many rows the form had. */
    static Policy read(Form form, Policy stored) {
        List<Policy.IgnoreRule> ignoreRules = filledRows(form, "ignore")
                .map(row -> new Policy.IgnoreRule(
                        form.choice(row + "kind", Kind.class),
                        form.optional(row + "rule"),
                        form.optional(row + "path"),
                        form.text(row + "reason")))
                .toList();
        List<Policy.SeverityRule> severityRules = filledRows(form, "severity")
                .map(row -> new Policy.SeverityRule(
                        form.choice(row + "kind", Kind.class),
                        form.optional(row + "rule"),
                        form.optional(row + "path"),
                        form.choice(row + "severity", Severity.class),
                        form.optional(row + "reason")))
                .toList();
        LicensePolicy licenses = new LicensePolicy(
                form.lines("allow"), form.lines("deny"), flag(form, "denyUnknown"), flag(form, "ignoreDevelopment"));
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
                flag(form, "allowlistByPullRequest"),
                flag(form, "allowlistByModel"),
                form.choice("allowlistApprovalFrom", Severity.class),
                form.number("allowlistMaxDays"),
                flag(form, "pullRequestChecks"),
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

    private static @Nullable Boolean flag(Form form, String name) {
        String text = form.optional(name);
        return text == null ? null : Validate.choice(name, text, List.of(true, false));
    }
}
