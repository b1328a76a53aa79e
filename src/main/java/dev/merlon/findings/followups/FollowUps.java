package dev.merlon.findings.followups;

import dev.merlon.findings.StoredJson;
import dev.merlon.findings.events.EventLog;
import dev.merlon.findings.events.EventType;
import dev.merlon.model.FindingId;
import dev.merlon.platform.sql.Columns;
import dev.merlon.tenancy.Turns;
import java.time.Clock;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Records what has been done about findings, with its event. */
@Service
public class FollowUps {
    private final JdbcClient jdbc;
    private final EventLog events;
    private final Turns turns;
    private final Clock clock;

    FollowUps(JdbcClient jdbc, EventLog events, Turns turns, Clock clock) {
        this.jdbc = jdbc;
        this.events = events;
        this.turns = turns;
        this.clock = clock;
    }

    /**
     * Changes a finding's record, and takes its subject's turn for the rest of the current transaction. So no call to
     * another server may follow in that. A change that changes nothing writes no event.
     *
     * @param userId null for the server's own work
     */
    @Transactional
    public FollowUp change(FindingId id, @Nullable UUID userId, UnaryOperator<FollowUp> change) {
        turns.take(List.of(jdbc.sql("select subject_id from finding where id = ?")
                .param(id.value())
                .query(UUID.class)
                .single()));
        FollowUp before = FollowUp.read(jdbc.sql("select follow_up from finding where id = ?")
                .param(id.value())
                .query(String.class)
                .optional()
                .orElse(null));
        FollowUp after = change.apply(before);
        if (!after.equals(before)) {
            jdbc.sql(
                            "update finding set (follow_up, has_ticket, has_pull_request, auto_fix_state, decided_at) = (?, ?, ?, ?, ?) where id = ?")
                    .params(
                            StoredJson.text(after),
                            after.ticket() != null,
                            !after.autofix().pullRequests().isEmpty()
                                    || !after.review().pullRequests().isEmpty(),
                            after.autofix().state().name(),
                            Columns.timestamp(clock.instant()),
                            id.value())
                    .update();
            events.addAbout(
                    id,
                    !Objects.equals(before.ticket(), after.ticket())
                            ? EventType.TICKET_CREATED
                            : before.autofix().equals(after.autofix())
                                    ? EventType.FINDING_UPDATED
                                    : EventType.AUTOFIX_UPDATED,
                    userId);
        }
        return after;
    }
}
