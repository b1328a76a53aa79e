package dev.merlon.identity;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.audit.AuditContext;
import dev.merlon.domain.Ids;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import dev.merlon.tenancy.SubjectLocks;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Service;

/** Creates and changes the current tenant's users. {@link UserDirectory} looks them up. */
@Service
public class UserService {
    /** Changes to users hold this lock. Without it, two admins could demote each other at the same moment. */
    public static final List<UUID> LOCK = List.of(Ids.fromName("users"));

    private static final int MAX_NAME_LENGTH = 254;

    private final UserRepository users;
    private final PersonalTokenRepository tokens;
    private final SubjectLocks locks;
    private final ApplicationEventPublisher events;
    private final Clock clock;

    UserService(
            UserRepository users,
            PersonalTokenRepository tokens,
            SubjectLocks locks,
            ApplicationEventPublisher events,
            Clock clock) {
        this.users = users;
        this.tokens = tokens;
        this.locks = locks;
        this.events = events;
        this.clock = clock;
    }

    /** Creates a user, in the current transaction if there is one. Without a name, the email address serves as one. */
    public User create(UserSettings settings) {
        String email = EmailAddresses.require("email", settings.email());
        Role role = Validate.required("role", settings.role());
        Instant now = clock.instant();
        User user = apply(settings, new User(Ids.newId(now), email, email, role, Set.of(), true, now));
        return locks.inLockedTransaction(LOCK, () -> {
            requireUnusedEmail(user);
            StoredUser stored = users.saveAndFlush(new StoredUser(user));
            announce(null, user);
            return stored.toUser();
        });
    }

    /** Changes a user, in the current transaction if there is one. Deactivation revokes their personal tokens. */
    public User update(UUID id, UserSettings settings) {
        return locks.inLockedTransaction(LOCK, () -> {
            StoredUser stored = get(id);
            User before = stored.toUser();
            User after = apply(settings, before);
            requireUnusedEmail(after);
            if (before.isActiveAdmin()
                    && !after.isActiveAdmin()
                    && !users.existsByRoleAndActiveTrueAndIdNot(Role.ADMIN, id)) {
                throw MerlonException.conflict(
                        before.email() + " is the last active admin; make another user an admin first");
            }
            stored.set(after);
            users.flush();
            if (!after.active()) {
                tokens.deleteAllOf(id);
            }
            announce(before, after);
            return after;
        });
    }

    private StoredUser get(UUID id) {
        return users.findById(id).orElseThrow(() -> MerlonException.notFound("user", id));
    }

    /** Takes every user out of a team that the current transaction deletes. */
    public void removeFromTeam(UUID teamId) {
        users.removeFromTeam(teamId);
    }

    private static User apply(UserSettings given, User old) {
        return new User(
                old.id(),
                given.email() == null ? old.email() : EmailAddresses.require("email", given.email()),
                given.name() == null ? old.name() : Validate.name("name", given.name(), MAX_NAME_LENGTH),
                requireNonNullElse(given.role(), old.role()),
                new TreeSet<>(requireNonNullElse(given.teamIds(), old.teamIds())),
                requireNonNullElse(given.active(), old.active()),
                old.createdAt());
    }

    private void requireUnusedEmail(User user) {
        users.findByEmail(user.email())
                .filter(holder -> !holder.id().equals(user.id()))
                .ifPresent(holder -> {
                    throw MerlonException.conflict(
                                    "email " + Validate.quoted(user.email()) + " already belongs to another user")
                            .with("name", "email")
                            .with("userId", holder.id());
                });
    }

    private void announce(@Nullable User before, User after) {
        AuditContext.setTarget(after.id());
        AuditContext.addDetail("email", after.email());
        AuditContext.addDetail("role", after.role());
        AuditContext.addDetail("teamIds", after.teamIds());
        AuditContext.addDetail("active", after.active());
        events.publishEvent(new UserChanged(before, after));
    }
}
