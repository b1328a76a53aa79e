package dev.merlon.notices;

import java.util.Locale;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** What a rule announces. */
public enum RuleType {
    NEW_FINDING,
    DUE_SOON,
    OVERDUE,
    EXCEPTION_REQUESTED,
    EXCEPTION_DECIDED,
    EXCEPTION_EXPIRING,
    SCAN_STOPPED,
    WEEKLY_DIGEST;

    /** A rule's type decides which states and dates it is about. */
    private static final Set<String> FILTERS_OF_STATE = Set.of(
            "status",
            "isResolved",
            "isFixed",
            "isFalsePositive",
            "isAllowlisted",
            "isArchived",
            "allowlistType",
            "expiresBefore",
            "isOverdue",
            "dueBefore",
            "fixedFrom",
            "fixedTo",
            "isFixedLate",
            "openOn",
            "fromDate",
            "toDate");

    private static final Set<String> FILTERS_OF_SCANS = Set.of("repository", "repositoryIds", "teamIds", "tool");

    /** Whether a new rule would find things that happened before it existed. It passes over those. */
    boolean looksBack() {
        return this == OVERDUE || this == SCAN_STOPPED || this == WEEKLY_DIGEST;
    }

    /** Whether a rule of this type may have the filter of this name. */
    public boolean takesFilter(String name) {
        return this == SCAN_STOPPED ? FILTERS_OF_SCANS.contains(name) : !FILTERS_OF_STATE.contains(name);
    }

    /** Returns null if the type takes no {@code days}. */
    public @Nullable Long defaultDays() {
        return switch (this) {
            case DUE_SOON -> Long.valueOf(3);
            case EXCEPTION_EXPIRING, SCAN_STOPPED -> Long.valueOf(7);
            default -> null;
        };
    }

    public boolean allows(Recipient recipient) {
        return switch (recipient) {
            case OWNING_TEAM, APPROVERS -> true;
            case ASSIGNEE -> this != SCAN_STOPPED;
            case REQUESTER -> this == EXCEPTION_DECIDED || this == EXCEPTION_EXPIRING;
        };
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
