package dev.merlon.notices;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.findings.query.FindingCriteria;
import dev.merlon.infra.StoredJson;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import io.swagger.v3.oas.annotations.media.Schema;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** The body that creates or replaces a rule. */
public record RuleSettings(
        @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable
        String name,

        @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable
        RuleType type,

        @Nullable FindingCriteria filter,
        @Nullable List<UUID> channelIds,

        @Schema(description = "Who is told, besides the channels") @Nullable
        List<Recipient> to,

        @Schema(description = "How long before a due date or an expiry, or how long after the last scan") @Nullable
        Long days,

        DigestSchedule.@Nullable Given schedule) {

    private static final int MAX_NAME_LENGTH = 100;
    private static final int MAX_VALUES = 200;
    private static final int MAX_DAYS = 365;

    /** Validates the settings, and fills in the defaults. */
    RuleDefinition toDefinition() {
        RuleType ruleType = Validate.required("type", type);
        if (schedule != null && ruleType != RuleType.WEEKLY_DIGEST) {
            throw notFor("schedule", ruleType);
        }
        RuleDefinition definition = new RuleDefinition(
                Validate.name("name", name, MAX_NAME_LENGTH),
                ruleType,
                validatedFilter(ruleType),
                Validate.list("channelIds", channelIds, MAX_VALUES).stream()
                        .distinct()
                        .toList(),
                Validate.list("to", to, MAX_VALUES).stream().distinct().toList(),
                validatedDays(ruleType),
                ruleType == RuleType.WEEKLY_DIGEST ? DigestSchedule.of(schedule) : null);
        if (definition.channelIds().isEmpty() && definition.to().isEmpty()) {
            throw MerlonException.badField("to", "must not be empty if the rule has no channel");
        }
        for (Recipient recipient : definition.to()) {
            if (!ruleType.allows(recipient)) {
                throw MerlonException.badValue("to", recipient.toString(), "does not apply to the type " + ruleType);
            }
        }
        return definition;
    }

    private FindingCriteria validatedFilter(RuleType ruleType) {
        FindingCriteria criteria = requireNonNullElse(filter, FindingCriteria.NONE);
        for (String given : StoredJson.readMap(StoredJson.text(criteria)).keySet()) {
            if (!ruleType.takesFilter(given)) {
                throw notFor("filter." + given, ruleType);
            }
        }
        return criteria;
    }

    private @Nullable Long validatedDays(RuleType ruleType) {
        if (days == null) {
            return ruleType.defaultDays();
        }
        if (ruleType.defaultDays() == null) {
            throw notFor("days", ruleType);
        }
        if (days < 1 || days > MAX_DAYS) {
            throw MerlonException.badValue("days", days.toString(), "must be from 1 to " + MAX_DAYS);
        }
        return days;
    }

    private static MerlonException notFor(String field, RuleType ruleType) {
        return MerlonException.badField(field, "does not apply to the type " + ruleType + "; leave it out");
    }
}
