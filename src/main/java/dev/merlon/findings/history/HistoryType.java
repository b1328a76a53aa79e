package dev.merlon.findings.history;

import java.util.Locale;

/** What an entry of a finding's history records. The database stores the constant's name. */
public enum HistoryType {
    // What scans did. These come from the event log.
    FOUND,
    FIXED,
    REOPENED,
    ARCHIVED,
    NEW_ADVISORY,
    REACHED_DEFAULT_BRANCH,
    UPDATED,

    // These are named after the actions that cause them.
    ALLOWLIST,
    UNALLOWLIST,
    OVERRIDE,
    ASSIGN,
    COMMENT,
    TICKET,
    EXTEND,
    UNDO,

    // What became of a request for an exception. An approved one has the type of its action.
    EXCEPTION_REQUESTED,
    EXCEPTION_REJECTED,
    EXCEPTION_WITHDRAWN,
    EXCEPTION_OUTDATED;

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
