package dev.merlon.notices;

import static dev.merlon.notices.NoticeTextBuilder.count;
import static java.util.Objects.requireNonNull;

import dev.merlon.findings.Actor;
import dev.merlon.findings.exceptions.ExceptionDecided;
import dev.merlon.findings.exceptions.ExceptionRequest;
import dev.merlon.findings.exceptions.ExceptionRequested;
import dev.merlon.findings.exceptions.ExceptionService;
import dev.merlon.findings.exceptions.ExceptionStatus;
import dev.merlon.findings.query.FindingQuery;
import dev.merlon.findings.query.FindingService;
import dev.merlon.findings.state.FindingIdSet;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.User;
import dev.merlon.notices.messages.NoticeMessage;
import dev.merlon.tenancy.JobQueue;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/**
 * Announces requests for exceptions, and their approval or rejection. The transaction that makes or decides a request
 * only notes it for each rule, so that it waits for no rule's lock.
 */
@Component
class ExceptionSource implements NoticeSource {
    private record Visible(ExceptionRequest request, UUID mostUrgentFinding) {}

    private final AnnouncementRepository announcements;
    private final NoticeFactRepository facts;
    private final ExceptionService exceptions;
    private final FindingService findings;
    private final NoticeTextBuilder text;
    private final JobQueue jobs;

    ExceptionSource(
            AnnouncementRepository announcements,
            NoticeFactRepository facts,
            ExceptionService exceptions,
            FindingService findings,
            NoticeTextBuilder text,
            JobQueue jobs) {
        this.announcements = announcements;
        this.facts = facts;
        this.exceptions = exceptions;
        this.findings = findings;
        this.text = text;
        this.jobs = jobs;
    }

    @Override
    public Set<RuleType> types() {
        return Set.of(RuleType.EXCEPTION_REQUESTED, RuleType.EXCEPTION_DECIDED);
    }

    @EventListener
    void onRequested(ExceptionRequested event) {
        note(RuleType.EXCEPTION_REQUESTED, event.request());
    }

    @EventListener
    void onDecided(ExceptionDecided event) {
        if (event.request().status() != ExceptionStatus.WITHDRAWN) {
            note(RuleType.EXCEPTION_DECIDED, event.request());
        }
    }

    @Override
    public void collect(NoticeRule rule, Instant now, Consumer<Topic> topics) {
        for (UUID id : announcements.announceNoted(rule.id())) {
            exceptions
                    .find(id, AccessScope.EVERYTHING)
                    .ifPresent(request -> facts.findTopics(
                                    id, request.requestedBy().id(), queryOf(rule))
                            .forEach(topics));
        }
    }

    @Override
    public Optional<NoticeMessage> compose(NoticeRule rule, FindingIdSet itemIds, Audience audience, Instant now) {
        boolean isAboutPending = rule.type() == RuleType.EXCEPTION_REQUESTED;
        List<Visible> visible = itemIds.stream()
                .flatMap(id -> exceptions.find(id, audience.access()).stream())
                .filter(request -> (request.status() == ExceptionStatus.PENDING) == isAboutPending)
                .filter(request -> !isOwnDoing(request, audience.user()))
                .flatMap(request -> facts
                        .findMostUrgent(request.id(), queryOf(rule), audience.access())
                        .map(finding -> new Visible(request, finding))
                        .stream())
                .toList();
        if (visible.isEmpty()) {
            return Optional.empty();
        }
        List<NoticeMessage.Item> items = visible.stream()
                .limit(NoticeMessage.MAX_ITEMS)
                .flatMap(each ->
                        findings.findByIds(List.of(each.mostUrgentFinding()), queryOf(rule), audience.access()).stream()
                                .map(finding -> text.item(
                                        rule,
                                        finding,
                                        describe(each.request()),
                                        ExceptionRequest.pagePath(each.request().id()))))
                .toList();
        String outcome = visible.stream()
                .map(each -> each.request().status().toString())
                .distinct()
                .sorted()
                .collect(Collectors.joining(" or "));
        String title = isAboutPending
                ? count(visible.size(), "exception awaits", "exceptions await") + " approval"
                : count(visible.size(), "exception was ", "exceptions were ") + outcome;
        return Optional.of(text.message(rule, title, List.of(), items, visible.size()));
    }

    private void note(RuleType type, ExceptionRequest request) {
        announcements.note(type, request.id()).forEach(ruleId -> jobs.enqueue(RuleFollower.JOB, ruleId.toString()));
    }

    /** A request may be about any branch or pull request. */
    private static FindingQuery queryOf(NoticeRule rule) {
        return rule.definition().filter().toQuery().with(FindingQuery.IS_SAMPLE, false);
    }

    private static boolean isOwnDoing(ExceptionRequest request, @Nullable User reader) {
        Actor lastActor = request.decidedBy() == null ? request.requestedBy() : request.decidedBy();
        return reader != null && reader.id().equals(lastActor.id());
    }

    /** Returns text such as "dev asks to allowlist it and 2 more until 2026-03-01". Reasons may quote a secret. */
    private static String describe(ExceptionRequest request) {
        long others = request.counts().findings() - 1;
        Instant end = request.end();
        String what = switch (request.type()) {
            case ALLOWLIST -> request.advisory() == null ? "allowlist" : "allowlist " + request.advisory() + " in";
            case OVERRIDE -> "change the rating of";
            case EXTEND -> "extend the due date of";
        };
        String asked = "to " + what + " this finding"
                + (others > 0 ? " and " + NoticeTextBuilder.number(others) + " more" : "")
                + (end == null ? "" : " until " + NoticeTextBuilder.date(end));
        String requester = request.requestedBy().name();
        return request.status() == ExceptionStatus.PENDING
                ? requester + " asks " + asked
                : requireNonNull(request.decidedBy()).name() + " " + request.status() + " the request of " + requester
                        + " " + asked;
    }
}
