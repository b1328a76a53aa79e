package dev.merlon.identity;

import dev.merlon.domain.Ids;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.PageRequest;
import dev.merlon.infra.paging.SortOrder;
import dev.merlon.tenancy.TenantContext;
import java.util.Collection;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Looks up the current tenant's users. Nothing is cached, so a change shows at once on every node. */
@Service
@Transactional(readOnly = true)
public class UserDirectory {
    private final UserRepository users;

    UserDirectory(UserRepository users) {
        this.users = users;
    }

    /** Also finds a deactivated user. */
    public Optional<User> findById(UUID id) {
        return users.findById(id).map(StoredUser::toUser);
    }

    /** Also finds deactivated users. */
    public List<User> findByIds(Collection<UUID> ids) {
        return toUsers(users.findAllById(ids));
    }

    /** Ignores letter case, and also finds a deactivated user. */
    public Optional<User> findByEmail(String email) {
        return users.findByEmail(EmailAddresses.canonical(email)).map(StoredUser::toUser);
    }

    /** Also finds deactivated users. The addresses must be in lower case. */
    public List<User> findByEmails(Collection<String> emails) {
        return toUsers(users.findByEmailIn(emails));
    }

    public List<User> findActiveByRole(Role role) {
        return toUsers(users.findByRoleAndActiveTrueOrderById(role));
    }

    /** Returns the active members of any of these teams, whatever their role. */
    public List<User> findActiveByTeams(Collection<UUID> teamIds) {
        return toUsers(users.findInTeams(teamIds.toArray(UUID[]::new))).stream()
                .filter(User::active)
                .toList();
    }

    public User get(String id) {
        return Ids.parse(id).flatMap(this::findById).orElseThrow(() -> MerlonException.notFound("user", id));
    }

    /** Lists users in order of creation. A null or empty filter is ignored. */
    public Page<User> list(
            @Nullable String email, List<Role> roles, Set<UUID> teamIds, @Nullable Boolean active, PageRequest page) {
        return list(
                (user, query, is) ->
                        email == null ? is.and() : is.equal(user.get("email"), EmailAddresses.canonical(email)),
                roles,
                teamIds,
                active,
                page);
    }

    /** Like {@link #list}, but the text may appear anywhere in the name or the email address. */
    public Page<User> search(
            String text, List<Role> roles, Set<UUID> teamIds, @Nullable Boolean active, PageRequest page) {
        String wanted = text.strip().toLowerCase(Locale.ROOT);
        return list(
                (user, query, is) -> is.or(
                        is.gt(is.locate(user.get("email"), wanted), 0),
                        is.gt(is.locate(is.lower(user.get("name")), wanted), 0)),
                roles,
                teamIds,
                active,
                page);
    }

    private Page<User> list(
            Specification<StoredUser> named,
            List<Role> roles,
            Set<UUID> teamIds,
            @Nullable Boolean active,
            PageRequest page) {
        List<UUID> members = users.findInTeams(teamIds.toArray(UUID[]::new)).stream()
                .map(StoredUser::id)
                .toList();
        Specification<StoredUser> filter = (user, query, is) -> is.and(
                roles.isEmpty() ? is.and() : user.get("role").in(roles),
                teamIds.isEmpty() ? is.and() : user.get("id").in(members),
                active == null ? is.and() : is.equal(user.get("active"), active));
        return page.fetch(users, filter.and(named), SortOrder.ASC, StoredUser::id)
                .map(StoredUser::toUser);
    }

    /** Returns the user as a caller with their present role and teams, or nothing if they are deactivated. */
    public Optional<Caller> callerOf(UUID userId) {
        return findById(userId).filter(User::active).map(user -> Caller.of(TenantContext.current(), user));
    }

    private static List<User> toUsers(List<StoredUser> stored) {
        return stored.stream().map(StoredUser::toUser).toList();
    }
}
