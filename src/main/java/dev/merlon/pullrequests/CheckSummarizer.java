package dev.merlon.pullrequests;

import static java.util.Objects.requireNonNullElse;

import com.google.common.collect.HashMultimap;
import com.google.common.collect.SetMultimap;
import dev.merlon.catalog.Policy;
import dev.merlon.domain.FindingId;
import dev.merlon.domain.Severity;
import dev.merlon.findings.gate.GateFindings;
import dev.merlon.findings.gate.GateService;
import dev.merlon.findings.state.FindingIdSet;
import dev.merlon.imports.ScanProblem;
import dev.merlon.leaks.LeakRepository;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Evaluates the gates of a pull request's latest scans again, with the decisions and the policy as they are now. */
@Service
class CheckSummarizer {
    /** The threshold if neither the import nor the policy has one. The command-line client has the same default. */
    private static final Severity DEFAULT_FAIL_ON = Severity.HIGH;

    /** What decides whether a pull request is blocked, and all the findings that it adds. */
    record Gate(List<String> problems, GateFindings blocking, FindingIdSet added) {
        boolean passed() {
            return problems.isEmpty() && blocking.ids().isEmpty();
        }
    }

    /** Narrows findings to those that a reader may see, on a pull request or else in their primary state. */
    interface Visibility {
        Visibility ALL = (ids, pullRequest) -> ids;

        FindingIdSet keep(FindingIdSet ids, @Nullable String pullRequest);
    }

    private final GateService gates;
    private final LeakRepository leaks;

    CheckSummarizer(GateService gates, LeakRepository leaks) {
        this.gates = gates;
        this.leaks = leaks;
    }

    /** Call it in a transaction. The scans are in the order of their imports. */
    Gate evaluate(String pullRequest, List<LatestScan> scans, Policy policy, Visibility visibility) {
        String ref = "p:" + pullRequest;
        FindingIdSet added = new FindingIdSet();
        Map<Severity, FindingIdSet> byThreshold = new EnumMap<>(Severity.class);
        Set<String> problems = new TreeSet<>();
        for (LatestScan scan : scans) {
            UUID stream = scan.streamId();
            FindingIdSet reported =
                    stream == null ? new FindingIdSet() : visibility.keep(gates.findCurrent(stream), pullRequest);
            added.addAll(reported);
            Severity threshold = thresholdOf(scan, scans, policy);
            byThreshold
                    .computeIfAbsent(requireNonNullElse(threshold, DEFAULT_FAIL_ON), absent -> new FindingIdSet())
                    .addAll(reported);
            ScanProblem problem = scan.problem();
            // A list of packages is a sound report in itself. It only cannot pass a gate that was asked for.
            if (problem != null
                    && (threshold != null || problem != ScanProblem.UNCHECKED_PACKAGES)
                    && scans.stream().noneMatch(scan::isProblemEndedBy)) {
                problems.add(describe(problem, scan.tool()));
            }
        }
        GateFindings blocking = byThreshold.entrySet().stream()
                .map(group -> gates.find(group.getValue(), ref, group.getKey()))
                .reduce(GateFindings.none(), GateFindings::plus);
        return new Gate(List.copyOf(problems), blocking, added);
    }

    /** Like {@link #evaluate}, with what does not block and what is fixed. There is at least one scan. */
    CheckSummary summarize(String pullRequest, List<LatestScan> scans, Policy policy, Visibility visibility) {
        String ref = "p:" + pullRequest;
        Gate gate = evaluate(pullRequest, scans, policy, visibility);
        FindingIdSet added = gate.added();
        GateFindings blocking = gate.blocking();
        GateFindings others = gates.find(without(added, blocking.ids()), ref, Severity.INFORMATIONAL);
        LatestScan newest = scans.get(scans.size() - 1);
        GateFindings fixed = gates.find(
                visibility.keep(without(findFixed(scans, newest.baseRef()), added), null),
                newest.baseRef(),
                Severity.INFORMATIONAL);
        return new CheckSummary(
                gate.problems(),
                CheckSummary.Section.of(blocking),
                CheckSummary.Section.of(others),
                CheckSummary.Section.of(fixed),
                gates.countAllowlisted(added, ref),
                scans.stream().anyMatch(scan -> scan.fixedIds().size() >= LatestScanRepository.MAX_FIXES),
                findSecrets(List.of(blocking, others, fixed)),
                listTools(scans),
                newest.serverUrl());
    }

    /** The threshold of a stream from before the check was not stored, so it gets the strictest that was. */
    private static @Nullable Severity thresholdOf(LatestScan scan, List<LatestScan> scans, Policy policy) {
        Severity own = scan.importId() != null
                ? scan.failOn()
                : scans.stream()
                        .flatMap(other -> Stream.ofNullable(other.failOn()))
                        .min(Comparator.comparingInt(Severity::rank))
                        .orElse(null);
        return own == null ? policy.failOn() : own;
    }

    /** As on a branch, a finding is fixed only if it is gone for every stream that reports it. */
    private FindingIdSet findFixed(List<LatestScan> scans, String baseRef) {
        SetMultimap<UUID, UUID> goneIn = HashMultimap.create();
        for (LatestScan scan : scans) {
            UUID baseStream = scan.baseStreamId();
            if (baseStream != null) {
                scan.fixedIds().forEach(finding -> goneIn.put(finding, baseStream));
            }
        }
        FindingIdSet candidates = FindingIdSet.copyOf(goneIn.keySet());
        FindingIdSet stillOpen = new FindingIdSet();
        gates.forEachReportingStream(candidates, baseRef, (finding, stream) -> {
            if (!goneIn.containsEntry(finding, stream)) {
                stillOpen.add(finding);
            }
        });
        return without(candidates, stillOpen);
    }

    private List<UUID> findSecrets(List<GateFindings> sections) {
        List<FindingId> listed = sections.stream()
                .flatMap(section -> section.worst().stream())
                .map(finding -> new FindingId(finding.id()))
                .toList();
        return leaks.findRevealingSecrets(listed).stream()
                .map(FindingId::value)
                .sorted()
                .toList();
    }

    private static List<CheckSummary.ToolAt> listTools(List<LatestScan> scans) {
        Map<String, String> commitByTool = new TreeMap<>();
        scans.stream()
                .filter(scan -> scan.streamId() != null)
                .forEach(scan -> commitByTool.put(scan.tool(), scan.commit()));
        return commitByTool.entrySet().stream()
                .map(tool -> new CheckSummary.ToolAt(tool.getKey(), tool.getValue()))
                .toList();
    }

    private static String describe(ScanProblem problem, String tool) {
        return switch (problem) {
            case NO_RUN -> "A report held no run of any tool.";
            case FAILED -> "The scan by " + tool + " failed.";
            case SKIPPED_RESULTS -> "Some results of " + tool + " could not be read.";
            case UNCHECKED_PACKAGES -> "No package that " + tool + " lists was checked against advisories.";
        };
    }

    private static FindingIdSet without(FindingIdSet all, FindingIdSet excluded) {
        FindingIdSet rest = FindingIdSet.copyOf(all);
        excluded.forEach(rest::remove);
        return rest;
    }
}
