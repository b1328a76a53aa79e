package dev.merlon.tenancy;

import dev.merlon.model.TenantId;
import dev.merlon.platform.ApiException;
import java.time.Instant;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/**
 * The service account behind a request. A controller method receives it by declaring a parameter of this type.
 *
 * @param repositoryIds the repositories to which the token is limited, or null for no limit
 */
public record Caller(
        TenantId tenant,
        UUID accountId,
        String accountName,
        Set<Scope> scopes,
        @Nullable Set<UUID> repositoryIds,
        @Nullable Instant expiresAt) {
    /** For the server's own work, which reaches the whole tenant. */
    public Caller(TenantId tenant, UUID accountId, Set<Scope> scopes) {
        this(tenant, accountId, "Merlon", scopes, null, null);
    }

    public boolean has(Scope scope) {
        return scopes.contains(scope) || scopes.contains(Scope.ADMIN);
    }

    public boolean reaches(@Nullable UUID repositoryId) {
        return repositoryIds == null || (repositoryId != null && repositoryIds.contains(repositoryId));
    }

    /** For acts whose effect is not confined to a repository. */
    public void requireWholeTenant(String act) {
        if (repositoryIds != null) {
            throw ApiException.forbidden("a token that is limited to repositories cannot " + act);
        }
    }
}
