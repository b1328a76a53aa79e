package dev.merlon.console.settings;

import dev.merlon.audit.AuditEntry;
import dev.merlon.infra.StoredJson;
import dev.merlon.signin.OidcSettings;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;

/** Puts names in place of the ids in audit entries, where what they stand for still exists. */
public record AuditNames(Map<String, String> namesById) {
    private static final Pattern ID = Pattern.compile("\\p{XDigit}{8}(-\\p{XDigit}{4}){3}-\\p{XDigit}{12}");

    private static final Map<String, String> LABELS = Map.of(
            "teamIds",
            "teams",
            "repositoryIds",
            "repositories",
            "channelIds",
            "channels",
            "userId",
            "user",
            "serviceAccountId",
            "token");

    public static String actionLabel(String action) {
        return SettingsText.words(action.replaceFirst("^put-", "save-"));
    }

    /** An id without a name is cut to its end, since ids that were made at about the same time start alike. */
    public String readable(String text) {
        return ID.matcher(text)
                .replaceAll(id -> Matcher.quoteReplacement(
                        namesById.getOrDefault(id.group(), "…" + StringUtils.right(id.group(), 8))));
    }

    /** For example, "Role: admin" and "Teams: Payments". */
    public List<String> detailsOf(AuditEntry entry) {
        return entry.details().entrySet().stream()
                .filter(detail -> !Set.of("", "[]").contains(detail.getValue()))
                .map(detail -> SettingsText.words(LABELS.getOrDefault(detail.getKey(), detail.getKey())) + ": "
                        + valueOf(detail.getKey(), detail.getValue()))
                .toList();
    }

    private String valueOf(String name, String value) {
        if (name.equals("groups")) {
            return Stream.of(StoredJson.read(value, OidcSettings.GroupMapping[].class))
                    .map(this::describe)
                    .collect(Collectors.joining("; "));
        }
        return switch (value) {
            case "true" -> "yes";
            case "false" -> "no";
            default -> readable(value.replaceAll(",(?! )", ", "));
        };
    }

    private String describe(OidcSettings.GroupMapping group) {
        return Stream.concat(Stream.ofNullable(group.role()), group.teamIds().stream())
                .map(given -> readable(given.toString()))
                .collect(Collectors.joining(", ", group.group() + " gets ", ""));
    }
}
