package dev.merlon.actions;

import java.util.Locale;

/** What can be done to many findings at once. The database stores the constant's name. */
public enum ActionType {
    ALLOWLIST,
    UNALLOWLIST,
    OVERRIDE,
    EXTEND,
    ASSIGN,
    COMMENT,
    TICKET,
    UNDO;

    public boolean isUndoable() {
        return this != COMMENT && this != TICKET && this != UNDO;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
