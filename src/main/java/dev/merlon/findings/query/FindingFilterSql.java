package dev.merlon.findings.query;

import dev.merlon.catalog.AccessScopeSql;
import dev.merlon.catalog.PathPattern;
import dev.merlon.catalog.owners.OwnerFilter;
import dev.merlon.domain.FindingDetails;
import dev.merlon.domain.Ids;
import dev.merlon.domain.Kind;
import dev.merlon.domain.Severity;
import dev.merlon.findings.FindingStatus;
import dev.merlon.findings.SearchTerms;
import dev.merlon.findings.followups.AutoFixState;
import dev.merlon.findings.query.FindingQuery.AnyOf;
import dev.merlon.identity.AccessScope;
import dev.merlon.infra.sql.Columns;
import dev.merlon.infra.sql.Conditions;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.EnumSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Translates the filters of a {@link FindingQuery} into SQL conditions, which together select at most one
 * {@code finding_state} row for each finding. They are kept apart by the coarsest {@link GroupLevel} that can answer
 * them, because that decides how fast a query is.
 */
final class FindingFilterSql {
    /**
     * One of the scan's streams had reported the finding by then, and the finding's last opening or fix event up to
     * that scan is not a fix. An import's id is also the id of its batch of events, and these ids sort by time.
     */
    private static final String OPEN_AT_SCAN = """
            exists (
                select from (select stream_id, first_import from finding_report
                             where finding_id = finding_state.finding_id offset 0) report
                join scan_stream on scan_stream.id = report.stream_id
                where scan_stream.id = any(array(
                        select unnest(stream_ids) from import_view
                        where id = (select coalesce((select import_id from pentest_scan_view where id = ?), ?))
                        union all select stream_id from cloud_scan_view where id = ?))
                  and first_import <= IMPORT_ID
                  and (select type like '%fix'
                       from (select * from event_view where finding_id = finding_state.finding_id offset 0) event
                       where batch_id <= IMPORT_ID
                         and event.pull_request = scan_stream.pull_request
                         and (event.branch = scan_stream.branch or event.pull_request <> '')
                         and type in ('new-finding', 'new-fix', 'new-pull-request-finding', 'new-pull-request-fix')
                       order by batch_id desc limit 1) is not true
                offset 0)""".replace("IMPORT_ID", """
            coalesce((select import_id from cloud_scan_view where id = ?),
                     (select import_id from pentest_scan_view where id = ?), ?)""");

    /** The terms of a web finding's or a package's own filters have no prefix, so other kinds could match by accident. */
    private static final Map<AnyOf<String>, Set<Kind>> KINDS_BY_FILTER = Map.of(
            FindingQuery.PACKAGES, Set.of(Kind.DEPENDENCY, Kind.CONTAINER),
            FindingQuery.IMAGES, Set.of(Kind.CONTAINER),
            FindingQuery.HOSTS, Set.of(Kind.PENTEST, Kind.BUG_HUNT));

    private static final String STATES_WHERE = "select finding_id as candidate_id from finding_state where ";

    /** {@code path_key} holds 200 characters of the path. The last code point sorts after anything that follows a prefix. */
    private static final String PATH_STARTS_WITH =
            "path_key >= left(%1$s, 199) and path_key < left(%1$s, 199) || chr(1114111)";

    /** Conditions on the columns that all groups have. */
    final Conditions onStateGroup = new Conditions();

    /** Conditions on the repository, owners, branch and pull request. */
    final Conditions onStreamGroup = onStateGroup.sibling();

    /** Each is an SQL array of term keys, one of which the state must have. The most selective come first. */
    final List<String> termKeys = new ArrayList<>();

    /** Conditions on the id and the due date, which every group's index has. */
    final Conditions onIndex = onStateGroup.sibling();

    /** Conditions that need the state's row, or other tables. */
    final Conditions onRow = onStateGroup.sibling();

    /** Conditions on paths and other text. Whole groups may fail them, and only reading a group shows that. */
    final Conditions onText = onStateGroup.sibling();

    /** Queries whose column {@code candidate_id} includes every match. An index answers each, and it may be short. */
    final List<String> candidateQueries = new ArrayList<>();

    /** An SQL time that every match is due by, or null. */
    @Nullable
    String latestDueDate;

    /** Whether {@link #onStreamGroup} has a condition on the owners and no other. */
    final boolean picksStreamsByOwnerAlone;

    private final FindingQuery query;

