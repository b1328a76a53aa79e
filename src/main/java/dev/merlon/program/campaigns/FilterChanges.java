package dev.merlon.program.campaigns;

import com.fasterxml.jackson.annotation.JsonAnySetter;
import dev.merlon.findings.query.FindingCriteria;
import dev.merlon.infra.StoredJson;
import dev.merlon.infra.errors.MerlonException;
import java.time.Instant;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DatabindException;

/**
 * Changes the {@link FindingCriteria} of a campaign. It notes which fields a request has, because in the criteria
 * themselves an empty filter looks like an absent one.
 */
final class FilterChanges {
    /** Members stay when they are resolved, and only open findings join, so these could select nothing. */
    private static final List<String> STATE_FILTERS = List.of(
            "isResolved",
            "isFixed",
            "isFalsePositive",
            "isAllowlisted",
            "isArchived",
            "allowlistType",
            "expiresBefore",
            "fixedFrom",
            "fixedTo",
            "isFixedLate");

    private final Set<String> sentNames = new HashSet<>();

    @JsonAnySetter
    void noteSent(String name, @Nullable Object unusedValue) {
        sentNames.add(name);
    }

    /** Returns the filters after the change. One that the request leaves out is kept, and an empty one is removed. */
    FindingCriteria apply(FindingCriteria before, FindingCriteria given, Instant now) {
        Map<String, Object> merged = toMap(before);
        merged.keySet().removeIf(name -> FindingCriteria.namesOf(name).anyMatch(sentNames::contains));
        merged.putAll(toMap(given));
        STATE_FILTERS.stream().filter(merged::containsKey).findFirst().ifPresent(name -> {
            throw notAboutState(name);
        });

        // No event tells that a finding has become overdue, so the campaign is about those that are overdue now.
        if (merged.remove("isOverdue", true)) {
            merged.merge(
                    "dueBefore",
                    now.toString(),
                    (due, time) -> Instant.parse(due.toString()).isBefore(now) ? due : time);
        }
        try {
            return StoredJson.convert(merged, FindingCriteria.class);
        } catch (DatabindException failure) {
            throw failure.getCause() instanceof MerlonException invalid ? invalid : failure;
        }
    }

    static MerlonException notAboutState(String filter) {
        return MerlonException.badField(
                filter, "cannot be applied: the findings that join a campaign are the open ones");
    }

    private static Map<String, Object> toMap(FindingCriteria criteria) {
        return new LinkedHashMap<>(StoredJson.readMap(StoredJson.text(criteria)));
    }
}
