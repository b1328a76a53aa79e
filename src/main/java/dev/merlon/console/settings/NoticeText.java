package dev.merlon.console.settings;

import dev.merlon.console.Display;
import dev.merlon.console.Option;
import dev.merlon.notices.ChannelType;
import dev.merlon.notices.DigestSchedule;
import dev.merlon.notices.Recipient;
import dev.merlon.notices.RuleDefinition;
import dev.merlon.notices.RuleType;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The words in which the page of notices describes channels and rules. */
public final class NoticeText {
    private NoticeText() {}

    public static String label(ChannelType type) {
        return type == ChannelType.TEAMS ? "Microsoft Teams" : Display.label(type);
    }

    public static String label(Recipient recipient) {
        return switch (recipient) {
            case OWNING_TEAM -> "The owning team";
            case ASSIGNEE -> "The assignee";
            case APPROVERS -> "The approvers";
            case REQUESTER -> "Whoever asked for it";
        };
    }

    public static String explanation(RuleType type) {
        return switch (type) {
            case NEW_FINDING -> "A finding is reported for the first time, reopens or gains an advisory.";
            case DUE_SOON -> "A finding will be due in a few days.";
            case OVERDUE -> "A finding has missed its due date.";
            case EXCEPTION_REQUESTED -> "A request for an exception awaits approval.";
            case EXCEPTION_DECIDED -> "A request has been approved or rejected.";
            case EXCEPTION_EXPIRING -> "An exception will end in a few days.";
            case SCAN_STOPPED -> "A scanner has sent no report for some days.";
            case WEEKLY_DIGEST -> "What was opened and fixed in the week, and what is most urgent.";
        };
    }

    public static List<Option> recipients(RuleType type) {
        return Stream.of(Recipient.values())
                .filter(type::allows)
                .map(recipient -> new Option(recipient.toString(), label(recipient)))
                .toList();
    }

    /** For example, "Due soon, within 3 days". */
    public static String occasion(RuleDefinition rule) {
        DigestSchedule schedule = rule.schedule();
        Long days = rule.days();
        String type = Display.label(rule.type());
        if (schedule != null) {
            return "%s, %ss at %d:00 %s"
                    .formatted(type, Display.label(schedule.day()), schedule.hour(), schedule.timeZone());
        }
        return days == null
                ? type
                : type + (rule.type() == RuleType.SCAN_STOPPED ? " for " : ", within ") + Display.count(days, "day");
    }

    public static String audience(RuleDefinition rule, List<ChannelView> channels) {
        return Stream.concat(
                        channels.stream()
                                .filter(channel -> rule.channelIds().contains(channel.id()))
                                .map(ChannelView::name),
                        rule.to().stream().map(NoticeText::label))
                .collect(Collectors.joining(", "));
    }
}