    /**
     * {@link FindingRepository#toSql} has already narrowed the scope to the repositories and teams of the query.
     *
     * @param ownerSets finds the ids of the owner sets that match all of some filters
     */
    FindingFilterSql(
            FindingQuery query, AccessScope scope, Function<List<OwnerFilter>, List<UUID>> ownerSets, Instant now) {
        this.query = query;
        addIds();
        addStateConditions();
        AccessScopeSql.restrict(onStreamGroup, scope.withoutTeams(), "repository_id");
        Optional.ofNullable(query.get(FindingQuery.IS_SAMPLE))
                .ifPresent(expected -> onStreamGroup.and(AccessScopeSql.isSample("repository_id", expected)));
        addRefConditions();
        List<OwnerFilter> owners = ownerFilters(scope);
        picksStreamsByOwnerAlone = !owners.isEmpty() && onStreamGroup.isEmpty();
        if (!owners.isEmpty()) {
            onStreamGroup.and("owner_set_id = any(?)", ownerSets.apply(owners).toArray(UUID[]::new));
        }
        addTerms();
        addDateConditions(now);
        addHistoryConditions();
        addFollowUpConditions();
        addPathsAndText();
    }

    String bind(Object value) {
        return onStateGroup.bind(value);
    }

    private void addIds() {
        if (has(FindingQuery.FINDING_IDS)) {
            String ids = bind(query.get(FindingQuery.FINDING_IDS).stream()
                    .flatMap(id -> Ids.parse(id).stream())
                    .distinct()
                    .toArray(UUID[]::new));
            onRow.and("finding_id = any(" + ids + ")");
            candidateQueries.add("select unnest(" + ids + ") as candidate_id");
        }
        UUID undoId = query.get(FindingQuery.UNDO_ID);
        if (undoId != null) {
            String changed = "select finding_id as candidate_id from decision_undo where undo_id = " + bind(undoId);
            onRow.and("exists (" + changed + " and finding_id = finding_state.finding_id offset 0)");
            candidateQueries.add(changed);
        }
        String scanId = query.get(FindingQuery.SCAN_ID);
        if (scanId != null) {
            Ids.parse(scanId).ifPresentOrElse(id -> onRow.and(OPEN_AT_SCAN, id), () -> onStateGroup.and("false"));
        }
        String campaignId = query.get(FindingQuery.CAMPAIGN_ID);
        if (campaignId != null) {
            Ids.parse(campaignId).ifPresentOrElse(this::addCampaign, () -> onStateGroup.and("false"));
        }
    }

    private void addCampaign(UUID id) {
        String members = "select finding_id as candidate_id from campaign_member_view where campaign_id = " + bind(id);
        onRow.and("exists (" + members + " and finding_id = finding_state.finding_id offset 0)");
        candidateQueries.add(members);
    }

    private void addStateConditions() {
        Set<Kind> kinds = EnumSet.allOf(Kind.class);
        Optional.ofNullable(query.get(FindingQuery.KINDS)).ifPresent(kinds::retainAll);
        KINDS_BY_FILTER.forEach((filter, possible) -> kinds.removeIf(kind -> has(filter) && !possible.contains(kind)));
        onStateGroup
                .and("kind = any(?)", kinds.stream().map(Kind::toString).toArray(String[]::new))
                .and(anyOf(FindingQuery.STATUSES, StateFlag::has))
                .and(StateFlag.RESOLVED.is(query.get(FindingQuery.IS_RESOLVED)))
                .and(StateFlag.FIXED.is(query.get(FindingQuery.IS_FIXED)))
                .and(StateFlag.FALSE_POSITIVE.is(query.get(FindingQuery.IS_FALSE_POSITIVE)))
                .and(StateFlag.ALLOWLISTED.is(query.get(FindingQuery.IS_ALLOWLISTED)))
                .and(StateFlag.ARCHIVED.is(query.get(FindingQuery.IS_ARCHIVED)))
                .and(StateFlag.LATEST.is(query.get(FindingQuery.IS_LATEST)))
                .and(StateFlag.AI_GENERATED.is(query.get(FindingQuery.IS_AI_GENERATED)))
                .and(StateFlag.ON_DEFAULT_BRANCH.is(query.get(FindingQuery.IS_ON_DEFAULT_BRANCH)))
                .and(StateFlag.HAS_FIX.is(query.get(FindingQuery.HAS_FIX)))
                .and(StateFlag.EXPLOITED.is(query.get(FindingQuery.IS_EXPLOITED)))
                .in(
                        "severity",
                        query.get(FindingQuery.SEVERITIES).stream()
                                .map(Severity::rank)
                                .toList())
                .in("priority_label", names(FindingQuery.PRIORITY_LABELS))
                .and("priority_score >= ?", query.get(FindingQuery.MIN_PRIORITY_SCORE))
                .in("allowlist_type", names(FindingQuery.ALLOWLIST_TYPES))
                .and(anyOf(
                        FindingQuery.TOOLS,
                        tool -> "strpos(lower(tools), lower(" + bind(SearchTerms.encode(Stream.of(tool))) + ")) > 0"));
    }

