package dev.merlon.identity;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.merlon.domain.TenantId;
import dev.merlon.infra.crypto.BearerTokens;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.tenancy.Tenant;
import dev.merlon.tenancy.TenantContext;
import dev.merlon.tenancy.TenantNames;
import dev.merlon.tenancy.TenantRepository;
import jakarta.servlet.http.HttpServletRequest;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HexFormat;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Finds a request's tenant from its host name, and its caller from its bearer token. */
@Component
public class TokenAuthenticator {
    /** How long another node may still accept a revoked service account, or serve a changed tenant. */
    private static final Duration CACHE_TTL = Duration.ofSeconds(2);

    private static final Duration LAST_USE_PRECISION = Duration.ofMinutes(1);

    private record SessionCheck(Supplier<Caller> caller) {}

    private record Credential(TenantId tenant, String tokenHash) {}

    private final Cache<String, Tenant> tenantsByHost = newCache();
    private final Cache<Credential, Supplier<Caller>> callers = newCache();
    private final TenantRepository tenants;
    private final ServiceAccountRepository accounts;
    private final PersonalTokenRepository personalTokens;
    private final TransactionTemplate transactions;
    private final Clock clock;

    TokenAuthenticator(
            TenantRepository tenants,
            ServiceAccountRepository accounts,
            PersonalTokenRepository personalTokens,
            TransactionTemplate transactions,
            Clock clock) {
        this.tenants = tenants;
        this.accounts = accounts;
        this.personalTokens = personalTokens;
        this.transactions = transactions;
        this.clock = clock;
    }

    /** Returns a supplier that authenticates the request. A long poll calls it again to notice a revoked token. */
    public Supplier<Caller> callerCheck(HttpServletRequest request) {
        if (request.getAttribute(SessionCheck.class.getName()) instanceof SessionCheck session) {
            return session.caller();
        }
        String host = request.getServerName();
        byte[] tokenHash = BearerTokens.hash(bearerToken(request));
        return () -> {
            Tenant tenant = tenantByHost(host);
            Caller caller = callerOf(tenant.id(), tokenHash);
            requireEnterprise(tenant);
            return caller;
        };
    }

    /** Gives {@link #callerCheck} its answer for a request that has a session in place of a token. */
    public static void setCallerCheck(HttpServletRequest request, Supplier<Caller> caller) {
        request.setAttribute(SessionCheck.class.getName(), new SessionCheck(caller));
    }

    /** Finds the tenant of a request that has no token, such as one for a signed URL. */
    public TenantId tenantOf(HttpServletRequest request) {
        Tenant tenant = tenantByHost(request.getServerName());
        requireEnterprise(tenant);
        return tenant.id();
    }

    public static boolean hasBearerToken(HttpServletRequest request) {
        return TokenHeaders.find(request).isPresent();
    }

    static String bearerToken(HttpServletRequest request) {
        return TokenHeaders.find(request)
                .orElseThrow(() -> MerlonException.unauthorized(
                        "a token is required: send the header " + TokenHeaders.expected(request)));
    }

    void clearCaches() {
        tenantsByHost.invalidateAll();
        callers.invalidateAll();
    }

    private Tenant tenantByHost(String host) {
        return tenantsByHost.get(
                TenantNames.canonical(host),
                name -> tenants.findByHost(name).orElseThrow(TokenAuthenticator::unknownToken));
    }

    private Caller callerOf(TenantId tenant, byte[] tokenHash) {
        Caller caller = callers.get(
                        new Credential(tenant, HexFormat.of().formatHex(tokenHash)),
                        key -> TenantContext.call(
                                tenant, () -> transactions.execute(status -> load(tenant, tokenHash))))
                .get();
        if (caller.expiresAt() != null && !caller.expiresAt().isAfter(clock.instant())) {
            String replacement = caller.user() == null ? "service account" : "personal token";
            throw MerlonException.unauthorized(
                    "the token expired at " + caller.expiresAt() + "; make a new " + replacement);
        }
        return caller;
    }

    /** A service account never changes, so it is cached whole. A user's role and teams are read for every request. */
    private Supplier<Caller> load(TenantId tenant, byte[] tokenHash) {
        Instant now = clock.instant();
        Instant stale = now.minus(LAST_USE_PRECISION);
        ServiceAccount account = accounts.findByTokenHash(tokenHash).orElse(null);
        if (account != null) {
            accounts.updateLastUsed(account.id(), now, stale);
            Caller caller = Caller.of(tenant, account);
            return () -> caller;
        }
        PersonalToken token = personalTokens.findByTokenHash(tokenHash).orElseThrow(TokenAuthenticator::unknownToken);
        personalTokens.updateLastUsed(token.id(), now, stale);
        return () -> TenantContext.call(tenant, () -> personalTokens.findActiveUser(token.id()))
                .map(user -> Caller.of(tenant, user.toUser(), token))
                .orElseThrow(TokenAuthenticator::unknownToken);
    }

    /** An unknown host gets the same error as an unknown token, so the API does not show which tenants exist. */
    private static MerlonException unknownToken() {
        return MerlonException.unauthorized(
                "the token is unknown, revoked, or not for this host; the host name chooses the tenant");
    }

    private static void requireEnterprise(Tenant tenant) {
        if (!tenant.plan().equals(Tenant.ENTERPRISE)) {
            throw MerlonException.forbidden(
                    "the API is for enterprise tenants, and this tenant's plan is " + tenant.plan());
        }
    }

    /** A miss throws and so is not cached: a new tenant or token works at once on every node. */
    private static <K, V> Cache<K, V> newCache() {
        return Caffeine.newBuilder()
                .expireAfterWrite(CACHE_TTL)
                .maximumSize(100_000)
                .build();
    }
}
