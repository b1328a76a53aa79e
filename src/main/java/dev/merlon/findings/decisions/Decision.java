package dev.merlon.findings.decisions;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import dev.merlon.domain.Severity;
import dev.merlon.domain.vex.Justification;
import dev.merlon.findings.AllowlistType;
import dev.merlon.findings.PriorityLabel;
import dev.merlon.findings.history.HistoryNote;
import dev.merlon.findings.history.HistoryType;
import dev.merlon.infra.Patch;
import java.time.Instant;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** What a person can decide or say about findings. A job stores it as JSON, so the components must keep their names. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "decision")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Decision.AddAllowlist.class, name = "allowlist"),
    @JsonSubTypes.Type(value = Decision.RemoveAllowlist.class, name = "unallowlist"),
    @JsonSubTypes.Type(value = Decision.SetOverrides.class, name = "override"),
    @JsonSubTypes.Type(value = Decision.ExtendDueDate.class, name = "extend"),
    @JsonSubTypes.Type(value = Decision.Assign.class, name = "assign"),
    @JsonSubTypes.Type(value = Decision.Comment.class, name = "comment"),
    @JsonSubTypes.Type(value = Decision.Undo.class, name = "undo")
})
public sealed interface Decision {
    /** Returns the decision with its free text changed, as for masking. */
    Decision mapText(UnaryOperator<String> change);

    HistoryNote toHistoryNote();

    /** Returns the id of the one advisory that the decision is about, in upper case. Null means the whole finding. */
    default @Nullable String advisory() {
        return null;
    }

    /** Returns the time from which the decision would have no effect, or null if there is none. */
    default @Nullable Instant endsAt() {
        return this instanceof AddAllowlist allowlist
                ? allowlist.expiresAt()
                : this instanceof ExtendDueDate extension ? extension.dueAt() : null;
    }

    /** An allowlist of a whole package or image leaves the allowlists of single advisories as they are. */
    record AddAllowlist(
            AllowlistType type,
            String reason,
            @Nullable Justification justification,
            @Nullable Instant expiresAt,
            @Override @Nullable String advisory)
            implements Decision {
        @Override
        public Decision mapText(UnaryOperator<String> change) {
            return new AddAllowlist(type, change.apply(reason), justification, expiresAt, advisory);
        }

        @Override
        public HistoryNote toHistoryNote() {
            return new HistoryNote(HistoryType.ALLOWLIST, reason, justification, expiresAt, null);
        }

        AddAllowlist endingAt(Instant time) {
            return new AddAllowlist(type, reason, justification, time, advisory);
        }
    }

    /** For a whole finding, this also overrules any suppression in a report. */
    record RemoveAllowlist(
            String reason, @Override @Nullable String advisory) implements Decision {
        @Override
        public Decision mapText(UnaryOperator<String> change) {
            return new RemoveAllowlist(change.apply(reason), advisory);
        }

        @Override
        public HistoryNote toHistoryNote() {
            return new HistoryNote(HistoryType.UNALLOWLIST, reason);
        }
    }

    /**
     * Sets or clears the overrides and the notes that are given.
     *
     * @param coversNewAdvisories whether giving an override its current value extends it to advisories that came later
     */
    record SetOverrides(
            Patch<Severity> severity, Patch<PriorityLabel> priority, Patch<String> notes, boolean coversNewAdvisories)
            implements Decision {
        @Override
        public Decision mapText(UnaryOperator<String> change) {
            return new SetOverrides(severity, priority, notes.map(change), coversNewAdvisories);
        }

        @Override
        public HistoryNote toHistoryNote() {
            return new HistoryNote(HistoryType.OVERRIDE, null);
        }
    }

    /** Moves the due date of the finding, or of the advisories that the decider saw. It replaces an earlier extension. */
    record ExtendDueDate(Instant dueAt, String reason) implements Decision {
        @Override
        public Decision mapText(UnaryOperator<String> change) {
            return new ExtendDueDate(dueAt, change.apply(reason));
        }

        @Override
        public HistoryNote toHistoryNote() {
            return new HistoryNote(HistoryType.EXTEND, reason);
        }
    }

    /** The assignee is an email address in lower case, or null for nobody. */
    record Assign(@Nullable String assignee) implements Decision {
        @Override
        public Decision mapText(UnaryOperator<String> change) {
            return this;
        }

        @Override
        public HistoryNote toHistoryNote() {
            return new HistoryNote(HistoryType.ASSIGN, null);
        }
    }

    /** Puts back what an action replaced, on the findings about which nothing has been decided since. */
    record Undo(UUID undoId) implements Decision {
        @Override
        public Decision mapText(UnaryOperator<String> change) {
            return this;
        }

        @Override
        public HistoryNote toHistoryNote() {
            return new HistoryNote(HistoryType.UNDO, null);
        }
    }

    /** A comment that only repeats its author's last entry is not added again, so a request is safe to retry. */
    record Comment(String text) implements Decision {
        @Override
        public Decision mapText(UnaryOperator<String> change) {
            return new Comment(change.apply(text));
        }

        @Override
        public HistoryNote toHistoryNote() {
            return new HistoryNote(HistoryType.COMMENT, text);
        }
    }
}
