package dev.merlon.findings.query;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.Sets;
import dev.merlon.catalog.GitNames;
import dev.merlon.domain.Kind;
import dev.merlon.domain.Severity;
import dev.merlon.findings.AllowlistType;
import dev.merlon.findings.FindingStatus;
import dev.merlon.findings.PriorityLabel;
import dev.merlon.findings.followups.AutoFixState;
import dev.merlon.infra.StoredJson;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import dev.merlon.infra.web.request.MayHoldCommas;
import dev.merlon.infra.web.request.RejectsEmptyFields;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;

/**
 * The filters that a caller can put on findings, as query parameters or as JSON. Every route that selects findings
 * takes this record, so a filter has one name and one meaning. The constructor validates the values, and the {@code
 * to…Query} methods differ only in their defaults.
 */
@ParameterObject
@RejectsEmptyFields
@JsonInclude(JsonInclude.Include.NON_EMPTY)
public record FindingCriteria(
        List<Kind> kind,

        @Schema(description = "More kinds, under the names that search records use")
        List<FindingType> type,

        @JsonAlias("findingIds") List<String> findingId,
        List<FindingStatus> status,
        List<Severity> severity,
        List<PriorityLabel> priorityLabel,
        @Schema(description = "`name` or `owner/name`") List<String> repository,
        @JsonAlias("repositoryId") List<String> repositoryIds,

        @Schema(description = "Each finding's state on one of these branches, or on a pull request from it")
        @MayHoldCommas
        List<String> branch,

        @Schema(description = "What this pull request adds to its base") @Nullable
        String pullRequest,

        @Schema(description = "`default` keeps the findings of default branches, and those with no repository")
        @Nullable
        BranchScope branchScope,

        List<Workflow> workflow,

        @Schema(
                description =
                        "The id of an import, cloud scan or pentest: its streams' findings that were unfixed then")
        @Nullable
        String scanId,

        @Schema(description = "A campaign's id: the findings that have joined it") @Nullable
        String campaign,

        @Schema(description = "Teams' ids or slugs") @JsonAlias("teamIDs")
        List<String> teamIds,

        @Schema(description = "With or without the `@`") @JsonAlias("fileOwner")
        List<String> fileOwnerName,

        @Schema(description = "Email addresses") List<String> assignee,
        @MayHoldCommas List<String> tool,
        @MayHoldCommas List<String> ruleId,

        @Schema(description = "CVE ids, or other ids of advisories")
        List<String> cve,

        @Schema(description = "Like `cve`, but also matches an advisory that is allowlisted")
        List<String> advisory,

        @Schema(description = "`CWE-79` or `79`") List<String> cwe,

        @Schema(description = "The name of a vulnerable package or of an image")
        @Parameter(name = "package")
        @JsonProperty("package")
        List<String> packageName,

        @Schema(description = "With or without its registry and its tag")
        List<String> imageName,

        List<String> language,
        List<String> host,

        @Schema(description = "File patterns as in `.gitignore`") @MayHoldCommas
        List<String> path,

        @Schema(description = "Words that must all occur in the finding's text") @JsonAlias("search") @Nullable
        String q,

        @Schema(description = "First seen at or after this time or date") @Nullable
        String fromDate,

        @Schema(description = "First seen at or before this time, or by the end of this date") @Nullable
        String toDate,

        @Schema(description = "Fixed at or after this time or date, and still fixed") @Nullable
        String fixedFrom,

        @Schema(description = "Fixed at or before this time, or by the end of this date, and still fixed") @Nullable
        String fixedTo,

        @Schema(description = "Fixed after its due date") @Nullable
        Boolean isFixedLate,

        @Schema(description = "Unresolved at this time, or at the end of this date") @Nullable
        String openOn,

        @Schema(description = "Unresolved, and past its due date") @Nullable
        Boolean isOverdue,

        @Nullable Instant dueBefore,
        List<AllowlistType> allowlistType,

        @Schema(description = "Its allowlist ends before this time") @Nullable
        Instant expiresBefore,

        @Schema(description = "Whether a later version fixes one of its advisories") @Nullable
        Boolean hasFix,

        @Schema(description = "Whether one of its advisories is in the KEV catalog") @Nullable
        Boolean isExploited,

        @Nullable Boolean hasTicket,

        @Schema(description = "Whether it has a fix or allowlist pull request") @Nullable
        Boolean hasPullRequest,

        List<AutoFixState> autoFixState,

        @Schema(description = "Fixed, a false positive, allowlisted or archived") @Nullable
        Boolean isResolved,

        @Nullable Boolean isFixed,
        @Nullable Boolean isFalsePositive,
        @Nullable Boolean isAllowlisted,
        @Nullable Boolean isArchived,

        @Schema(description = "Whether the last import of one of its streams reported it") @Nullable
        Boolean isLatest,

        @Nullable Boolean aiGenerated) {

    private static final int MAX_VALUES = 1000;
    private static final int MAX_IDS = 10_000;
    private static final int MAX_VALUE_LENGTH = 2000;
    private static final int MAX_PATHS = 100;
    private static final int MAX_PATTERN_LENGTH = 500;
    private static final Set<Kind> WITH_PACKAGES = Set.of(Kind.DEPENDENCY, Kind.CONTAINER);
    private static final Set<Kind> WITH_ADVISORIES =
            Set.of(Kind.DEPENDENCY, Kind.CONTAINER, Kind.CODE, Kind.SUPPLY_CHAIN);
    private static final Set<Kind> WEB = Set.of(Kind.PENTEST, Kind.BUG_HUNT);
    private static final Pattern CWE = Pattern.compile("(?i)(?:cwe[- ]?)?(\\d{1,6})");
    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

    public static final FindingCriteria NONE = StoredJson.read("{}", FindingCriteria.class);

    public FindingCriteria {
        kind = values("kind", kind, MAX_VALUES);
        type = values("type", type, MAX_VALUES);
        findingId = texts("findingId", findingId, MAX_IDS);
        status = values("status", status, MAX_VALUES);
        severity = values("severity", severity, MAX_VALUES);
        priorityLabel = values("priorityLabel", priorityLabel, MAX_VALUES);
        repository = texts("repository", repository, MAX_VALUES);
        repositoryIds = texts("repositoryIds", repositoryIds, MAX_IDS);
        branch = branches(branch);
        pullRequest = text("pullRequest", pullRequest, MAX_VALUE_LENGTH);
        workflow = values("workflow", workflow, MAX_VALUES);
        scanId = text("scanId", scanId, MAX_VALUE_LENGTH);
        campaign = text("campaign", campaign, MAX_VALUE_LENGTH);
        teamIds = texts("teamIds", teamIds, MAX_VALUES);
        fileOwnerName = texts("fileOwnerName", fileOwnerName, MAX_VALUES);
        assignee = texts("assignee", assignee, MAX_VALUES);
        tool = texts("tool", tool, MAX_VALUES);
        ruleId = texts("ruleId", ruleId, MAX_VALUES);
        cve = texts("cve", cve, MAX_VALUES);
        advisory = texts("advisory", advisory, MAX_VALUES);
        cwe = texts("cwe", cwe, MAX_VALUES).stream().map(FindingCriteria::cweId).toList();
        packageName = texts("package", packageName, MAX_VALUES);
        imageName = texts("imageName", imageName, MAX_VALUES);
        language = texts("language", language, MAX_VALUES);
        host = texts("host", host, MAX_VALUES);
        path = texts("path", path, MAX_PATHS);
        path.forEach(pattern -> Validate.name("path", pattern, MAX_PATTERN_LENGTH));
        q = text("q", q, MAX_PATTERN_LENGTH);
        allowlistType = values("allowlistType", allowlistType, MAX_VALUES);
        autoFixState = values("autoFixState", autoFixState, MAX_VALUES);
        fromDate = text("fromDate", fromDate, MAX_VALUE_LENGTH);
        toDate = text("toDate", toDate, MAX_VALUE_LENGTH);
        requireOrdered("fromDate", fromDate, "toDate", toDate);
        fixedFrom = text("fixedFrom", fixedFrom, MAX_VALUE_LENGTH);
        fixedTo = text("fixedTo", fixedTo, MAX_VALUE_LENGTH);
        requireOrdered("fixedFrom", fixedFrom, "fixedTo", fixedTo);
        openOn = text("openOn", openOn, MAX_VALUE_LENGTH);
        if (openOn != null) {
            Validate.time("openOn", openOn);
        }
    }

    /** Returns the names that a filter can be given under: its own first, and then any other. */
    public static Stream<String> namesOf(String filter) {
        return Stream.concat(
                Stream.of(filter),
                Stream.of(FindingCriteria.class.getRecordComponents())
                        .filter(field -> field.getName().equals(filter))
                        .map(field -> field.getAccessor().getAnnotation(JsonAlias.class))
                        .filter(Objects::nonNull)
                        .flatMap(aliases -> Stream.of(aliases.value())));
    }

    /** Returns the filters as they were given, with no defaults. */
    public FindingQuery toQuery() {
        return withoutDates()
                .with(FindingQuery.FIRST_SEEN_FROM, startOf("fromDate", fromDate))
                .with(FindingQuery.FIRST_SEEN_BEFORE, endOf("toDate", toDate));
    }

    /** Adds the defaults of {@code /findings}, its facets and its actions: open findings of default branches. */
    public FindingQuery toQueryOfOpenFindings() {
        return openByDefault(onDefaultBranchByDefault(toQuery()));
    }

    /** Like {@link #toQueryOfOpenFindings}, but with no default status. */
    public FindingQuery toQueryOfAnyStatus() {
        return onDefaultBranchByDefault(toQuery());
    }

    /** For metrics, which keep to default branches by default. There the dates are the period, and no filter. */
    public FindingQuery toMetricsQuery() {
        return onDefaultBranchByDefault(withoutDates());
    }

    /** For the list of one kind. A filter that no finding of that kind could match is an error. */
    public FindingQuery toQueryOfKind(Kind listed, boolean isOpenByDefault) {
        if (!kinds().contains(listed)) {
            throw notForKind(kind.isEmpty() ? "type" : "kind", listed);
        }

        requireKind("package", !packageName.isEmpty(), listed, WITH_PACKAGES);
        requireKind("hasFix", Boolean.TRUE.equals(hasFix), listed, WITH_PACKAGES);
        requireKind("isExploited", Boolean.TRUE.equals(isExploited), listed, Sets.union(WITH_ADVISORIES, WEB));
        requireKind("cve", !cve.isEmpty(), listed, Sets.union(WITH_ADVISORIES, WEB));
        requireKind("advisory", !advisory.isEmpty(), listed, Sets.union(WITH_ADVISORIES, WEB));
        requireKind("cwe", !cwe.isEmpty(), listed, Sets.union(WITH_ADVISORIES, WEB));
        requireKind("imageName", !imageName.isEmpty(), listed, Set.of(Kind.CONTAINER));
        requireKind("language", !language.isEmpty(), listed, Set.of(Kind.CODE, Kind.SUPPLY_CHAIN));
        requireKind("host", !host.isEmpty(), listed, WEB);
        FindingQuery query = toQuery().with(FindingQuery.KINDS, Set.of(listed));
        return isOpenByDefault ? openByDefault(query) : query;
    }

    private FindingQuery openByDefault(FindingQuery query) {
        boolean namesState = !status.isEmpty()
                || !allowlistType.isEmpty()
                || Stream.of(isResolved, isFixed, isFalsePositive, isAllowlisted, isArchived, expiresBefore)
                        .anyMatch(Objects::nonNull)
                || Stream.of(fixedFrom, fixedTo, isFixedLate, openOn).anyMatch(Objects::nonNull);
        return namesState ? query : query.with(FindingQuery.STATUSES, List.of(FindingStatus.OPEN));
    }

    private FindingQuery onDefaultBranchByDefault(FindingQuery query) {
        boolean choosesBranches = !branch.isEmpty()
                || !findingId.isEmpty()
                || workflow.contains(Workflow.PULL_REQUEST)
                || Stream.of(branchScope, pullRequest, scanId, campaign).anyMatch(Objects::nonNull);
        return choosesBranches ? query : query.with(FindingQuery.IS_ON_DEFAULT_BRANCH, true);
    }

    private FindingQuery withoutDates() {
        return FindingQuery.ALL
                .with(FindingQuery.KINDS, kinds())
                .with(FindingQuery.FINDING_IDS, findingId)
                .with(FindingQuery.STATUSES, status)
                .with(FindingQuery.SEVERITIES, severity)
                .with(FindingQuery.PRIORITY_LABELS, priorityLabel)
                .with(FindingQuery.REPOSITORY_NAMES, repository)
                .with(FindingQuery.REPOSITORY_IDS, repositoryIds)
                .with(FindingQuery.BRANCHES, branch)
                .with(FindingQuery.PULL_REQUEST, pullRequest)
                .with(FindingQuery.IS_ON_DEFAULT_BRANCH, branchScope == BranchScope.DEFAULT ? true : null)
                .with(FindingQuery.WORKFLOW, workflow.size() == 1 ? workflow.get(0) : null)
                .with(FindingQuery.SCAN_ID, scanId)
                .with(FindingQuery.CAMPAIGN_ID, campaign)
                .with(FindingQuery.TEAMS, teamIds)
                .with(FindingQuery.FILE_OWNERS, fileOwnerName)
                .with(FindingQuery.ASSIGNEES, assignee)
                .with(FindingQuery.TOOLS, tool)
                .with(FindingQuery.RULE_IDS, ruleId)
                .with(FindingQuery.CVES, cve)
                .with(FindingQuery.ADVISORIES, advisory)
                .with(FindingQuery.CWES, cwe)
                .with(FindingQuery.PACKAGES, packageName)
                .with(FindingQuery.IMAGES, imageName)
                .with(FindingQuery.LANGUAGES, language)
                .with(FindingQuery.HOSTS, host)
                .with(FindingQuery.PATHS, path)
                .with(FindingQuery.TEXT, q)
                .with(FindingQuery.FIXED_FROM, startOf("fixedFrom", fixedFrom))
                .with(FindingQuery.FIXED_BEFORE, endOf("fixedTo", fixedTo))
                .with(FindingQuery.IS_FIXED_LATE, isFixedLate)
                .with(FindingQuery.OPEN_JUST_BEFORE, endOf("openOn", openOn))
                .with(FindingQuery.IS_OVERDUE, isOverdue)
                .with(FindingQuery.DUE_BEFORE, dueBefore)
                .with(FindingQuery.ALLOWLIST_TYPES, allowlistType)
                .with(FindingQuery.ALLOWLIST_EXPIRES_BEFORE, expiresBefore)
                .with(FindingQuery.HAS_FIX, hasFix)
                .with(FindingQuery.IS_EXPLOITED, isExploited)
                .with(FindingQuery.HAS_TICKET, hasTicket)
                .with(FindingQuery.HAS_PULL_REQUEST, hasPullRequest)
                .with(FindingQuery.AUTOFIX_STATES, autoFixState)
                .with(FindingQuery.IS_RESOLVED, isResolved)
                .with(FindingQuery.IS_FIXED, isFixed)
                .with(FindingQuery.IS_FALSE_POSITIVE, isFalsePositive)
                .with(FindingQuery.IS_ALLOWLISTED, isAllowlisted)
                .with(FindingQuery.IS_ARCHIVED, isArchived)
                .with(FindingQuery.IS_LATEST, isLatest)
                .with(FindingQuery.IS_AI_GENERATED, aiGenerated);
    }

    private Set<Kind> kinds() {
        return FindingType.kindsOf(
                Stream.concat(kind.stream().map(FindingType::of), type.stream()).toList());
    }

    private static void requireKind(String filter, boolean isGiven, Kind listed, Set<Kind> possible) {
        if (isGiven && !possible.contains(listed)) {
            throw notForKind(filter, listed);
        }
    }

    private static MerlonException notForKind(String filter, Kind listed) {
        return MerlonException.badField(
                filter, "can match no finding in this list of the kind " + listed + "; use GET /findings");
    }

    private static void requireOrdered(String fromName, @Nullable String from, String toName, @Nullable String to) {
        Instant start = startOf(fromName, from);
        Instant end = endOf(toName, to);
        if (start != null && end != null && !start.isBefore(end)) {
            throw MerlonException.badValue(fromName, requireNonNull(from), "is after " + toName);
        }
    }

    private static @Nullable Instant startOf(String name, @Nullable String fromDate) {
        return fromDate == null ? null : Validate.time(name, fromDate);
    }

    /** Returns the exclusive end of the range. A date without a time includes that whole day. */
    private static @Nullable Instant endOf(String name, @Nullable String toDate) {
        return toDate == null
                ? null
                : Validate.time(name, toDate)
                        .plus(DATE.matcher(toDate).matches() ? Duration.ofDays(1) : Duration.ofMillis(1));
    }

    /** Turns {@code 79} or {@code cwe 79} into {@code CWE-79}. */
    public static String cweId(String text) {
        Matcher id = CWE.matcher(text);
        if (!id.matches()) {
            throw MerlonException.badValue("cwe", text, "is not a CWE id, such as CWE-79");
        }
        return "CWE-" + Integer.parseInt(id.group(1));
    }

    private static List<String> branches(@Nullable List<String> given) {
        return texts("branch", given, MAX_VALUES).stream()
                .map(name -> GitNames.branch("branch", name))
                .toList();
    }

    private static @Nullable String text(String name, @Nullable String given, int maxLength) {
        String text = Validate.optionalText(name, given, maxLength).strip();
        return text.isEmpty() ? null : text;
    }

    private static List<String> texts(String name, @Nullable List<String> given, int max) {
        return values(name, given, max).stream()
                .map(value -> Validate.text(name, value, MAX_VALUE_LENGTH).strip())
                .toList();
    }

    private static <T> List<T> values(String name, @Nullable List<T> given, int max) {
        return Validate.list(name, given, max).stream().distinct().toList();
    }
}
