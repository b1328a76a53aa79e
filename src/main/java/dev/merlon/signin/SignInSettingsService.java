package dev.merlon.signin;

import dev.merlon.audit.AuditContext;
import dev.merlon.catalog.owners.Team;
import dev.merlon.catalog.owners.TeamService;
import dev.merlon.identity.Role;
import dev.merlon.identity.User;
import dev.merlon.identity.UserDirectory;
import dev.merlon.identity.UserService;
import dev.merlon.infra.StoredJson;
import dev.merlon.infra.errors.ErrorKind;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import dev.merlon.signin.oidc.OidcDiscovery;
import dev.merlon.signin.sessions.SessionService;
import dev.merlon.tenancy.SubjectLocks;
import java.util.Collection;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** How the current tenant's users sign in. No change here can leave the tenant without an admin who can. */
@Service
public class SignInSettingsService {
    private static final String AUDIT_TARGET = "sign_in";
    private static final int MAX_SECRET_LENGTH = 2_000;

    /** The ways of signing in that a tenant offers. At least one is on. */
    public record SignInMethods(
            boolean passwordsEnabled, @Nullable OidcSettings oidc) {}

    private final OidcProviderRepository providers;
    private final CredentialRepository credentials;
    private final OneTimeLinkRepository links;
    private final SessionService sessions;
    private final OidcDiscovery discovery;
    private final UserDirectory users;
    private final TeamService teams;
    private final SubjectLocks locks;

    SignInSettingsService(
            OidcProviderRepository providers,
            CredentialRepository credentials,
            OneTimeLinkRepository links,
            SessionService sessions,
            OidcDiscovery discovery,
            UserDirectory users,
            TeamService teams,
            SubjectLocks locks) {
        this.providers = providers;
        this.credentials = credentials;
        this.links = links;
        this.sessions = sessions;
        this.discovery = discovery;
        this.users = users;
        this.teams = teams;
        this.locks = locks;
    }

    /** Leaves out the teams that have been deleted since they were mapped. */
    @Transactional(readOnly = true)
    public SignInMethods get() {
        return providers
                .find()
                .map(row ->
                        new SignInMethods(row.passwordsEnabled(), row.settings().withOnlyTeams(existingTeamIds())))
                .orElse(new SignInMethods(true, null));
    }

    /** Returns those of the users who have chosen a password, or have signed in through the provider. */
    @Transactional(readOnly = true)
    public Set<UUID> findRegistered(Collection<UUID> userIds) {
        return Set.copyOf(credentials.findHolders(userIds));
    }

    /** Sets or replaces the provider, after reading its discovery document. */
    public SignInMethods putProvider(OidcRequest request) {
        String secret = Validate.optionalText("clientSecret", request.clientSecret(), Integer.MAX_VALUE)
                .strip();
        if (secret.length() > MAX_SECRET_LENGTH) {
            throw MerlonException.badField("clientSecret", "is longer than " + MAX_SECRET_LENGTH + " characters");
        }
        OidcSettings settings =
                request.toSettings(given -> teams.requireAll("groups.teamIds", given), discovery::verifiedIssuer);
        AuditContext.setTarget(AUDIT_TARGET);
        AuditContext.addDetail("issuer", settings.issuer());
        AuditContext.addDetail("clientId", settings.clientId());
        AuditContext.addDetail("defaultRole", settings.defaultRole());
        AuditContext.addDetail("groups", StoredJson.text(settings.groups()));
        return locks.inLockedTransaction(UserService.LOCK, () -> {
            Optional<OidcProviderRepository.Row> sameClient = providers
                    .find()
                    .filter(old -> old.settings().issuer().equals(settings.issuer())
                            && old.settings().clientId().equals(settings.clientId()));
            if (sameClient.isEmpty()) {
                if (!passwordsEnabled()) {
                    throw MerlonException.conflict(
                            "nobody has signed in with this issuer and client yet; turn passwords"
                                    + " on before you change either, and off again afterwards");
                }
                // A stored secret is never sent to a new issuer.
                Validate.text("clientSecret", secret, MAX_SECRET_LENGTH);
                // A subject means something only at its own issuer, and some issuers give each client its own.
                credentials.deleteAll(Credential.Type.OIDC);
            }
            providers.save(settings, secret.isEmpty() ? sameClient.orElseThrow().clientSecret() : secret);
            return get();
        });
    }

    /** Removes the provider, which turns passwords on and ends the sessions that it started. */
    public SignInMethods deleteProvider() {
        AuditContext.setTarget(AUDIT_TARGET);
        return locks.inLockedTransaction(UserService.LOCK, () -> {
            if (!providers.delete()) {
                throw noProvider();
            }
            credentials.deleteAll(Credential.Type.OIDC);
            return get();
        });
    }

    /** Turning passwords off ends the sessions that they started, and the links that would set one. */
    public SignInMethods setPasswordsEnabled(boolean enabled) {
        AuditContext.setTarget(AUDIT_TARGET);
        AuditContext.addDetail("passwordsEnabled", enabled);
        return locks.inLockedTransaction(UserService.LOCK, () -> {
            if (!enabled) {
                if (users.findActiveByRole(Role.ADMIN).stream().noneMatch(this::hasUsedProvider)) {
                    throw MerlonException.conflict("no admin has signed in through an OIDC provider yet, so turning"
                            + " passwords off could lock everyone out");
                }
                sessions.endAllOf(credentials.idsOf(Credential.Type.PASSWORD));
                links.deleteAll(LinkPurpose.INVITATION);
                links.deleteAll(LinkPurpose.RESET);
            }
            providers.setPasswordsEnabled(enabled);
            return get();
        });
    }

    @Transactional(readOnly = true)
    boolean passwordsEnabled() {
        return providers
                .find()
                .map(OidcProviderRepository.Row::passwordsEnabled)
                .orElse(true);
    }

    @Transactional(readOnly = true)
    void requirePasswordsEnabled() {
        if (!passwordsEnabled()) {
            throw MerlonException.forbidden("passwords are turned off here; use single sign-on");
        }
    }

    @Transactional(readOnly = true)
    OidcProviderRepository.Row requireProvider() {
        return providers.find().orElseThrow(SignInSettingsService::noProvider);
    }

    void turnPasswordsOn() {
        providers.setPasswordsEnabled(true);
    }

    /** Whether an active admin other than this user has a way to sign in. An invitation is not yet one. */
    boolean hasOtherAdmin(User user) {
        boolean passwordsCount = passwordsEnabled();
        return users.findActiveByRole(Role.ADMIN).stream()
                .filter(admin -> !admin.id().equals(user.id()))
                .anyMatch(admin -> hasUsedProvider(admin)
                        || (passwordsCount
                                && credentials
                                        .find(admin.id(), Credential.Type.PASSWORD)
                                        .isPresent()));
    }

    Set<UUID> existingTeamIds() {
        return teams.findAll().stream().map(Team::id).collect(Collectors.toSet());
    }

    boolean hasUsedProvider(User user) {
        return credentials.find(user.id(), Credential.Type.OIDC).isPresent();
    }

    private static MerlonException noProvider() {
        return MerlonException.of(ErrorKind.NOT_FOUND, "single sign-on is not set up");
    }
}
