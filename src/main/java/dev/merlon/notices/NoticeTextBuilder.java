package dev.merlon.notices;

import dev.merlon.domain.Kind;
import dev.merlon.domain.Location;
import dev.merlon.domain.Severity;
import dev.merlon.findings.Finding;
import dev.merlon.findings.FindingSummary;
import dev.merlon.findings.gate.GateFinding;
import dev.merlon.findings.query.FindingService;
import dev.merlon.leaks.PullRequestRef;
import dev.merlon.leaks.ReportedSecretService;
import dev.merlon.notices.messages.NoticeMessage;
import dev.merlon.redaction.Redactor;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Writes the parts that notices share. It quotes no code and no scanner's message, either of which may hold a secret. */
@Component
class NoticeTextBuilder {
    private final FindingService findings;
    private final ReportedSecretService secrets;

    NoticeTextBuilder(FindingService findings, ReportedSecretService secrets) {
        this.findings = findings;
        this.secrets = secrets;
    }

    /** Builds a message that lists the first of {@code total} things. */
    NoticeMessage message(
            NoticeRule rule, String title, List<String> summary, List<NoticeMessage.Item> items, long total) {
        String sender = "Sent by the rule \u201C" + mask(rule.definition().name()) + "\u201D.";
        long unlisted = total - items.size();
        return new NoticeMessage(
                title,
                summary,
                items,
                unlisted > 0 ? List.of("And " + number(unlisted) + " more.", sender) : List.of(sender));
    }

    /** Names a finding and links to it. The note, which may be empty, comes before its location. */
    NoticeMessage.Item item(NoticeRule rule, Finding finding, String note) {
        return item(rule, finding, note, GateFinding.pagePath(finding.id().value()));
    }

    /** Names a finding, but links to this page of the console. */
    NoticeMessage.Item item(NoticeRule rule, Finding finding, String note, String pagePath) {
        UnaryOperator<String> masker = maskerFor(finding);
        FindingSummary summary = finding.summary();
        Finding.FindingReport report = finding.report();
        Location location = report.location();
        Finding.RepositoryRef repository = finding.repository();
        boolean hasLine = !location.path().isEmpty() && location.startLine() != 0;
        String detail = join(
                finding.priority().severity().toString(),
                note,
                repository == null ? "" : repository.name(),
                !report.pullRequest().isEmpty()
                        ? "pull request " + report.pullRequest()
                        : report.isDefaultBranch() ? "" : report.branch(),
                location.path() + (hasLine ? " line " + location.startLine() : ""),
                summary.host(),
                summary.resource());
        return new NoticeMessage.Item(masker.apply(summary.title()), masker.apply(detail), rule.serverUrl() + pagePath);
    }

    String mask(String text) {
        return Redactor.TEXT.mask(secrets.mask(text));
    }

    /** Joins the parts that are not empty. */
    static String join(String... parts) {
        return Stream.of(parts).filter(part -> !part.isBlank()).collect(Collectors.joining(" \u00B7 "));
    }

    /** Returns text such as {@code 2 critical, 1,200 high}. */
    static String bySeverity(Map<Severity, Long> counts) {
        return Stream.of(Severity.values())
                .filter(severity -> counts.getOrDefault(severity, 0L) > 0)
                .map(severity -> number(counts.getOrDefault(severity, 0L)) + " "
                        + severity.name().toLowerCase(Locale.ROOT))
                .collect(Collectors.joining(", "));
    }

    static String count(long count, String singular, String plural) {
        return number(count) + " " + (count == 1 ? singular : plural);
    }

    static String number(long count) {
        return String.format(Locale.ROOT, "%,d", count);
    }

    static String date(Instant time) {
        return LocalDate.ofInstant(time, ZoneOffset.UTC).toString();
    }

    /** The finding's own secret is removed even if it is an ordinary word. */
    private UnaryOperator<String> maskerFor(Finding finding) {
        String own = finding.kind().has(Kind.Trait.LEAKED) ? findings.secretValue(finding) : null;
        String pullRequest = finding.report().pullRequest();
        UnaryOperator<String> reported = pullRequest.isEmpty()
                ? secrets::mask
                : secrets.maskerFor(new PullRequestRef(finding.repositoryId(), pullRequest));
        return text -> Redactor.TEXT.mask(
                reported.apply(own == null || own.isBlank() ? text : text.replace(own.strip(), Redactor.MASK)));
    }
}
