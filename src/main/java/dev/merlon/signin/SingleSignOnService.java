package dev.merlon.signin;

import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import com.google.common.collect.Sets;
import dev.merlon.identity.EmailAddresses;
import dev.merlon.identity.Role;
import dev.merlon.identity.User;
import dev.merlon.identity.UserDirectory;
import dev.merlon.identity.UserService;
import dev.merlon.identity.UserSettings;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.signin.oidc.OidcClient;
import dev.merlon.signin.oidc.OidcFlow;
import dev.merlon.signin.oidc.OidcIdentity;
import dev.merlon.tenancy.SubjectLocks;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** Signs users in through the tenant's OIDC provider, and gives them the role and teams of their groups each time. */
@Service
public class SingleSignOnService {
    private final OidcFlow flow;
    private final SignInSettingsService settings;
    private final CredentialRepository credentials;
    private final OneTimeLinkRepository links;

    private final SignInThrottle throttle;
    private final UserService users;
    private final UserDirectory directory;
    private final SignInAudit audit;
    private final SubjectLocks locks;

    SingleSignOnService(
            OidcFlow flow,
            SignInSettingsService settings,
            CredentialRepository credentials,
            OneTimeLinkRepository links,
            SignInThrottle throttle,
            UserService users,
            UserDirectory directory,
            SignInAudit audit,
            SubjectLocks locks) {
        this.flow = flow;
        this.settings = settings;
        this.credentials = credentials;
        this.links = links;

        this.throttle = throttle;
        this.users = users;
        this.directory = directory;
        this.audit = audit;
        this.locks = locks;
    }

    /** Returns the provider's URL to which the browser must go. */
    public String start(HttpServletRequest request, HttpServletResponse response) {
        Visitor visitor = Visitor.of(request);
        OidcClient client = clientOf(settings.requireProvider(), visitor);
        throttle.countSingleSignOn(visitor);
        return flow.start(client, request, response);
    }

    /** Handles the browser's return from the provider, and returns the id of the user's credential. */
    public UUID finish(HttpServletRequest request, HttpServletResponse response) {
        Visitor visitor = Visitor.of(request);
        OidcProviderRepository.Row provider = settings.requireProvider();
        OidcIdentity identity = flow.finish(clientOf(provider, visitor), request, response);
        throttle.singleSignOnFinished(visitor);
        return locks.inLockedTransaction(UserService.LOCK, () -> {
                    if (!settings.requireProvider().settings().equals(provider.settings())) {
                        throw MerlonException.conflict("the sign-in settings changed just now; try again");
                    }
                    return admit(identity, provider.settings(), visitor);
                })
                .orElseThrow(() -> MerlonException.forbidden(
                        "your account has no access to Merlon; ask an admin to invite you, or to add you to a group"));
    }

    /** Returns nothing if the person gets no role. That commits too, since it takes away the access that they still have. */
    private Optional<UUID> admit(OidcIdentity identity, OidcSettings provider, Visitor visitor) {
        Optional<Credential> known = credentials.findBySubject(identity.subject());
        User existing = known.isPresent() ? directory.get(known.get().userId().toString()) : userToLink(identity);
        if (existing != null && !existing.active() && !(known.isPresent() && credentials.hasLostRole(existing.id()))) {
            throw MerlonException.forbidden("your account has been deactivated; ask an admin to activate it");
        }
        boolean isLastAdmin = existing != null && existing.isActiveAdmin() && !settings.hasOtherAdmin(existing);
        Optional<Role> role = isLastAdmin ? Optional.of(Role.ADMIN) : provider.roleFor(identity.groups(), existing);
        if (role.isEmpty()) {
            if (known.isPresent() && existing != null && existing.active()) {
                deactivate(existing, visitor);
            }
            return Optional.empty();
        }
        Set<UUID> teamIds = provider.teamsFor(identity.groups())
                .map(mapped -> Sets.intersection(mapped, settings.existingTeamIds()))
                .orElse(null);
        User user = existing == null
                ? users.create(new UserSettings(identity.email(), identity.name(), role.get(), teamIds, true))
                : users.update(existing.id(), new UserSettings(null, null, role.get(), teamIds, true));
        audit.record(
                "sign-in", user, visitor, Map.of("method", "oidc", "role", user.role(), "teamIds", user.teamIds()));
        // A reactivation has ended the tie to the provider's account.
        if (known.isPresent() && existing != null && existing.active()) {
            return Optional.of(known.get().id());
        }
        // An invitation that is still lying in a mailbox has served its purpose.
        links.deleteAllOf(user.id());
        return Optional.of(credentials.insertSubject(user.id(), identity.subject()));
    }

    /** Ends their sessions, tokens, password and notices alike, until they sign in with a role again. */
    private void deactivate(User user, Visitor visitor) {
        users.update(user.id(), new UserSettings(null, null, null, null, false));
        credentials.setLostRole(user.id(), true);
        audit.record("lose-role", user, visitor, Map.of("role", user.role()));
    }

    /** At a person's first sign-in, returns the user who has their address, or null if there is none. */
    private @Nullable User userToLink(OidcIdentity identity) {
        if (identity.email() == null) {
            throw MerlonException.forbidden("the provider sent no email address for your account");
        }
        if (!identity.isEmailVerified()) {
            throw MerlonException.forbidden(
                    "the provider has not verified your email address; verify it there, and try again");
        }
        String email = EmailAddresses.require("email", identity.email());
        // Lower-casing turns a few other characters into ASCII letters, such as the Kelvin sign into k.
        if (!Ascii.equalsIgnoreCase(email, identity.email().strip())
                && CharMatcher.ascii().matchesAllOf(email)) {
            throw MerlonException.forbidden("your email address has a character that only looks like a plain letter");
        }
        User user = directory.findByEmail(email).orElse(null);
        if (user != null && settings.hasUsedProvider(user)) {
            throw MerlonException.forbidden(
                    "your email address belongs to a user who signs in with another account at the provider; ask an admin");
        }
        return user;
    }

    private static OidcClient clientOf(OidcProviderRepository.Row provider, Visitor visitor) {
        OidcSettings settings = provider.settings();
        return new OidcClient(
                settings.issuer(),
                settings.clientId(),
                provider.clientSecret(),
                settings.scopes(),
                settings.groupsClaim(),
                visitor.serverUrl() + SignInPaths.SSO_CALLBACK);
    }
}