    private List<OwnerFilter> ownerFilters(AccessScope scope) {
        List<OwnerFilter> owners = new ArrayList<>(AccessScopeSql.teamFilters(scope));
        owners.addAll(OwnerFilter.ofFileOwners(query.get(FindingQuery.FILE_OWNERS)));
        Optional.ofNullable(query.get(FindingQuery.TEAM_OR_FILE_OWNER)).ifPresent(owners::add);
        return owners;
    }

    private void addRefConditions() {
        List<String> branches = query.get(FindingQuery.BRANCHES);
        String pullRequest = query.get(FindingQuery.PULL_REQUEST);
        Workflow workflow = query.get(FindingQuery.WORKFLOW);
        onStreamGroup.in("branch", branches).and("pull_request = ?", pullRequest);
        if (workflow != null) {
            onStreamGroup.and(workflow == Workflow.PULL_REQUEST ? "pull_request <> ''" : "pull_request = ''");
        }
        // A finding has only one state on a pull request, and only one on a branch.
        if (pullRequest != null || (branches.size() == 1 && workflow == Workflow.PUSH)) {
            return;
        }
        if (branches.isEmpty() && workflow != Workflow.PULL_REQUEST) {
            onStateGroup.and(StateFlag.PRIMARY.is(true));
            return;
        }
        // Several states of a finding may qualify. Prefer a branch to a pull request, and then an unresolved state.
        Conditions isPreferred = onRow.sibling()
                .in("other.branch", branches)
                .and(workflow == Workflow.PULL_REQUEST ? "other.pull_request <> ''" : "true")
                .and("(other.pull_request <> '', other.is_resolved, other.ref)"
                        + " < (finding_state.pull_request <> '', finding_state.is_resolved, finding_state.ref)");
        onRow.and((branches.size() > 1 ? "" : "pull_request = '' or ") + """
                not exists (select from finding_state other
                            where other.finding_id = finding_state.finding_id and (%s) is true offset 0)""".formatted(isPreferred));
    }

    private void addTerms() {
        addTerms(query.get(FindingQuery.CVES), SearchTerms.CVE, SearchTerms.ALIAS);
        addTerms(query.get(FindingQuery.ADVISORIES), SearchTerms.CVE, SearchTerms.ALIAS, SearchTerms.DECIDED);
        addTerms(query.get(FindingQuery.IMAGES), FindingDetails.IMAGE);
        addTerms(query.get(FindingQuery.PACKAGES), "", SearchTerms.PACKAGE);
        addTerms(query.get(FindingQuery.RULE_IDS), SearchTerms.RULE);
        addTerms(query.get(FindingQuery.ASSIGNEES), SearchTerms.ASSIGNEE);
        addTerms(query.get(FindingQuery.HOSTS), "");
        addTerms(query.get(FindingQuery.CWES), FindingDetails.CWE);
        Optional.ofNullable(query.get(FindingQuery.SEARCH_TERMS))
                .ifPresent(lists -> lists.forEach(terms -> addTerms(terms, "")));
        addTerms(query.get(FindingQuery.LANGUAGES), FindingDetails.LANGUAGE);
    }

    /** Reports' terms were put in lower case by Java, which knows more letters than a database's locale may. */
    private void addTerms(List<String> values, String... prefixes) {
        if (!values.isEmpty()) {
            String[] terms = values.stream()
                    .map(value -> value.replace('\n', ' '))
                    .flatMap(value -> Stream.of(value, value.toLowerCase(Locale.ROOT)))
                    .flatMap(value -> Stream.of(prefixes).map(prefix -> prefix + value))
                    .toArray(String[]::new);
            termKeys.add("array(select distinct term_key(term) from unnest(cast(" + bind(terms) + " as text[])) term)");
        }
    }

    private void addDateConditions(Instant now) {
        // Finding ids sort by the time of first detection, so a range of dates is a range of ids.
        onIndex.and("finding_id >= first_id_at(?)", timestamp(FindingQuery.FIRST_SEEN_FROM))
                .and("finding_id < first_id_at(?)", timestamp(FindingQuery.FIRST_SEEN_BEFORE));

        OffsetDateTime dueBefore = timestamp(FindingQuery.DUE_BEFORE);
        if (dueBefore != null) {
            addDueBefore(dueBefore);
        }
        Boolean isOverdue = query.get(FindingQuery.IS_OVERDUE);
        if (Boolean.TRUE.equals(isOverdue)) {
            onStateGroup.and(StateFlag.RESOLVED.is(false));
            addDueBefore(Columns.timestamp(now));
        } else if (isOverdue != null && query.get(FindingQuery.STATUSES).equals(List.of(FindingStatus.OPEN))) {
            onIndex.and("due_at >= ?", Columns.timestamp(now));
        } else if (isOverdue != null) {
            onRow.and("is_resolved or due_at >= ?", Columns.timestamp(now));
        }

        OffsetDateTime expiresBefore = timestamp(FindingQuery.ALLOWLIST_EXPIRES_BEFORE);
        if (expiresBefore != null) {
            onStateGroup.and("allowlist_type is not null");
            String expiresInTime = "allowlist_expires_at < " + bind(expiresBefore);
            onRow.and(expiresInTime);
            candidateQueries.add(STATES_WHERE + expiresInTime);
        }
    }

