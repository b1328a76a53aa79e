package dev.merlon.api.admin;

import dev.merlon.catalog.owners.TeamService;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.identity.Role;
import dev.merlon.identity.User;
import dev.merlon.identity.UserDirectory;
import dev.merlon.identity.UserService;
import dev.merlon.identity.UserSettings;
import dev.merlon.infra.Patch;
import dev.merlon.infra.paging.PageParameters;
import dev.merlon.infra.paging.PageRequest;
import dev.merlon.infra.paging.Pager;
import dev.merlon.infra.web.Reply;
import dev.merlon.infra.web.ServerUrl;
import dev.merlon.infra.web.request.AlsoAccepts;
import dev.merlon.signin.LinkIssuer;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/admin/users")
@Tag(name = "Administration")
class UserController {
    private static final String ACTION = "manage users";

    @AlsoAccepts(User.class)
    record NewUser(
            @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable
            String email,

            @Schema(description = "The email address by default") @Nullable
            String name,

            @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable
            Role role,

            @Schema(description = "Ids or slugs of teams") @Nullable
            List<String> teamIds,

            @Schema(description = "True by default") @Nullable
            Boolean active) {}

    @AlsoAccepts(User.class)
    record UserChanges(
            @Schema(implementation = String.class) Patch<String> email,
            @Schema(implementation = String.class) Patch<String> name,
            @Schema(implementation = Role.class) Patch<Role> role,

            @Schema(implementation = String[].class, description = "Ids or slugs of teams; replaces the list")
            Patch<List<String>> teamIds,

            @Schema(implementation = Boolean.class, description = "False deactivates the user")
            Patch<Boolean> active) {}

    @ParameterObject
    record UserFilter(
            @Nullable String email,
            List<Role> role,

            @Parameter(description = "Ids or slugs of teams")
            List<String> teamIds,

            @Nullable Boolean active) {}

    record NewUserReply(
            User user,

            @Schema(
                    description =
                            "Where the user first signs in. It works once, and is shown only here. Absent for a deactivated user")
            @Nullable
            String invitationUrl)
            implements Reply {}

    record UserReply(User user) implements Reply {}

    record UserPage(List<User> users, String nextToken, int numItems) implements Reply {}

    private final UserService users;
    private final UserDirectory directory;
    private final TeamService teams;
    private final LinkIssuer links;
    private final Pager pager;

    UserController(UserService users, UserDirectory directory, TeamService teams, LinkIssuer links, Pager pager) {
        this.links = links;
        this.users = users;
        this.directory = directory;
        this.teams = teams;
        this.pager = pager;
    }

    @PostMapping
    @Requires(Permission.ADMIN)
    @Operation(summary = "Create a user, and the link that invites them")
    NewUserReply createUser(@RequestBody NewUser body, Caller caller) {
        caller.requireWholeTenant(ACTION);
        LinkIssuer.Invitation invitation = links.invite(
                new UserSettings(body.email(), body.name(), body.role(), teamIds(body.teamIds()), body.active()),
                caller,
                ServerUrl.ofCurrentRequest());
        return new NewUserReply(invitation.user(), invitation.url());
    }

    @GetMapping
    @Requires({Permission.ADMIN, Permission.AUDIT})
    @Operation(summary = "List users")
    UserPage listUsers(UserFilter filter, PageParameters paging, Caller caller) {
        caller.requireWholeTenant(ACTION);
        PageRequest page = pager.request(paging, List.of("users", filter));
        return directory
                .list(filter.email(), filter.role(), teamIds(filter.teamIds()), filter.active(), page)
                .toReply(UserPage::new);
    }

    @GetMapping("/{userId}")
    @Requires({Permission.ADMIN, Permission.AUDIT})
    @Operation(summary = "Read a user")
    UserReply getUser(@PathVariable String userId, Caller caller) {
        caller.requireWholeTenant(ACTION);
        return new UserReply(directory.get(userId));
    }

    @PatchMapping("/{userId}")
    @Requires(Permission.ADMIN)
    @Operation(summary = "Change or deactivate a user; an absent field is kept")
    UserReply changeUser(@PathVariable String userId, @RequestBody UserChanges body, Caller caller) {
        caller.requireWholeTenant(ACTION);
        UUID id = directory.get(userId).id();
        UserSettings settings = new UserSettings(
                body.email().nonNullValue("email").orElse(null),
                body.name().nonNullValue("name").orElse(null),
                body.role().nonNullValue("role").orElse(null),
                body.teamIds().isGiven() ? teamIds(body.teamIds().value()) : null,
                body.active().nonNullValue("active").orElse(null));
        return new UserReply(users.update(id, settings));
    }

    private Set<UUID> teamIds(@Nullable List<String> given) {
        return given == null ? Set.of() : teams.requireAll("teamIds", given);
    }
}
