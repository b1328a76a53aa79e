package dev.merlon.findings.search;

import static java.util.Objects.requireNonNull;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonProperty;
import dev.merlon.catalog.Names;
import dev.merlon.findings.PriorityLabel;
import dev.merlon.findings.StoredJson;
import dev.merlon.model.Kind;
import dev.merlon.model.Severity;
import dev.merlon.platform.ApiException;
import dev.merlon.platform.Inputs;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Selects findings of any kind. Values of one member widen, and members narrow; one that is null or empty narrows nothing.
 * Bad values are refused when it is made, so it can be stored as JSON and used later.
 */
public record FindingCriteria(
        List<FindingType> type,
        List<String> findingId,
        List<Severity> severity,
        List<PriorityLabel> priorityLabel,
        @Schema(description = "`name` or `owner/name`") List<String> repository,
        List<String> repositoryId,

        @Schema(description = "Shows findings as they stand on one of these branches")
        List<String> branch,

        @Schema(description = "With or without the `@`") List<String> fileOwner,

        @Schema(description = "Teams' ids or slugs") @JsonProperty("teamIDs") @JsonAlias("teamIds")
        List<String> teamIds,

        List<String> ruleId,

        @Schema(description = "CVE ids, or other ids of advisories")
        List<String> cve,

        @Schema(description = "`CWE-79` or `79`") List<String> cwe,
        List<String> language,
        @JsonProperty("package") List<String> packageName,
        List<String> host,

        @Schema(description = "With or without its registry and its tag")
        List<String> imageName,

        @Schema(description = "Words that must all occur in the finding's text") @Nullable
        String search,

        @Schema(description = "First seen at or after this time or date") @Nullable
        String fromDate,

        @Schema(description = "First seen at or before this time, or by the end of this date") @Nullable
        String toDate,

        @Nullable Boolean isResolved,
        @Nullable Boolean isFixed,
        @Nullable Boolean isFalsePositive,
        @Nullable Boolean isAllowlisted,
        @Nullable Boolean isArchived,
        @Nullable Boolean hasTicket) {

    private static final int MOST_VALUES = 1000;
    private static final int MOST_IDS = 10_000;
    private static final int LONGEST_SEARCH = 500;
    private static final Pattern CWE = Pattern.compile("(?i)(?:cwe[- ]?)?(\\d{1,6})");
    private static final Pattern DATE = Pattern.compile("\\d{4}-\\d\\d-\\d\\d");

    public static final FindingCriteria ANY = StoredJson.read("{}", FindingCriteria.class);

    public FindingCriteria {
        type = values("type", type, MOST_VALUES);
        findingId = texts("findingId", findingId, MOST_IDS);
        severity = values("severity", severity, MOST_VALUES);
        priorityLabel = values("priorityLabel", priorityLabel, MOST_VALUES);
        repository = texts("repository", repository, MOST_VALUES);
        repositoryId = texts("repositoryId", repositoryId, MOST_IDS);
        branch = texts("branch", branch, MOST_VALUES).stream()
                .map(name -> Names.branch("branch", name))
                .toList();
        fileOwner = texts("fileOwner", fileOwner, MOST_VALUES);
        teamIds = texts("teamIDs", teamIds, MOST_VALUES);
        ruleId = texts("ruleId", ruleId, MOST_VALUES);
        cve = texts("cve", cve, MOST_VALUES);
        cwe = texts("cwe", cwe, MOST_VALUES).stream()
                .map(FindingCriteria::cweId)
                .toList();
        language = texts("language", language, MOST_VALUES);
        packageName = texts("package", packageName, MOST_VALUES);
        host = texts("host", host, MOST_VALUES);
        imageName = texts("imageName", imageName, MOST_VALUES);
        search = search == null || search.isBlank()
                ? null
                : Inputs.text("search", search, LONGEST_SEARCH).strip();
        fromDate = fromDate == null || fromDate.isBlank() ? null : fromDate.strip();
        toDate = toDate == null || toDate.isBlank() ? null : toDate.strip();
        Instant start = startOf(fromDate);
        Instant end = endOf(toDate);
        if (start != null && end != null && !start.isBefore(end)) {
            throw ApiException.badValue("fromDate", requireNonNull(fromDate), "is after toDate");
        }
    }

    /** From members by their names in JSON. */
    public static FindingCriteria of(Map<String, ?> members) {
        return StoredJson.convert(members, FindingCriteria.class);
    }

    /** The kinds that can meet the criteria. */
    List<Kind> kinds() {
        return Arrays.stream(Kind.values())
                .filter(kind -> type.isEmpty() || type.contains(FindingType.of(kind)))
                .filter(kind -> packageName.isEmpty() || kind == Kind.DEPENDENCY || kind == Kind.CONTAINER)
                .filter(kind -> imageName.isEmpty() || kind == Kind.CONTAINER)
                .filter(kind -> host.isEmpty() || kind == Kind.PENTEST || kind == Kind.BUG_HUNT)
                .toList();
    }

    static @Nullable Instant startOf(@Nullable String fromDate) {
        return fromDate == null ? null : Inputs.time("fromDate", fromDate);
    }

    /** The first moment that is too late. */
    static @Nullable Instant endOf(@Nullable String toDate) {
        return toDate == null
                ? null
                : Inputs.time("toDate", toDate)
                        .plus(DATE.matcher(toDate).matches() ? Duration.ofDays(1) : Duration.ofMillis(1));
    }

    private static String cweId(String text) {
        Matcher id = CWE.matcher(text);
        if (!id.matches()) {
            throw ApiException.badValue("cwe", text, "is not a CWE id, such as CWE-79");
        }
        return "CWE-" + Integer.parseInt(id.group(1));
    }

    private static List<String> texts(String name, @Nullable List<String> given, int most) {
        return values(name, given, most).stream().map(String::strip).toList();
    }

    private static <T> List<T> values(String name, @Nullable List<T> given, int most) {
        if (given != null && given.size() > most) {
            throw ApiException.badRequest(name + " has more than " + most + " values")
                    .with("name", name);
        }
        return given == null ? List.of() : List.copyOf(given);
    }
}
