package dev.merlon.console.settings;

import dev.merlon.console.Display;
import dev.merlon.console.Option;
import dev.merlon.findings.PriorityLabel;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Role;
import dev.merlon.integrations.Provider;
import dev.merlon.mail.MailSecurity;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/** The words in which the settings' pages show constants and lists. */
public final class SettingsText {
    private SettingsText() {}

    /** The value of a text area that has one entry on each line. */
    public static String lines(@Nullable Collection<String> entries) {
        return entries == null ? "" : String.join("\n", entries);
    }

    /** Turns a name such as {@code create-team} into "Create team". */
    public static String words(String name) {
        return StringUtils.capitalize(name.replaceAll("(?<=[a-z])(?=[A-Z])|[-_]", " ")
                .toLowerCase(Locale.ROOT)
                .replaceAll("\\bsla\\b", "SLA")
                .replaceAll("\\boidc\\b", "OIDC")
                .replaceAll("\\burl\\b", "URL")
                .replaceAll("\\bvex\\b", "VEX")
                .replaceAll("\\bepss\\b", "EPSS")
                .replaceAll("\\bkev\\b", "KEV"));
    }

    public static List<Option> roles() {
        return Stream.of(Role.DEVELOPER, Role.SECURITY, Role.AUDITOR, Role.ADMIN)
                .map(role -> new Option(
                        role.toString(),
                        Display.label(role) + ": "
                                + switch (role) {
                                    case DEVELOPER -> "reads and triages what their teams own";
                                    case SECURITY -> "triages everything, approves exceptions";
                                    case AUDITOR -> "reads everything, changes nothing";
                                    case ADMIN -> "can do everything";
                                }))
                .toList();
    }

    public static List<Option> permissions() {
        return Stream.of(Permission.values())
                .map(permission -> new Option(permission.toString(), label(permission)))
                .toList();
    }

    public static String permissions(Collection<Permission> held) {
        return held.stream().map(SettingsText::label).collect(Collectors.joining(", "));
    }

    /** The priorities that findings can have, and any other that is stored. */
    public static List<Option> priorities(Collection<PriorityLabel> stored) {
        return Option.of(Stream.of(PriorityLabel.values())
                .filter(label -> label.compareTo(PriorityLabel.INFORMATIONAL) <= 0 || stored.contains(label))
                .toArray(PriorityLabel[]::new));
    }

    public static String label(Provider provider) {
        return provider == Provider.MODEL ? "Language model" : provider.label();
    }

    public static String label(MailSecurity security) {
        return switch (security) {
            case STARTTLS -> "STARTTLS";
            case TLS -> "TLS from the start";
            case NONE -> "None";
        };
    }

    private static String label(Permission permission) {
        return switch (permission) {
            case READ -> "Read findings";
            case IMPORT -> "Import reports";
            case IMPORT_PULL_REQUEST -> "Import for pull requests only";
            case TRIAGE -> "Triage findings";
            case PENTEST -> "Run pentests";
            case SECRETS -> "Reveal leaked secrets";
            case APPROVE -> "Approve exceptions";
            case AUDIT -> "Read settings and the audit log";
            case ADMIN -> "Do everything";
        };
    }
}
