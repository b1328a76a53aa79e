package dev.merlon.parsers.generic;

import org.jspecify.annotations.Nullable;

/** What a generic file says has become of a finding. */
enum Status {
    OPEN(null),
    FIXED(null),
    FALSE_POSITIVE("Marked as a false positive in the report"),
    ACCEPTED("Marked as an accepted risk in the report"),
    OUT_OF_SCOPE("Marked as out of scope in the report"),
    DUPLICATE("Marked as a duplicate in the report"),
    INACTIVE("Marked as inactive in the report");

    private final @Nullable String suppression;

    Status(@Nullable String suppression) {
        this.suppression = suppression;
    }

    /** Returns why the finding is suppressed, or null if it is not. */
    @Nullable
    String suppression() {
        return suppression;
    }

    static Status of(Row row) {
        return switch (row.keyword(Field.STATUS)) {
            case "" -> ofFlags(row);
            case "open", "new", "active", "triaged", "confirmed", "inprogress", "reopened", "unresolved", "notfixed" ->
                OPEN;
            case "fixed", "resolved", "closed", "mitigated", "remediated" -> FIXED;
            case "falsepositive" -> FALSE_POSITIVE;
            case "accepted", "riskaccepted", "acceptedrisk", "wontfix" -> ACCEPTED;
            case "outofscope" -> OUT_OF_SCOPE;
            case "duplicate" -> DUPLICATE;
            default ->
                throw row.invalid(Field.STATUS, "open, fixed, false positive, accepted, out of scope or duplicate");
        };
    }

    /** DefectDojo also sets {@code is_mitigated} on a false positive, so the decisions are tested first. */
    private static Status ofFlags(Row row) {
        if (row.flag(Field.FALSE_POSITIVE, false)) {
            return FALSE_POSITIVE;
        }
        if (row.flag(Field.OUT_OF_SCOPE, false)) {
            return OUT_OF_SCOPE;
        }
        if (row.flag(Field.IS_MITIGATED, false)) {
            return FIXED;
        }
        if (row.flag(Field.RISK_ACCEPTED, false)) {
            return ACCEPTED;
        }
        if (row.flag(Field.DUPLICATE, false)) {
            return DUPLICATE;
        }
        return row.flag(Field.ACTIVE, true) ? OPEN : INACTIVE;
    }
}
