package dev.merlon.pullrequests;

import static dev.merlon.integrations.hosts.PullRequestClient.MAX_COMMENT_BYTES;

import com.google.common.base.Utf8;
import dev.merlon.domain.Kind;
import dev.merlon.findings.gate.GateFinding;
import dev.merlon.integrations.hosts.CommitStatus;
import dev.merlon.integrations.markup.Markup;
import java.util.ArrayList;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Writes the status and the comment. They quote no code and no scanner's error, which may hold a secret. */
final class CheckText {
    private static final int MAX_ITEMS = 30;
    private static final int MAX_NOTES = 10;
    private static final int MAX_FIELD_LENGTH = 200;
    private static final int SHORT_HASH_LENGTH = 10;

    /** Leaves room for the marker. */
    private static final int MAX_BYTES = MAX_COMMENT_BYTES - 200;

    private final CheckSummary summary;
    private final List<String> awaitedTools;
    private final UnaryOperator<String> mask;

    /**
     * @param awaitedTools the tools that have scanned an earlier commit, but not yet the head
     * @param mask masks reported secrets
     */
    CheckText(CheckSummary summary, List<String> awaitedTools, UnaryOperator<String> mask) {
        this.summary = summary;
        this.awaitedTools = awaitedTools;
        this.mask = mask;
    }

    /** The status links to this page of the console. */
    CommitStatus status(String pagePath) {
        String description = Stream.concat(
                        Stream.of(waitingFor(mask), counts()),
                        summary.problems().stream().map(mask))
                .filter(sentence -> !sentence.isEmpty())
                .collect(Collectors.joining(" "));
        return new CommitStatus(state(), description, summary.serverUrl() + pagePath);
    }

    /** Returns Markdown. Its lists are shortened until it fits. */
    String comment(boolean isPrivate) {
        for (int items = MAX_ITEMS; ; items /= 2) {
            String text = comment(isPrivate, items);
            if (items == 0 || Utf8.encodedLength(text) <= MAX_BYTES) {
                return text;
            }
        }
    }

    private String comment(boolean isPrivate, int maxItems) {
        int maxNotes = Math.min(MAX_NOTES, maxItems);
        Stream<String> parts = Stream.of(
                switch (state()) {
                    case PENDING -> "### Merlon: waiting";
                    case PASSED -> "### Merlon: passed";
                    case FAILED -> "### Merlon: blocked";
                },
                maxItems == 0 ? "" : waitingFor(this::escape),
                counts(),
                summary.problems().stream().limit(maxNotes).map(this::escape).collect(Collectors.joining("\n\n")),
                section("Blocking", summary.blocking(), isPrivate, maxItems),
                section(summary.blocking().count() > 0 ? "Also added" : "Added", summary.others(), isPrivate, maxItems),
                section("Fixed", summary.fixed(), isPrivate, maxItems),
                hasUnresolvedSecret()
                        ? "A secret that was pushed stays exposed when it is deleted. Revoke it, and then allowlist its finding."
                        : "",
                tools(maxNotes));
        return parts.filter(part -> !part.isEmpty()).collect(Collectors.joining("\n\n"));
    }

    private CommitStatus.State state() {
        if (!summary.passed()) {
            return CommitStatus.State.FAILED;
        }
        return awaitedTools.isEmpty() ? CommitStatus.State.PASSED : CommitStatus.State.PENDING;
    }

    private String waitingFor(UnaryOperator<String> format) {
        return state() != CommitStatus.State.PENDING
                ? ""
                : awaitedTools.stream()
                        .limit(MAX_NOTES)
                        .map(format)
                        .collect(Collectors.joining(", ", "Waiting for ", " to scan the latest commit."));
    }

    /** After a failed scan, or before a tool's scan, it is not known that the pull request adds nothing. */
    private String counts() {
        int blocking = summary.blocking().count();
        int added = blocking + summary.others().count();
        int fixed = summary.fixed().count();
        List<String> sentences = new ArrayList<>();
        if (added > 0) {
            String gate = blocking == 0 ? ", none blocking" : ", " + blocking + " blocking";
            sentences.add("Adds " + findings(added) + gate + ".");
        } else if (state() == CommitStatus.State.PASSED) {
            sentences.add("Adds no unresolved findings.");
        }
        if (summary.allowlisted() > 0) {
            sentences.add(findings(summary.allowlisted()) + " allowlisted.");
        }
        if (fixed > 0) {
            sentences.add("Fixes " + (summary.hasMoreFixes() ? "at least " : "") + findings(fixed) + ".");
        }
        return String.join(" ", sentences);
    }

    private String section(String heading, CheckSummary.Section section, boolean isPrivate, int maxItems) {
        if (section.count() == 0) {
            return "";
        }
        List<String> items = section.worst().stream()
                .limit(maxItems)
                .map(finding -> item(finding, isPrivate))
                .toList();
        int unlisted = section.count() - items.size();
        return "#### " + heading + "\n\n" + String.join("\n", items)
                + (unlisted > 0 ? "\n- And " + unlisted + " more" : "");
    }

    private String item(GateFinding finding, boolean isPrivate) {
        String text = !isPrivate && summary.secrets().contains(finding.id())
                ? "A secret or other sensitive data. Its location is shown only in Merlon."
                : describe(finding);
        return "- **" + finding.severity() + "** " + text + " ([details](" + summary.urlOf(finding) + "))";
    }

    private String describe(GateFinding finding) {
        String line = finding.line() == 0 ? "" : ":" + finding.line();
        String place = finding.path().isEmpty() ? "" : Markup.markdownCode(shorten(finding.path()) + line) + " ";
        boolean namesRule = finding.rule().isBlank() || finding.title().contains(finding.rule());
        return place + escape(finding.title()) + (namesRule ? "" : " " + Markup.markdownCode(shorten(finding.rule())));
    }

    private boolean hasUnresolvedSecret() {
        return Stream.concat(summary.blocking().worst().stream(), summary.others().worst().stream())
                .anyMatch(finding -> finding.kind() == Kind.CREDENTIAL);
    }

    private String tools(int limit) {
        String tools = summary.scans().stream()
                .limit(limit)
                .map(scan -> escape(scan.tool()) + (scan.commit().isEmpty() ? "" : " at " + shortHash(scan.commit())))
                .collect(Collectors.joining(", "));
        int unlisted = summary.scans().size() - limit;
        return tools.isEmpty() ? "" : "Scanned by " + tools + (unlisted > 0 ? " and " + unlisted + " more." : ".");
    }

    private String shortHash(String commit) {
        return Markup.markdownCode(
                commit.matches("\\p{XDigit}{" + SHORT_HASH_LENGTH + ",}")
                        ? commit.substring(0, SHORT_HASH_LENGTH)
                        : shorten(commit));
    }

    private String escape(String text) {
        return Markup.markdownLine(shorten(text));
    }

    /** Masks first, because a secret that was cut in two would not be found. */
    private String shorten(String text) {
        return Markup.truncate(mask.apply(text), MAX_FIELD_LENGTH);
    }

    private static String findings(int count) {
        return count + (count == 1 ? " finding" : " findings");
    }
}
