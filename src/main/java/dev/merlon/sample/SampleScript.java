package dev.merlon.sample;

import static java.util.Objects.requireNonNull;

import dev.merlon.domain.Kind;
import dev.merlon.domain.vex.Justification;
import dev.merlon.findings.AllowlistType;
import java.io.InputStream;
import java.util.List;
import org.apache.commons.io.function.Uncheck;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.node.ObjectNode;
import tools.jackson.dataformat.yaml.YAMLMapper;

/**
 * What happens in the sample's history, as {@code history.yaml} tells it. Each time is a number of days ago. Teams,
 * repositories, campaigns and investigations are written as the bodies that the API takes.
 */
record SampleScript(
        List<ObjectNode> teams,
        ObjectNode everyRepository,
        List<ObjectNode> repositories,
        List<ScanSeries> scans,
        List<Triage> triage,
        List<ProgramItem> campaigns,
        List<ProgramItem> investigations) {

    /**
     * One tool's scans of one repository.
     *
     * @param report the name of a template in {@code reports.yaml}
     * @param values what the template needs besides the flaws, such as the tool's name
     * @param fixesWithin the team fixes most flaws within about this many days
     */
    record ScanSeries(
            String repository,
            String report,
            @Nullable ObjectNode values,
            @Nullable Kind kind,
            List<Integer> days,
            @Nullable Integer fixesWithin,
            List<FlawUse> flaws,
            @Nullable PullRequestScan pullRequest) {}

    /**
     * A flaw of {@code flaws.yaml}, once in each of some modules.
     *
     * @param seen when it appears. If this is null, both times are made up from the names.
     * @param fixed when it goes; null for never
     */
    record FlawUse(
            String flaw,
            @Nullable List<String> in,
            @Nullable Integer seen,
            @Nullable Integer fixed) {}

    record PullRequestScan(String number, String branch, int day, List<FlawUse> adds) {}

    /**
     * A decision on the open findings that match a filter. It is an allowlist if it has a type, an assignment if it has an
     * assignee, and otherwise a comment.
     *
     * @param approval the comment with which the security engineer approves a developer's request at once
     */
    record Triage(
            int day,
            SampleActor by,
            ObjectNode filter,
            @Nullable AllowlistType type,
            @Nullable String text,
            @Nullable Integer lastsDays,
            @Nullable String advisory,
            @Nullable Justification justification,
            @Nullable String assignee,
            @Nullable String approval) {}

    record ProgramItem(int day, @Nullable Integer lastsDays, ObjectNode body) {}

    static <T> T read(String resource, Class<T> type) {
        return Uncheck.get(() -> {
            try (InputStream text = requireNonNull(SampleScript.class.getResourceAsStream(resource))) {
                return YAMLMapper.builder()
                        .enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                        .build()
                        .readValue(text, type);
            }
        });
    }
}
