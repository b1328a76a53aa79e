package dev.merlon.identity;

import dev.merlon.audit.AuditContext;
import dev.merlon.domain.Ids;
import dev.merlon.infra.crypto.BearerTokens;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.PageRequest;
import dev.merlon.infra.paging.SortOrder;
import java.time.Clock;
import java.time.Instant;
import java.util.Set;
import java.util.UUID;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;
import org.springframework.transaction.support.TransactionTemplate;

/** Creates, lists and revokes the current tenant's service accounts. */
@Service
public class ServiceAccountService {
    /** A new account, with the only copy of its token. */
    public record Issued(ServiceAccount account, String token) {}

    private final ServiceAccountRepository accounts;
    private final TokenAuthenticator authenticator;
    private final TransactionTemplate transactions;
    private final ApplicationEventPublisher events;
    private final Clock clock;

    ServiceAccountService(
            ServiceAccountRepository accounts,
            TokenAuthenticator authenticator,
            TransactionTemplate transactions,
            ApplicationEventPublisher events,
            Clock clock) {
        this.accounts = accounts;
        this.authenticator = authenticator;
        this.transactions = transactions;
        this.events = events;
        this.clock = clock;
    }

    public Issued create(ServiceAccount.AccountSettings settings) {
        if (settings.repositoryIds() != null && settings.repositoryIds().isEmpty()) {
            throw MerlonException.badField(
                    "repositoryIds", "is empty; name a repository, or leave it out to allow all");
        }
        if (settings.teamIds() != null && settings.teamIds().isEmpty()) {
            throw MerlonException.badField("teamIds", "is empty; name a team, or leave it out to allow all");
        }
        Instant now = clock.instant();
        if (settings.expiresAt() != null && !settings.expiresAt().isAfter(now)) {
            throw MerlonException.badValue("expiresAt", settings.expiresAt().toString(), "is not in the future");
        }
        String token = BearerTokens.generate();
        ServiceAccount account = new ServiceAccount(settings, token, now);
        AuditContext.setTarget(account.id());
        AuditContext.addDetail("name", settings.name());
        AuditContext.addDetail("scopes", settings.scopes());
        AuditContext.addDetail("repositoryIds", settings.repositoryIds());
        AuditContext.addDetail("teamIds", settings.teamIds());
        AuditContext.addDetail("expiresAt", settings.expiresAt());
        return new Issued(accounts.save(account), token);
    }

    @Transactional(readOnly = true)
    public Page<ServiceAccount> list(PageRequest page) {
        return page.fetch(accounts, Specification.unrestricted(), SortOrder.ASC, ServiceAccount::id);
    }

    public void revoke(String id) {
        AuditContext.setTarget(id);
        transactions.executeWithoutResult(status -> {
            UUID revoked = Ids.parse(id)
                    .filter(parsed -> accounts.revoke(parsed) > 0)
                    .orElseThrow(() -> MerlonException.notFound("service account", id));
            events.publishEvent(new ServiceAccountRevoked(revoked));
        });
        authenticator.clearCaches();
    }

    ServiceAccount createAdmin(String token) {
        ServiceAccount.AccountSettings settings =
                new ServiceAccount.AccountSettings("admin", "Merlon", Set.of(Permission.ADMIN), null, null, null);
        ServiceAccount account = new ServiceAccount(settings, token, clock.instant());
        AuditContext.addDetail("serviceAccountId", account.id());
        return accounts.save(account);
    }
}
