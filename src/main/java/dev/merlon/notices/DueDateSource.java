package dev.merlon.notices;

import static dev.merlon.notices.NoticeTextBuilder.count;
import static java.util.Objects.requireNonNull;

import dev.merlon.findings.query.FindingQuery;
import dev.merlon.findings.state.FindingIdSet;
import dev.merlon.notices.messages.NoticeMessage;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.function.Consumer;
import org.springframework.stereotype.Component;

/** Announces each due date of a finding when it is near, and the finding whenever it becomes overdue. */
@Component
class DueDateSource implements NoticeSource {
    private final AnnouncementRepository announcements;
    private final FindingListComposer composer;

    DueDateSource(AnnouncementRepository announcements, FindingListComposer composer) {
        this.announcements = announcements;
        this.composer = composer;
    }

    @Override
    public Set<RuleType> types() {
        return Set.of(RuleType.DUE_SOON, RuleType.OVERDUE);
    }

    @Override
    public void collect(NoticeRule rule, Instant now, Consumer<Topic> topics) {
        Instant from = rule.type() == RuleType.OVERDUE ? null : now;
        FindingQuery query = rule.definition().filter().toQueryOfOpenFindings();
        announcements.announceDue(rule.id(), query, from, dueBefore(rule, now), topics);
    }

    @Override
    public Optional<NoticeMessage> compose(NoticeRule rule, FindingIdSet itemIds, Audience audience, Instant now) {
        RuleDefinition definition = rule.definition();
        String state = rule.type() == RuleType.OVERDUE
                ? " overdue"
                : " due within " + count(definition.period().toDays(), "day", "days");
        return composer.compose(
                rule,
                itemIds,
                definition.filter().toQueryOfOpenFindings().with(FindingQuery.DUE_BEFORE, dueBefore(rule, now)),
                audience.access(),
                total -> count(total, "finding is", "findings are") + state,
                finding -> "due " + NoticeTextBuilder.date(requireNonNull(finding.dueAt())));
    }

    private static Instant dueBefore(NoticeRule rule, Instant now) {
        return rule.type() == RuleType.OVERDUE
                ? now
                : now.plus(rule.definition().period());
    }
}
