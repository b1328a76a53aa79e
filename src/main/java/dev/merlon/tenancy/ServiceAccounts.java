package dev.merlon.tenancy;

import dev.merlon.model.Ids;
import dev.merlon.platform.ApiException;
import dev.merlon.platform.paging.Page;
import dev.merlon.platform.paging.PageRequest;
import dev.merlon.platform.paging.SortOrder;
import dev.merlon.tenancy.audit.Act;
import java.time.Clock;
import java.time.Instant;
import java.util.Set;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/** The current tenant's tokens. */
@Service
public class ServiceAccounts {
    /** A new account, with the only copy of its token. */
    public record Issued(ServiceAccount account, String token) {}

    private final ServiceAccountStore store;
    private final Authenticator authenticator;
    private final TransactionTemplate transactions;
    private final Clock clock;

    ServiceAccounts(
            ServiceAccountStore store, Authenticator authenticator, TransactionTemplate transactions, Clock clock) {
        this.store = store;
        this.authenticator = authenticator;
        this.transactions = transactions;
        this.clock = clock;
    }

    public Issued create(ServiceAccount.Terms terms) {
        Instant now = clock.instant();
        if (terms.expiresAt() != null && !terms.expiresAt().isAfter(now)) {
            throw ApiException.badValue("expiresAt", terms.expiresAt().toString(), "is not in the future");
        }
        String token = Tokens.generate();
        ServiceAccount account = new ServiceAccount(terms, token, now);
        Act.on(account.id());
        Act.note("name", terms.name());
        Act.note("scopes", terms.scopes());
        Act.note("repositoryIds", terms.repositoryIds());
        Act.note("expiresAt", terms.expiresAt());
        return new Issued(store.save(account), token);
    }

    @Transactional(readOnly = true)
    public Page<ServiceAccount> list(PageRequest page) {
        return page.fetch(store, Specification.unrestricted(), SortOrder.ASC, ServiceAccount::id);
    }

    public void revoke(String id) {
        Act.on(id);
        if (transactions.execute(status -> Ids.parse(id).map(store::revoke).orElse(0)) == 0) {
            throw ApiException.notFound("service account", id);
        }
        authenticator.forgetAll();
    }

    ServiceAccount createAdmin(String token) {
        ServiceAccount.Terms terms = new ServiceAccount.Terms("admin", "Merlon", Set.of(Scope.ADMIN), null, null);
        ServiceAccount account = new ServiceAccount(terms, token, clock.instant());
        Act.note("serviceAccountId", account.id());
        return store.save(account);
    }
}
