package dev.merlon.signin;

import dev.merlon.identity.ServiceAccountRevoked;
import dev.merlon.identity.User;
import dev.merlon.identity.UserChanged;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.signin.sessions.SessionService;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/** Keeps sessions, links and credentials in step with a user, in the transaction that changes the user. */
@Component
class UserChangeListener {
    private final CredentialRepository credentials;
    private final OneTimeLinkRepository links;
    private final SessionService sessions;
    private final SignInSettingsService settings;

    UserChangeListener(
            CredentialRepository credentials,
            OneTimeLinkRepository links,
            SessionService sessions,
            SignInSettingsService settings) {
        this.credentials = credentials;
        this.links = links;
        this.sessions = sessions;
        this.settings = settings;
    }

    @EventListener
    void onChange(UserChanged change) {
        User before = change.before();
        User user = change.after();
        if (user.isActiveAdmin()) {
            links.deleteAll(LinkPurpose.FIRST_ADMIN);
        }
        if (before == null) {
            return;
        }
        if (before.isActiveAdmin() && !user.isActiveAdmin()) {
            requireAnotherAdmin(user);
            links.deleteIssuedBy(user.id());
        }
        if (!before.active() && !user.active()) {
            // An admin has left the user deactivated, which the provider must not undo.
            credentials.setLostRole(user.id(), false);
        }
        if (before.active() != user.active()) {
            // Also at reactivation, in case a sign-in finished just after the deactivation.
            sessions.endAllOf(credentials.idsOf(user.id()));
        }
        if (!before.active() && user.active()) {
            // Someone who returns may have a new account at the provider.
            credentials.delete(user.id(), Credential.Type.OIDC);
        }
        if (!user.active() || !user.email().equals(before.email())) {
            links.deleteAllOf(user.id());
        }
    }

    @EventListener
    void onRevoked(ServiceAccountRevoked account) {
        links.deleteIssuedBy(account.id());
    }

    private void requireAnotherAdmin(User user) {
        if (!credentials.idsOf(user.id()).isEmpty() && !settings.hasOtherAdmin(user)) {
            throw MerlonException.conflict(
                    user.email() + " is the last admin who can sign in; have another admin sign in first");
        }
    }
}
