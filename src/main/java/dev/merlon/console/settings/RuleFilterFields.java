package dev.merlon.console.settings;

import dev.merlon.console.Form;
import dev.merlon.domain.Kind;
import dev.merlon.domain.Severity;
import dev.merlon.findings.PriorityLabel;
import dev.merlon.findings.query.BranchScope;
import dev.merlon.findings.query.FindingCriteria;
import dev.merlon.infra.StoredJson;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import dev.merlon.notices.RuleDefinition;
import dev.merlon.notices.RuleType;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.core.JacksonException;

/** The filter of a rule for notices, as the fields of its form. A stored filter that has no field here is kept. */
public final class RuleFilterFields {
    /** A filter whose values are typed, one on each line. */
    public record TextFilter(String name, String label) {}

    /** A filter that is true, false or not set. */
    public record FlagFilter(String name, String label) {}

    private static final List<TextFilter> TEXTS = List.of(
            new TextFilter("repository", "Repositories"),
            new TextFilter("tool", "Tools"),
            new TextFilter("branch", "Branches"),
            new TextFilter("path", "Paths"),
            new TextFilter("ruleId", "Rule ids"),
            new TextFilter("package", "Packages"),
            new TextFilter("cve", "Advisories"),
            new TextFilter("cwe", "CWEs"),
            new TextFilter("imageName", "Images"),
            new TextFilter("host", "Hosts"),
            new TextFilter("language", "Languages"),
            new TextFilter("fileOwnerName", "Code owners"),
            new TextFilter("assignee", "Assignees"));
    private static final List<FlagFilter> FLAGS = List.of(
            new FlagFilter("isExploited", "Known to be exploited"),
            new FlagFilter("hasFix", "Has a fixed version"),
            new FlagFilter("hasTicket", "Has a ticket"));
    private static final List<String> OTHERS =
            List.of("kind", "severity", "priorityLabel", "teamIds", "q", "branchScope");

    private final RuleType type;
    private final Map<String, Object> stored;

    public RuleFilterFields(RuleDefinition rule) {
        type = rule.type();
        stored = StoredJson.readMap(StoredJson.text(rule.filter()));
    }

    public List<TextFilter> texts() {
        return TEXTS.stream().filter(filter -> type.takesFilter(filter.name())).toList();
    }

    public List<FlagFilter> flags() {
        return FLAGS.stream().filter(filter -> type.takesFilter(filter.name())).toList();
    }

    /** Returns the filter's values, one on each line. */
    public String valueOf(String name) {
        Object value = stored.getOrDefault(name, "");
        return value instanceof List<?> values
                ? values.stream().map(Object::toString).collect(Collectors.joining("\n"))
                : value.toString();
    }

    public int count() {
        return stored.size();
    }

    /** Whether a filter is set that the form shows only on request. */
    public boolean hasRareFilters() {
        return !Set.of("kind", "severity", "priorityLabel", "teamIds").containsAll(stored.keySet());
    }

    /** Describes the stored filters that have no field. */
    public List<String> kept() {
        Set<String> shown = Stream.of(
                        OTHERS.stream(),
                        TEXTS.stream().map(TextFilter::name),
                        FLAGS.stream().map(FlagFilter::name))
                .flatMap(names -> names)
                .collect(Collectors.toSet());
        return stored.keySet().stream()
                .filter(name -> !shown.contains(name))
                .map(name -> SettingsText.words(name) + ": " + valueOf(name).replace("\n", ", "))
                .toList();
    }

    FindingCriteria changedBy(Form form) {
        Map<String, @Nullable Object> filter = new HashMap<>(stored);
        filter.put("kind", form.choices("kind", Kind.class));
        filter.put("severity", form.choices("severity", Severity.class));
        filter.put("priorityLabel", form.choices("priorityLabel", PriorityLabel.class));
        filter.put("teamIds", form.values("teamIds"));
        filter.put("q", form.optional("q"));
        filter.put("branchScope", form.choice("branchScope", BranchScope.class));
        TEXTS.forEach(text -> filter.put(text.name(), form.lines(text.name())));
        for (FlagFilter flag : FLAGS) {
            String chosen = form.optional(flag.name());
            filter.put(flag.name(), chosen == null ? null : Validate.choice(flag.name(), chosen, List.of(true, false)));
        }
        try {
            return StoredJson.convert(filter, FindingCriteria.class);
        } catch (JacksonException failure) {
            throw failure.getCause() instanceof MerlonException invalid ? invalid : failure;
        }
    }
}
