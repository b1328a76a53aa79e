package dev.merlon.findings.query;

import dev.merlon.catalog.owners.OwnerFilter;
import dev.merlon.domain.FindingDetails;
import dev.merlon.domain.Kind;
import dev.merlon.domain.Severity;
import dev.merlon.findings.AllowlistType;
import dev.merlon.findings.FindingStatus;
import dev.merlon.findings.PriorityLabel;
import dev.merlon.findings.followups.AutoFixState;
import java.time.Instant;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * Says which findings a list, search, export, metric or campaign is about. It is immutable, and a finding must pass
 * every filter that is set:
 *
 * <pre>{@code FindingQuery.ALL.with(SEVERITIES, List.of(CRITICAL, HIGH)).with(IS_RESOLVED, false)}</pre>
 *
 * <p>To add a filter, declare it here and give it a condition in {@link FindingFilterSql}.
 */
public final class FindingQuery {
    public static final FindingQuery ALL = new FindingQuery(Map.of());

    /** An empty set matches nothing. */
    public static final Filter<Set<Kind>> KINDS = new Filter<>();

    // Ids are text as the caller wrote it. Text that is not an id matches nothing.
    public static final AnyOf<String> FINDING_IDS = new AnyOf<>();
    public static final AnyOf<String> REPOSITORY_IDS = new AnyOf<>();
    /** An import, cloud scan or pentest. Matches the findings of its streams that were not fixed at that scan. */
    public static final Filter<String> SCAN_ID = new Filter<>();

    public static final Filter<String> CAMPAIGN_ID = new Filter<>();
    /** Matches the findings that the action with this {@code undoId} changed, until that is undone. */
    public static final Filter<UUID> UNDO_ID = new Filter<>();

    /** Each is {@code name} or {@code owner/name}. */
    public static final AnyOf<String> REPOSITORY_NAMES = new AnyOf<>();
    /** Each is a team's id or slug. */
    public static final AnyOf<String> TEAMS = new AnyOf<>();

    public static final AnyOf<String> FILE_OWNERS = new AnyOf<>();
    public static final Filter<OwnerFilter> TEAM_OR_FILE_OWNER = new Filter<>();

    // A finding has a state on each branch and pull request. These choose one; without them, the primary state is used.
    public static final AnyOf<String> BRANCHES = new AnyOf<>();
    public static final Filter<String> PULL_REQUEST = new Filter<>();
    public static final Filter<Workflow> WORKFLOW = new Filter<>();

    /** True keeps the findings of each repository's default branch, and those that have no repository. */
    public static final Filter<Boolean> IS_ON_DEFAULT_BRANCH = new Filter<>();

    public static final AnyOf<FindingStatus> STATUSES = new AnyOf<>();
    public static final Filter<Boolean> IS_RESOLVED = new Filter<>();
    public static final Filter<Boolean> IS_FIXED = new Filter<>();
    public static final Filter<Boolean> IS_FALSE_POSITIVE = new Filter<>();
    public static final Filter<Boolean> IS_ALLOWLISTED = new Filter<>();
    public static final Filter<Boolean> IS_ARCHIVED = new Filter<>();
    public static final Filter<Boolean> IS_LATEST = new Filter<>();
    public static final Filter<Boolean> IS_AI_GENERATED = new Filter<>();
    public static final Filter<Boolean> IS_SAMPLE = new Filter<>();

    public static final AnyOf<Severity> SEVERITIES = new AnyOf<>();
    public static final AnyOf<PriorityLabel> PRIORITY_LABELS = new AnyOf<>();
    public static final Filter<Double> MIN_PRIORITY_SCORE = new Filter<>();
    public static final Filter<Instant> FIRST_SEEN_FROM = new Filter<>();
    public static final Filter<Instant> FIRST_SEEN_BEFORE = new Filter<>();
    public static final Filter<Instant> FIXED_FROM = new Filter<>();
    public static final Filter<Instant> FIXED_BEFORE = new Filter<>();
    public static final Filter<Boolean> IS_FIXED_LATE = new Filter<>();
    public static final Filter<Instant> OPEN_JUST_BEFORE = new Filter<>();
    public static final Filter<Instant> DUE_BEFORE = new Filter<>();

