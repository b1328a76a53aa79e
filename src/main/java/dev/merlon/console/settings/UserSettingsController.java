package dev.merlon.console.settings;

import static java.util.Objects.requireNonNull;

import dev.merlon.audit.Audited;
import dev.merlon.console.Display;
import dev.merlon.console.Form;
import dev.merlon.console.Pages;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.PersonalTokenService;
import dev.merlon.identity.Requires;
import dev.merlon.identity.Role;
import dev.merlon.identity.User;
import dev.merlon.identity.UserDirectory;
import dev.merlon.identity.UserService;
import dev.merlon.identity.UserSettings;
import dev.merlon.infra.errors.Validate;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.web.ServerUrl;
import dev.merlon.signin.LinkIssuer;
import dev.merlon.signin.SignInSettingsService;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.servlet.View;

/** Invites, changes and deactivates users. */
@Controller
@RequestMapping(UserSettingsController.PATH)
class UserSettingsController {
    static final String PATH = "/app/settings/users";

    private final UserService users;
    private final UserDirectory directory;
    private final PersonalTokenService tokens;
    private final SignInSettingsService signIn;
    private final LinkIssuer links;
    private final SettingsLookups lookups;
    private final Pages pages;

    UserSettingsController(
            UserService users,
            UserDirectory directory,
            PersonalTokenService tokens,
            SignInSettingsService signIn,
            LinkIssuer links,
            SettingsLookups lookups,
            Pages pages) {
        this.users = users;
        this.directory = directory;
        this.tokens = tokens;
        this.signIn = signIn;
        this.links = links;
        this.lookups = lookups;
        this.pages = pages;
    }

    @GetMapping
    @Requires(Permission.AUDIT)
    View list(Form query) {
        String text = query.text("q");
        List<Role> roles = query.choices("role", Role.class);
        Set<UUID> teamIds = lookups.chosenTeams(query);
        String status = query.optional("status");
        Boolean active = status == null
                ? null
                : Validate.choice("status", status, List.of("active", "deactivated"))
                        .equals("active");
        Page<User> found = directory.search(
                text, roles, teamIds, active, lookups.page(query, "users", text, roles, teamIds, query.text("status")));
        return pages.show(
                "settings/users/list",
                Map.of(
                        "users",
                        found,
                        "registered",
                        signIn.findRegistered(found.map(User::id).items()),
                        "teams",
                        lookups.teams()));
    }

    @GetMapping("/new")
    @Requires(Permission.ADMIN)
    View inviteForm() {
        return pages.show("settings/users/invite", Map.of("teams", lookups.teams()));
    }

    @PostMapping
    @Requires(Permission.ADMIN)
    @Audited("create-user")
    View invite(Form form, Caller caller) {
        LinkIssuer.Invitation invitation =
                links.invite(settingsOf(form, form.optional("name")), caller, ServerUrl.ofCurrentRequest());
        return showLink("Send this link to " + invitation.user().email(), requireNonNull(invitation.url()));
    }

    @GetMapping("/{userId}")
    @Requires(Permission.AUDIT)
    View details(@PathVariable String userId) {
        User user = directory.get(userId);
        return pages.show(
                "settings/users/edit",
                Map.of(
                        "user",
                        user,
                        "teams",
                        lookups.teams(),
                        "tokens",
                        tokens.findAllOf(user.id()),
                        "usesPasswords",
                        signIn.get().passwordsEnabled()));
    }

    @PostMapping("/{userId}")
    @Requires(Permission.ADMIN)
    @Audited("change-user")
    View change(@PathVariable String userId, Form form, Caller caller) {
        User user = directory.get(userId);
        form.requireUnchanged(user);
        return afterChange(users.update(user.id(), settingsOf(form, form.text("name"))), "saved", caller);
    }

    @PostMapping("/{userId}/deactivate")
    @Requires(Permission.ADMIN)
    @Audited("change-user")
    View deactivate(@PathVariable String userId, Caller caller) {
        return afterChange(setActive(userId, false), "deactivated", caller);
    }

    @PostMapping("/{userId}/activate")
    @Requires(Permission.ADMIN)
    @Audited("change-user")
    View activate(@PathVariable String userId, Caller caller) {
        return afterChange(setActive(userId, true), "activated", caller);
    }

    @PostMapping("/{userId}/reset")
    @Requires(Permission.ADMIN)
    @Audited("issue-password-reset")
    View issueReset(@PathVariable String userId, Caller caller) {
        LinkIssuer.IssuedLink link = links.issueReset(userId, caller, ServerUrl.ofCurrentRequest());
        return showLink("This link works once, until " + Display.time(link.expiresAt()), link.url());
    }

    @PostMapping("/{userId}/tokens/{tokenId}/revoke")
    @Requires(Permission.ADMIN)
    @Audited("revoke-user-token")
    View revokeToken(@PathVariable String userId, @PathVariable String tokenId) {
        tokens.revoke(directory.get(userId).id(), tokenId);
        return Pages.redirect(PATH, "The token has been revoked.");
    }

    private UserSettings settingsOf(Form form, @Nullable String name) {
        return new UserSettings(
                form.text("email"), name, form.choice("role", Role.class), lookups.chosenTeams(form), null);
    }

    private User setActive(String userId, boolean active) {
        return users.update(directory.get(userId).id(), new UserSettings(null, null, null, null, active));
    }

    /** An admin who gives up their own role can no longer open the list. */
    private static View afterChange(User user, String outcome, Caller caller) {
        boolean hasLeft = user.id().equals(caller.accountId()) && !user.isActiveAdmin();
        return Pages.redirect(hasLeft ? "/app" : PATH, user.name() + " has been " + outcome + ".");
    }

    private View showLink(String label, String url) {
        return pages.show("component/shownOnce", Map.of("label", label, "value", url, "doneUrl", PATH));
    }
}