    /** These select what the table {@code overview_count} counts. */
    private void addHistoryConditions() {
        OffsetDateTime fixedFrom = timestamp(FindingQuery.FIXED_FROM);
        OffsetDateTime fixedBefore = timestamp(FindingQuery.FIXED_BEFORE);
        Boolean isFixedLate = query.get(FindingQuery.IS_FIXED_LATE);
        if (fixedFrom != null || fixedBefore != null || Boolean.TRUE.equals(isFixedLate)) {
            onStateGroup.and(StateFlag.FIXED.is(true));
        }
        onRow.and("fixed_at(is_fixed, fix_reopen_times) >= ?", fixedFrom)
                .and("fixed_at(is_fixed, fix_reopen_times) < ?", fixedBefore)
                .and("(is_fixed_late(is_fixed, fix_reopen_times, fix_due_dates) is true) = ?", isFixedLate);
        // A state leaves the backlog and returns to it in turns, so it was open after an even number of those times.
        OffsetDateTime openJustBefore = timestamp(FindingQuery.OPEN_JUST_BEFORE);
        onIndex.and("finding_id < first_id_at(?)", openJustBefore);
        onRow.and("""
                found_at(finding_id, arrived_at) < ? and (
                    resolution_times is null
                    or (select count(*) from unnest(resolution_times) changed_at where changed_at < ?) % 2 = 0)""", openJustBefore);
    }

    private void addDueBefore(OffsetDateTime time) {
        latestDueDate = bind(time);
        onStateGroup.and(StateFlag.HAS_DUE_DATE.is(true));
        onIndex.and("due_at < " + latestDueDate);
    }

    private void addFollowUpConditions() {
        addFollowUp("has_ticket", query.get(FindingQuery.HAS_TICKET));
        addFollowUp("has_pull_request", query.get(FindingQuery.HAS_PULL_REQUEST));
        if (has(FindingQuery.AUTOFIX_STATES)) {
            String isListed = "auto_fix_state in (" + bind(names(FindingQuery.AUTOFIX_STATES)) + ")";
            if (query.get(FindingQuery.AUTOFIX_STATES).contains(AutoFixState.NONE)) {
                addFollowUp("auto_fix_state <> 'NONE' and not " + isListed, false);
            } else {
                addFollowUp(isListed, true);
            }
        }
    }

    private void addFollowUp(String condition, @Nullable Boolean expected) {
        if (expected == null) {
            return;
        }
        String followedUp = "select id as candidate_id from finding where follow_up is not null and " + condition;
        onRow.and((expected ? "" : "not ") + "exists (" + followedUp + " and id = finding_state.finding_id offset 0)");
        if (expected) {
            candidateQueries.add(followedUp);
        }
    }

    private void addPathsAndText() {
        List<PathPattern> patterns =
                query.get(FindingQuery.PATHS).stream().map(PathPattern::of).toList();
        onText.and(anyOf(patterns, pattern -> "file_path ~ " + bind(pattern.toRegex())));
        if (!patterns.isEmpty()
                && patterns.stream().noneMatch(pattern -> pattern.prefix().isEmpty())) {
            candidateQueries.add(
                    STATES_WHERE + anyOf(patterns, pattern -> PATH_STARTS_WITH.formatted(bind(pattern.prefix()))));
        }
        String text = query.get(FindingQuery.TEXT);
        if (text != null) {
            TextSearchSql.addWords(onText, text);
        }
    }

    private boolean has(AnyOf<?> filter) {
        return !query.get(filter).isEmpty();
    }

    private <T> String anyOf(AnyOf<T> filter, Function<T, String> condition) {
        return anyOf(query.get(filter), condition);
    }

    private static <T> String anyOf(List<T> values, Function<T, String> condition) {
        return values.isEmpty() ? "true" : values.stream().map(condition).collect(Collectors.joining(" or "));
    }

    private List<String> names(AnyOf<? extends Enum<?>> filter) {
        return query.get(filter).stream().map(value -> value.name()).toList();
    }

    private @Nullable OffsetDateTime timestamp(FindingQuery.Filter<Instant> filter) {
        Instant time = query.get(filter);
        return time == null ? null : Columns.timestamp(time);
    }
}
