package dev.merlon.identity;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.domain.Ids;
import dev.merlon.infra.crypto.BearerTokens;
import dev.merlon.infra.errors.Validate;
import jakarta.persistence.Entity;
import jakarta.persistence.Id;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** An identity within a tenant, with one token and a set of permissions. */
@Entity
public class ServiceAccount {
    /**
     * The settings of an account, fixed when it is created.
     *
     * @param platform a label for the system that uses the token
     * @param repositoryIds the repositories that the token may access, or null for all
     * @param teamIds the teams to whose findings the token is limited, or null for no such limit
     */
    public record AccountSettings(
            String name,
            String platform,
            Set<Permission> scopes,
            @Nullable Set<UUID> repositoryIds,
            @Nullable Set<UUID> teamIds,
            @Nullable Instant expiresAt) {

        public static final List<String> PLATFORMS =
                List.of("Merlon", "GitHub", "GitLab", "Bitbucket", "Azure", "Jira", "Linear", "Asana", "AWS", "GCP");

        /** Validates what a caller gave, and fills in the defaults. */
        public static AccountSettings validated(
                @Nullable String name,
                @Nullable String platform,
                @Nullable List<Permission> scopes,
                @Nullable Set<UUID> repositoryIds,
                @Nullable Set<UUID> teamIds,
                @Nullable Instant expiresAt) {
            return new AccountSettings(
                    Validate.name("name", name, 200),
                    Validate.choice("platform", requireNonNullElse(platform, "Merlon"), PLATFORMS),
                    scopes == null || scopes.isEmpty() ? Set.of(Permission.READ) : Set.copyOf(scopes),
                    repositoryIds,
                    teamIds,
                    expiresAt);
        }
    }

    @Id
    private UUID id;

    private String name;
    private String platform;

    @SuppressWarnings("UnusedVariable") // Queries read it.
    private byte[] tokenHash;

    private List<String> scopes;
    private @Nullable List<UUID> repositoryIds;
    private @Nullable List<UUID> teamIds;
    private Instant createdAt;
    private @Nullable Instant expiresAt;
    private @Nullable Instant lastUsedAt;

    protected ServiceAccount() {}

    ServiceAccount(AccountSettings settings, String token, Instant now) {
        this.id = Ids.newId(now);
        this.name = settings.name();
        this.platform = settings.platform();
        this.tokenHash = BearerTokens.hash(token);
        this.scopes = settings.scopes().stream().map(Permission::name).toList();
        this.repositoryIds = settings.repositoryIds() == null ? null : List.copyOf(settings.repositoryIds());
        this.teamIds = settings.teamIds() == null ? null : List.copyOf(settings.teamIds());
        this.createdAt = now;
        this.expiresAt = settings.expiresAt();
    }

    public UUID id() {
        return id;
    }

    public AccountSettings settings() {
        return new AccountSettings(
                name,
                platform,
                scopes.stream().map(Permission::valueOf).collect(Collectors.toCollection(TreeSet::new)),
                repositoryIds == null ? null : new TreeSet<>(repositoryIds),
                teamIds == null ? null : new TreeSet<>(teamIds),
                expiresAt);
    }

    public Instant createdAt() {
        return createdAt;
    }

    /** Updated at most once a minute. */
    public @Nullable Instant lastUsedAt() {
        return lastUsedAt;
    }
}
