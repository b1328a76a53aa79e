package dev.merlon.console;

import dev.merlon.catalog.LicensePolicy;
import dev.merlon.catalog.Policy;
import dev.merlon.domain.Kind;
import dev.merlon.domain.Severity;
import dev.merlon.infra.errors.Validate;
import java.util.List;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The fields that the default policy's forms and a repository's have in common. A prefix names one of several rules in a form. */
public final class PolicyFields {
    private PolicyFields() {}

    /** The choices of a severity from which something applies. Unknown is offered only if it is stored. */
    public static List<Option> thresholds(@Nullable Severity stored) {
        return Stream.of(Severity.values())
                .filter(severity -> severity != Severity.UNKNOWN || severity == stored)
                .map(severity -> new Option(severity.toString(), thresholdLabel(severity)))
                .toList();
    }

    public static String thresholdLabel(Severity severity) {
        return Display.label(severity) + (severity == Severity.CRITICAL ? "" : " or worse");
    }

    public static Policy.IgnoreRule readIgnoreRule(Form form, String prefix) {
        return new Policy.IgnoreRule(
                form.choice(prefix + "kind", Kind.class),
                form.optional(prefix + "rule"),
                form.optional(prefix + "path"),
                form.text(prefix + "reason"));
    }

    public static Policy.SeverityRule readSeverityRule(Form form, String prefix) {
        return new Policy.SeverityRule(
                form.choice(prefix + "kind", Kind.class),
                form.optional(prefix + "rule"),
                form.optional(prefix + "path"),
                form.choice(prefix + "severity", Severity.class),
                form.optional(prefix + "reason"));
    }

    public static LicensePolicy readLicenses(Form form, LicensePolicy stored) {
        return new LicensePolicy(
                linesOrNull(form, "allow"),
                linesOrNull(form, "deny"),
                readYesOrNo(form, "denyUnknown"),
                readBox(form, "ignoreDevelopment", stored.ignoreDevelopment(), false));
    }

    /** Reads a select whose first choice leaves the flag unset. */
    public static @Nullable Boolean readYesOrNo(Form form, String name) {
        String text = form.optional(name);
        return text == null ? null : Validate.choice(name, text, List.of(true, false));
    }

    /** A flag that was never set stays so while its box shows the default. */
    public static @Nullable Boolean readBox(Form form, String name, @Nullable Boolean stored, boolean byDefault) {
        boolean isChecked = form.isChecked(name);
        return (stored == null && isChecked == byDefault) ? null : isChecked;
    }

    private static @Nullable List<String> linesOrNull(Form form, String name) {
        return form.lines(name).isEmpty() ? null : form.lines(name);
    }
}
