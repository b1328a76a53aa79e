package dev.merlon.tenancy;

import static java.util.Objects.requireNonNull;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.merlon.model.TenantId;
import dev.merlon.platform.ApiException;
import dev.merlon.platform.crypto.CurrentKeys;
import dev.merlon.platform.crypto.Key;
import dev.merlon.platform.crypto.Sealer;
import dev.merlon.platform.crypto.Signer;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.Map;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Each tenant's own keys. They are stored sealed by the master key, so a new master key only re-wraps them. */
@Component
class TenantKeys implements CurrentKeys {
    private static final int FIRST_KEY_ID = 1;

    private enum Purpose {
        HASHING,
        SEALING,
        SIGNING
    }

    private final Cache<TenantId, Map<Purpose, Map<Integer, Key>>> opened =
            Caffeine.newBuilder().maximumSize(10_000).build();
    private final Installation installation;
    private final JdbcClient jdbc;
    private final TransactionTemplate transactions;

    TenantKeys(Installation installation, JdbcClient jdbc, TransactionTemplate transactions) {
        this.installation = installation;
        this.jdbc = jdbc;
        this.transactions = transactions;
    }

    /** Findings' identities are hashed with this key, so it is never replaced. */
    @Override
    public Key hashingKey() {
        return requireNonNull(keysFor(Purpose.HASHING).get(FIRST_KEY_ID));
    }

    @Override
    public Signer signer() {
        return new Signer(keysFor(Purpose.SIGNING));
    }

    @Override
    public Sealer sealer() {
        return new Sealer(keysFor(Purpose.SEALING));
    }

    void create() {
        for (Purpose purpose : Purpose.values()) {
            byte[] wrapped = installation
                    .masterKey()
                    .wrap(Key.randomBytes(Key.LENGTH), TenantContext.current(), purpose.name(), FIRST_KEY_ID);
            jdbc.sql("insert into tenant_key (purpose, key_id, wrapped) values (?, ?, ?)")
                    .params(purpose.name(), FIRST_KEY_ID, wrapped)
                    .update();
        }
    }

    private Map<Integer, Key> keysFor(Purpose purpose) {
        // Loaded outside the cache's own lock: a thread that waits there may hold the connection that the loader needs.
        Map<Purpose, Map<Integer, Key>> keys = opened.getIfPresent(TenantContext.current());
        if (keys == null) {
            keys = transactions.execute(status -> load());
            opened.put(TenantContext.current(), keys);
        }
        Map<Integer, Key> found = keys.get(purpose);
        if (found == null) {
            throw ApiException.unauthorized("this tenant has been deleted");
        }
        return found;
    }

    private Map<Purpose, Map<Integer, Key>> load() {
        Map<Purpose, Map<Integer, Key>> keys = new EnumMap<>(Purpose.class);
        jdbc.sql("select purpose, key_id, wrapped from tenant_key").query((RowCallbackHandler) row -> {
            Purpose purpose = Purpose.valueOf(row.getString("purpose"));
            int id = row.getInt("key_id");
            Key key = installation
                    .masterKey()
                    .unwrap(row.getBytes("wrapped"), TenantContext.current(), purpose.name(), id);
            keys.computeIfAbsent(purpose, absent -> new HashMap<>()).put(id, key);
        });
        return keys;
    }
}
