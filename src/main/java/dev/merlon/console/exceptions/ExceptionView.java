package dev.merlon.console.exceptions;

import static java.util.Objects.requireNonNull;

import dev.merlon.console.Display;
import dev.merlon.console.FindingLinks;
import dev.merlon.console.Link;
import dev.merlon.findings.Finding;
import dev.merlon.findings.FindingSummary;
import dev.merlon.findings.exceptions.ExceptionRequest;
import dev.merlon.findings.exceptions.ExceptionStatus;
import dev.merlon.findings.exceptions.RequestedFinding;
import dev.merlon.infra.paging.Page;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;

/**
 * A request, with what a reviewer needs in order to decide.
 *
 * @param requested a page of its findings, as the requester saw them
 * @param current those findings as they are now, by id
 * @param code the flagged code, if the request is about one finding that has some
 */
public record ExceptionView(
        ExceptionRequest request,
        Page<RequestedFinding> requested,
        Map<UUID, Finding> current,
        String code,
        boolean hasLapsed) {
    private static final int MAX_MESSAGE_LENGTH = 300;
    private static final int MAX_ADVISORIES = 8;

    /** For example, "Allowlist CVE-2021-44228 until 1 Mar 2026". */
    public static String titleOf(ExceptionRequest request) {
        Instant end = request.end();
        return switch (request.type()) {
            case ALLOWLIST ->
                "Allowlist" + (request.advisory() == null ? "" : " " + request.advisory())
                        + (end == null ? "" : " until " + Display.date(end));
            case EXTEND -> "Extend the due date to " + Display.date(requireNonNull(end));
            case OVERRIDE ->
                StringUtils.capitalize(Stream.concat(
                                override("severity", request.severityOverride()),
                                override("priority", request.priorityOverride()))
                        .collect(Collectors.joining(" and ")));
        };
    }

    public static String toneOf(ExceptionStatus status) {
        return switch (status) {
            case PENDING -> "warning";
            case APPROVED -> "success";
            case REJECTED -> "danger";
            case WITHDRAWN -> "";
        };
    }

    public static String messageOf(Finding finding) {
        FindingSummary summary = finding.summary();
        return finding.kind().hasPackages() || summary.message().strip().equals(summary.title())
                ? ""
                : StringUtils.abbreviate(summary.message(), MAX_MESSAGE_LENGTH);
    }

    public static String advisoriesOf(RequestedFinding finding) {
        List<String> ids = finding.advisories();
        return ids.stream().limit(MAX_ADVISORIES).collect(Collectors.joining(", "))
                + (ids.size() > MAX_ADVISORIES ? " and " + Display.number(ids.size() - MAX_ADVISORIES) + " more" : "");
    }

    public String url() {
        return ExceptionRequest.pagePath(request.id());
    }

    public boolean isPending() {
        return request.status() == ExceptionStatus.PENDING;
    }

    /** Whether a job is still bringing the decision to the findings. */
    public boolean isBeingApplied() {
        return !isPending() && request.counts().waiting() > 0;
    }

    public @Nullable String findingsUrl() {
        return current.size() == request.counts().findings()
                ? FindingLinks.ofIds(Link.FINDINGS, List.copyOf(current.keySet()))
                : null;
    }

    private static Stream<String> override(String field, @Nullable String value) {
        return Stream.ofNullable(value)
                .map(given -> given.isEmpty()
                        ? "clear the " + field + " override"
                        : "set the " + field + " to " + given.toLowerCase(Locale.ROOT));
    }
}