    /** A finding is overdue if it is unresolved and its due date has passed. */
    public static final Filter<Boolean> IS_OVERDUE = new Filter<>();

    public static final AnyOf<AllowlistType> ALLOWLIST_TYPES = new AnyOf<>();
    public static final Filter<Instant> ALLOWLIST_EXPIRES_BEFORE = new Filter<>();

    /** Whether a later version of the package fixes one of the advisories that count. */
    public static final Filter<Boolean> HAS_FIX = new Filter<>();

    /** Whether one of the advisories that count is in the KEV catalog. */
    public static final Filter<Boolean> IS_EXPLOITED = new Filter<>();

    /** Matches a finding if any tool that reports it has one of these names, in any letter case. */
    public static final AnyOf<String> TOOLS = new AnyOf<>();

    public static final AnyOf<String> ASSIGNEES = new AnyOf<>();

    /** Each is a file pattern as in {@code .gitignore}. */
    public static final AnyOf<String> PATHS = new AnyOf<>();

    public static final Filter<Boolean> HAS_TICKET = new Filter<>();
    public static final Filter<Boolean> HAS_PULL_REQUEST = new Filter<>();
    public static final AnyOf<AutoFixState> AUTOFIX_STATES = new AnyOf<>();

    public static final AnyOf<String> RULE_IDS = new AnyOf<>();
    /** CVE ids, or other ids of advisories. An allowlisted advisory matches only if the finding has no other. */
    public static final AnyOf<String> CVES = new AnyOf<>();

    /** Like {@link #CVES}, but an allowlisted advisory always matches. */
    public static final AnyOf<String> ADVISORIES = new AnyOf<>();
    /** Each is written like {@code CWE-79}. */
    public static final AnyOf<String> CWES = new AnyOf<>();

    public static final AnyOf<String> LANGUAGES = new AnyOf<>();
    public static final AnyOf<String> PACKAGES = new AnyOf<>();
    public static final AnyOf<String> IMAGES = new AnyOf<>();
    public static final AnyOf<String> HOSTS = new AnyOf<>();
    /** The finding's {@link FindingDetails#searchTerms} must hold a term from each list that is not empty. */
    public static final Filter<List<List<String>>> SEARCH_TERMS = new Filter<>();
    /** Words that must all occur in the finding's text. */
    public static final Filter<String> TEXT = new Filter<>();

    /** A filter that takes one value. A null value is ignored. */
    public static class Filter<T> {
        private Filter() {}
    }

    /** A filter that takes a list of values, one of which must match. An empty list is ignored. */
    public static class AnyOf<T> {
        private AnyOf() {}
    }

    private final Map<Object, Object> valueByFilter;

    private FindingQuery(Map<Object, Object> valueByFilter) {
        this.valueByFilter = valueByFilter;
    }

    public <T> FindingQuery with(Filter<T> filter, @Nullable T value) {
        return value == null ? this : copyWith(filter, value);
    }

    public <T> FindingQuery with(AnyOf<T> filter, List<T> values) {
        return values.isEmpty()
                ? this
                : copyWith(filter, values.stream().distinct().toList());
    }

    public FindingQuery without(AnyOf<?> filter) {
        return copyWith(filter, List.of());
    }

    @SuppressWarnings("unchecked") // with() stores only a value of the filter's type.
    public <T> @Nullable T get(Filter<T> filter) {
        return (T) valueByFilter.get(filter);
    }

    @SuppressWarnings("unchecked")
    public <T> List<T> get(AnyOf<T> filter) {
        return (List<T>) valueByFilter.getOrDefault(filter, List.of());
    }

    FindingQuery without(Collection<Object> filters) {
        Map<Object, Object> copy = new HashMap<>(valueByFilter);
        copy.keySet().removeAll(filters);
        return new FindingQuery(copy);
    }

    private FindingQuery copyWith(Object filter, Object value) {
        Map<Object, Object> copy = new HashMap<>(valueByFilter);
        copy.put(filter, value);
        return new FindingQuery(copy);
    }
}
