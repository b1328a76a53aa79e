package dev.merlon.console.program;

import dev.merlon.console.Display;
import dev.merlon.console.Form;
import dev.merlon.domain.Kind;
import dev.merlon.domain.Severity;
import dev.merlon.findings.query.BranchScope;
import dev.merlon.findings.query.FindingType;
import dev.merlon.program.campaigns.CampaignRecord;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a campaign's form into the fields of {@link CampaignSettings}. */
final class CampaignForm {
    private CampaignForm() {}

    static Map<String, @Nullable Object> readWithCriteria(Form form) {
        Map<String, @Nullable Object> fields = readCommon(form);
        fields.put(
                "types",
                form.choices("types", Kind.class).stream().map(FindingType::of).toList());
        fields.put("severity", form.choices("severity", Severity.class));
        fields.put("teamIDs", form.values("teamIDs"));
        fields.put("repositoryNames", form.words("repositoryNames"));
        fields.put("vulnerabilityCVEIds", form.words("vulnerabilityCVEIds"));
        fields.put("vulnerabilityCWEIds", form.words("vulnerabilityCWEIds"));
        fields.put("package", form.words("package"));
        fields.put("ruleId", form.lines("ruleId"));
        fields.put("branchScope", form.isChecked("allBranches") ? null : BranchScope.DEFAULT);
        fields.values().removeIf(value -> value == null || List.of().equals(value));
        return fields;
    }

    static Map<String, @Nullable Object> readChange(Form form, CampaignRecord stored) {
        Map<String, @Nullable Object> fields = readCommon(form);
        fields.put("isActive", !form.isChecked("isPaused"));
        // The stored end may be at any time of that day.
        if (form.text("endDate").equals(Display.dateValue(stored.endDate()))) {
            fields.remove("endDate");
        }
        return fields;
    }

    private static Map<String, @Nullable Object> readCommon(Form form) {
        Instant lastDay = form.time("endDate");
        Map<String, @Nullable Object> fields = new HashMap<>();
        fields.put("title", form.text("title"));
        fields.put("description", form.optional("description"));
        fields.put("owner", form.optional("owner"));
        fields.put(
                "endDate",
                lastDay == null
                        ? null
                        : lastDay.truncatedTo(ChronoUnit.DAYS)
                                .plus(Duration.ofDays(1))
                                .minusSeconds(1)
                                .toString());
        return fields;
    }
}
