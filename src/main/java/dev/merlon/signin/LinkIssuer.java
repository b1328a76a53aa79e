package dev.merlon.signin;

import static java.util.Objects.requireNonNull;

import com.google.common.net.InetAddresses;
import dev.merlon.audit.AuditContext;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Role;
import dev.merlon.identity.TenantService;
import dev.merlon.identity.User;
import dev.merlon.identity.UserDirectory;
import dev.merlon.identity.UserService;
import dev.merlon.identity.UserSettings;
import dev.merlon.infra.crypto.BearerTokens;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.tenancy.SubjectLocks;
import dev.merlon.tenancy.Tenant;
import dev.merlon.tenancy.TenantContext;
import dev.merlon.tenancy.TenantNames;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;
import org.springframework.web.util.UriComponentsBuilder;

/**
 * Issues one-time links. A {@code serverUrl} must come from a request that was authenticated, never from a visitor's,
 * who could otherwise have a link lead to a port of their choice.
 */
@Service
public class LinkIssuer {
    private static final Duration INVITATION_LIFETIME = Duration.ofDays(7);
    private static final Duration LIFETIME = Duration.ofHours(24);
    private static final Duration MAILED_LIFETIME = Duration.ofHours(1);

    /** A new link. Its URL is known only now. */
    public record IssuedLink(String url, Instant expiresAt) {}

    /** A new user, and where they first sign in. There is no URL for a user who is created deactivated. */
    public record Invitation(User user, @Nullable String url) {}

    private final OneTimeLinkRepository links;
    private final CredentialRepository credentials;
    private final SignInSettingsService settings;
    private final UserService users;
    private final UserDirectory directory;
    private final TenantService tenants;
    private final SubjectLocks locks;
    private final Clock clock;

    LinkIssuer(
            OneTimeLinkRepository links,
            CredentialRepository credentials,
            SignInSettingsService settings,
            UserService users,
            UserDirectory directory,
            TenantService tenants,
            SubjectLocks locks,
            Clock clock) {
        this.links = links;
        this.credentials = credentials;
        this.settings = settings;
        this.users = users;
        this.directory = directory;
        this.tenants = tenants;
        this.locks = locks;
        this.clock = clock;
    }

    /** Creates a user. If passwords are off, there is none to choose, and the URL is that of the sign-in page. */
    public Invitation invite(UserSettings given, Caller issuer, String serverUrl) {
        return locks.inLockedTransaction(UserService.LOCK, () -> {
            User user = users.create(given);
            if (!user.active()) {
                return new Invitation(user, null);
            }
            return new Invitation(
                    user,
                    settings.passwordsEnabled()
                            ? issue(LinkPurpose.INVITATION, user.id(), issuer, INVITATION_LIFETIME, serverUrl)
                                    .url()
                            : serverUrl + SignInPaths.SIGN_IN);
        });
    }

    /** Replaces a user's links with a new one, which is an invitation again if they have never signed in. */
    public IssuedLink issueReset(String userId, Caller issuer, String serverUrl) {
        return locks.inLockedTransaction(UserService.LOCK, () -> {
            User user = directory.get(userId);
            if (!user.active()) {
                throw MerlonException.conflict(user.email() + " is deactivated; set active to true first");
            }
            if (!settings.passwordsEnabled()) {
                throw MerlonException.conflict("passwords are turned off; PATCH /admin/sign_in turns them on");
            }
            links.deleteAllOf(user.id());
            return credentials.idsOf(user.id()).isEmpty()
                    ? issue(LinkPurpose.INVITATION, user.id(), issuer, INVITATION_LIFETIME, serverUrl)
                    : issue(LinkPurpose.RESET, user.id(), issuer, LIFETIME, serverUrl);
        });
    }

    /** Replaces the link that the operator last issued for this tenant. */
    public IssuedLink issueAdminLink(Tenant tenant, String serverUrl) {
        AuditContext.setTenant(tenant.id());
        return TenantContext.call(
                tenant.id(),
                () -> locks.inLockedTransaction(UserService.LOCK, () -> {
                    links.deleteAll(LinkPurpose.ADMIN);
                    return issue(LinkPurpose.ADMIN, null, null, LIFETIME, serverUrl);
                }));
    }

    /** Returns nothing if the tenant has an admin. */
    public Optional<IssuedLink> issueFirstAdminLink(Tenant tenant, String serverUrl) {
        return TenantContext.call(
                tenant.id(),
                () -> locks.inLockedTransaction(
                        UserService.LOCK,
                        () -> directory.findActiveByRole(Role.ADMIN).isEmpty()
                                ? Optional.of(issue(LinkPurpose.FIRST_ADMIN, null, null, LIFETIME, serverUrl))
                                : Optional.<IssuedLink>empty()));
    }

    /** Leaves the user's other links alone, since anyone can ask for this one. Returns nothing without a password. */
    Optional<IssuedLink> issueMailedReset(String email) {
        return locks.inLockedTransaction(
                UserService.LOCK,
                () -> directory
                        .findByEmail(email)
                        .filter(user -> user.active() && settings.passwordsEnabled())
                        .flatMap(user -> credentials.find(user.id(), Credential.Type.PASSWORD))
                        .map(password -> issue(
                                LinkPurpose.RESET,
                                password.userId(),
                                null,
                                MAILED_LIFETIME,
                                requireNonNull(password.serverUrl()))));
    }

    /** The issuer sees the link and could use it themselves, so it lasts only as long as they are an admin. */
    private IssuedLink issue(
            LinkPurpose purpose, @Nullable UUID userId, @Nullable Caller issuer, Duration lifetime, String serverUrl) {
        // The issuer may have been demoted while this request waited for the lock.
        if (issuer != null
                && issuer.user() != null
                && !directory.get(issuer.accountId().toString()).isActiveAdmin()) {
            throw MerlonException.forbidden("you are no longer an admin");
        }
        String token = BearerTokens.generate();
        Instant expiresAt = clock.instant().plus(lifetime);
        links.insert(token, purpose, userId, issuer == null ? null : issuer.accountId(), expiresAt);
        return new IssuedLink(onTenantsHost(serverUrl) + SignInPaths.LINK + "?token=" + token, expiresAt);
    }

    /** The operator may call on any host, and a host that a user once used may have been given up. */
    private String onTenantsHost(String serverUrl) {
        List<String> hosts = tenants.get(TenantContext.current().toString()).hosts();
        UriComponentsBuilder url = UriComponentsBuilder.fromUriString(serverUrl);
        if (hosts.contains(TenantNames.canonical(requireNonNull(url.build().getHost())))) {
            return serverUrl;
        }
        // A name that other machines can look up is the best choice.
        Comparator<String> localLast = Comparator.<String, Boolean>comparing(InetAddresses::isUriInetAddress)
                .thenComparing(host -> host.equals("localhost"));
        return url.host(Collections.min(hosts, localLast)).build().toUriString();
    }
}
