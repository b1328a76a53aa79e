package dev.merlon.signin;

import dev.merlon.infra.crypto.BearerTokens;
import dev.merlon.infra.sql.Columns;
import java.time.Instant;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Reads and writes the current tenant's one-time links. Only a hash of a link's token is stored. */
@Repository
class OneTimeLinkRepository {
    /** The user is null for a link that makes an admin. */
    record Row(LinkPurpose purpose, @Nullable UUID userId) {}

    private final JdbcClient jdbc;

    OneTimeLinkRepository(JdbcClient jdbc) {
        this.jdbc = jdbc;
    }

    void insert(String token, LinkPurpose purpose, @Nullable UUID userId, @Nullable UUID issuerId, Instant expiresAt) {
        jdbc.sql("""
                insert into one_time_link (user_id, issuer_id, token_hash, purpose, expires_at)
                values (cast(? as uuid), cast(? as uuid), ?, ?, ?)""")
                .param(userId)
                .param(issuerId)
                .params(BearerTokens.hash(token), purpose.name(), Columns.timestamp(expiresAt))
                .update();
    }

    Optional<Row> find(String token, Instant now) {
        return jdbc.sql("select purpose, user_id from one_time_link where token_hash = ? and expires_at > ?")
                .params(BearerTokens.hash(token), Columns.timestamp(now))
                .query((row, index) ->
                        new Row(LinkPurpose.valueOf(row.getString("purpose")), row.getObject("user_id", UUID.class)))
                .optional();
    }

    void deleteAllOf(UUID userId) {
        jdbc.sql("delete from one_time_link where user_id = ?").param(userId).update();
    }

    void deleteIssuedBy(UUID issuerId) {
        jdbc.sql("delete from one_time_link where issuer_id = ?")
                .param(issuerId)
                .update();
    }

    void deleteAll(LinkPurpose purpose) {
        jdbc.sql("delete from one_time_link where purpose = ?")
                .param(purpose.name())
                .update();
    }

    void deleteExpired(Instant now) {
        jdbc.sql("delete from one_time_link where expires_at <= ?")
                .param(Columns.timestamp(now))
                .update();
    }
}
