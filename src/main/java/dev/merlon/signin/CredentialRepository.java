package dev.merlon.signin;

import dev.merlon.domain.Ids;
import dev.merlon.infra.sql.Columns;
import java.time.Clock;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.jdbc.core.RowMapper;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Repository;

/** Reads and writes the current tenant's credentials. Deleting one deletes its sessions. */
@Repository
class CredentialRepository {
    private static final RowMapper<Credential> CREDENTIAL = (row, index) -> new Credential(
            row.getObject("id", UUID.class),
            row.getObject("user_id", UUID.class),
            row.getString("password_hash"),
            row.getString("server_url"));

    private final JdbcClient jdbc;
    private final Clock clock;

    CredentialRepository(JdbcClient jdbc, Clock clock) {
        this.jdbc = jdbc;
        this.clock = clock;
    }

    Optional<Credential> find(UUID userId, Credential.Type type) {
        return jdbc.sql("select * from credential where user_id = ? and type = ?")
                .params(userId, type.name())
                .query(CREDENTIAL)
                .optional();
    }

    Optional<Credential> findBySubject(String subject) {
        return jdbc.sql("select * from credential where subject = ?")
                .param(subject)
                .query(CREDENTIAL)
                .optional();
    }

    List<UUID> idsOf(UUID userId) {
        return jdbc.sql("select id from credential where user_id = ?")
                .param(userId)
                .query(Columns.FIRST_ID)
                .list();
    }

    /** Returns those of the users who have a credential. */
    List<UUID> findHolders(Collection<UUID> userIds) {
        return jdbc.sql("select user_id from credential where user_id = any(?)")
                .param(userIds.toArray(UUID[]::new))
                .query(Columns.FIRST_ID)
                .list();
    }

    List<UUID> idsOf(Credential.Type type) {
        return jdbc.sql("select id from credential where type = ?")
                .param(type.name())
                .query(Columns.FIRST_ID)
                .list();
    }

    /** Returns the new credential's id. */
    UUID replacePassword(UUID userId, String hash, String serverUrl) {
        delete(userId, Credential.Type.PASSWORD);
        UUID id = Ids.newId(clock.instant());
        jdbc.sql(
                        "insert into credential (id, user_id, type, password_hash, server_url) values (?, ?, 'PASSWORD', ?, ?)")
                .params(id, userId, hash, serverUrl)
                .update();
        return id;
    }

    /** Returns the new credential's id. */
    UUID insertSubject(UUID userId, String subject) {
        UUID id = Ids.newId(clock.instant());
        jdbc.sql("insert into credential (id, user_id, type, subject) values (?, ?, 'OIDC', ?)")
                .params(id, userId, subject)
                .update();
        return id;
    }

    /** Whether the user was deactivated only because their groups at the provider gave no role. */
    boolean hasLostRole(UUID userId) {
        return jdbc.sql("select exists (select from credential where user_id = ? and has_lost_role)")
                .param(userId)
                .query(Boolean.class)
                .single();
    }

    void setLostRole(UUID userId, boolean hasLostRole) {
        jdbc.sql("update credential set has_lost_role = ? where user_id = ? and type = 'OIDC'")
                .params(hasLostRole, userId)
                .update();
    }

    void setServerUrl(UUID id, String serverUrl) {
        jdbc.sql("update credential set server_url = ? where id = ?")
                .params(serverUrl, id)
                .update();
    }

    void delete(UUID userId, Credential.Type type) {
        jdbc.sql("delete from credential where user_id = ? and type = ?")
                .params(userId, type.name())
                .update();
    }

    void deleteAll(Credential.Type type) {
        jdbc.sql("delete from credential where type = ?").param(type.name()).update();
    }
}
