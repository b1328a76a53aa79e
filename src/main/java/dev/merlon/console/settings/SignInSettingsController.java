package dev.merlon.console.settings;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.audit.Audited;
import dev.merlon.console.Form;
import dev.merlon.console.Pages;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.identity.Role;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.web.ServerUrl;
import dev.merlon.signin.OidcRequest;
import dev.merlon.signin.OidcSettings;
import dev.merlon.signin.OidcSettings.GroupMapping;
import dev.merlon.signin.SignInPaths;
import dev.merlon.signin.SignInSettingsService;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.apache.commons.lang3.StringUtils;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.servlet.View;

/** Sets up single sign-on and its groups, and turns passwords on or off. */
@Controller
@RequestMapping(SignInSettingsController.PATH)
class SignInSettingsController {
    static final String PATH = "/app/settings/sign-in";

    private static final GroupMapping NEW_GROUP = new GroupMapping("", null, Set.of());
    private static final OidcSettings NO_PROVIDER =
            new OidcSettings("", "", "", List.of("openid", "email", "profile"), "groups", null, List.of());

    private final SignInSettingsService signIn;
    private final SettingsLookups lookups;
    private final Pages pages;

    SignInSettingsController(SignInSettingsService signIn, SettingsLookups lookups, Pages pages) {
        this.signIn = signIn;
        this.lookups = lookups;
        this.pages = pages;
    }

    @GetMapping
    @Requires(Permission.AUDIT)
    View overview() {
        return pages.show("settings/signIn/overview", Map.of("methods", signIn.get(), "teams", lookups.teams()));
    }

    @PostMapping("/passwords/on")
    @Requires(Permission.ADMIN)
    @Audited("change-sign-in")
    View turnPasswordsOn() {
        signIn.setPasswordsEnabled(true);
        return Pages.redirect(PATH, "Passwords have been turned on.");
    }

    @PostMapping("/passwords/off")
    @Requires(Permission.ADMIN)
    @Audited("change-sign-in")
    View turnPasswordsOff() {
        signIn.setPasswordsEnabled(false);
        return Pages.redirect(PATH, "Passwords have been turned off.");
    }

    @GetMapping("/provider")
    @Requires(Permission.ADMIN)
    View providerForm() {
        OidcSettings stored = provider();
        return pages.show(
                "settings/signIn/provider",
                Map.of(
                        "oidc",
                        stored,
                        "version",
                        withoutGroups(stored),
                        "redirectUri",
                        ServerUrl.ofCurrentRequest() + SignInPaths.SSO_CALLBACK));
    }

    @PostMapping("/provider")
    @Requires(Permission.ADMIN)
    @Audited("put-oidc-provider")
    View saveProvider(Form form) {
        OidcSettings stored = provider();
        form.requireUnchanged(withoutGroups(stored));
        signIn.putProvider(new OidcRequest(
                form.text("issuer"),
                form.text("clientId"),
                form.optional("clientSecret"),
                form.optional("name"),
                List.of(StringUtils.split(form.text("scopes"))),
                form.optional("groupsClaim"),
                form.choice("defaultRole", Role.class),
                requestsOf(stored.groups())));
        return Pages.redirect(PATH, "Single sign-on has been saved.");
    }

    @PostMapping("/provider/delete")
    @Requires(Permission.ADMIN)
    @Audited("delete-oidc-provider")
    View deleteProvider() {
        signIn.deleteProvider();
        return Pages.redirect(PATH, "Single sign-on has been removed, and passwords are on.");
    }

    @GetMapping("/groups/{key}")
    @Requires(Permission.ADMIN)
    View groupForm(@PathVariable String key) {
        return pages.show(
                "settings/signIn/group",
                Map.of(
                        "key",
                        key,
                        "group",
                        ListEntries.find(provider().groups(), key, NEW_GROUP),
                        "teams",
                        lookups.teams()));
    }

    @PostMapping("/groups/{key}")
    @Requires(Permission.ADMIN)
    @Audited("put-oidc-provider")
    View saveGroup(@PathVariable String key, Form form) {
        GroupMapping group =
                new GroupMapping(form.text("group"), form.choice("role", Role.class), lookups.chosenTeams(form));
        changeGroups(groups -> ListEntries.put(groups, key, group));
        return Pages.redirect(PATH, "The group has been saved. It applies from each person's next sign-in.");
    }

    @PostMapping("/groups/{key}/delete")
    @Requires(Permission.ADMIN)
    @Audited("put-oidc-provider")
    View deleteGroup(@PathVariable String key) {
        changeGroups(groups -> ListEntries.remove(groups, key));
        return Pages.redirect(PATH, "The group has been removed.");
    }

    private OidcSettings provider() {
        return requireNonNullElse(signIn.get().oidc(), NO_PROVIDER);
    }

    private void changeGroups(UnaryOperator<List<GroupMapping>> change) {
        OidcSettings stored = signIn.get().oidc();
        if (stored == null) {
            throw MerlonException.conflict("single sign-on is not set up");
        }
        signIn.putProvider(new OidcRequest(
                stored.issuer(),
                stored.clientId(),
                null,
                stored.name(),
                stored.scopes(),
                stored.groupsClaim(),
                stored.defaultRole(),
                requestsOf(change.apply(stored.groups()))));
    }

    private static List<OidcRequest.GroupRequest> requestsOf(List<GroupMapping> groups) {
        return groups.stream()
                .map(group -> new OidcRequest.GroupRequest(
                        group.group(),
                        group.role(),
                        group.teamIds().stream().map(UUID::toString).toList()))
                .toList();
    }

    private static OidcSettings withoutGroups(OidcSettings oidc) {
        return new OidcSettings(
                oidc.name(),
                oidc.issuer(),
                oidc.clientId(),
                oidc.scopes(),
                oidc.groupsClaim(),
                oidc.defaultRole(),
                List.of());
    }
}
