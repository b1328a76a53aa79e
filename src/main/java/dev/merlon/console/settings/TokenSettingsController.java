package dev.merlon.console.settings;

import dev.merlon.audit.Audited;
import dev.merlon.catalog.RepositoryIdValidator;
import dev.merlon.console.Form;
import dev.merlon.console.Pages;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.identity.ServiceAccount;
import dev.merlon.identity.ServiceAccountService;
import dev.merlon.infra.errors.MerlonException;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.servlet.View;

/** Creates and revokes the tokens of service accounts. */
@Controller
@RequestMapping(TokenSettingsController.PATH)
class TokenSettingsController {
    static final String PATH = "/app/settings/tokens";

    private final ServiceAccountService accounts;
    private final RepositoryIdValidator repositoryIds;
    private final SettingsLookups lookups;
    private final Pages pages;

    TokenSettingsController(
            ServiceAccountService accounts, RepositoryIdValidator repositoryIds, SettingsLookups lookups, Pages pages) {
        this.accounts = accounts;
        this.repositoryIds = repositoryIds;
        this.lookups = lookups;
        this.pages = pages;
    }

    @GetMapping
    @Requires(Permission.AUDIT)
    View list(Form query) {
        return pages.show(
                "settings/tokens/list",
                Map.of(
                        "accounts",
                        accounts.list(lookups.page(query, "service accounts")),
                        "teams",
                        lookups.teams(),
                        "repositories",
                        lookups.repositories()));
    }

    @GetMapping("/new")
    @Requires(Permission.ADMIN)
    View createForm() {
        return pages.show("settings/tokens/create", Map.of("teams", lookups.teams()));
    }

    @PostMapping
    @Requires(Permission.ADMIN)
    @Audited("create-service-account")
    View create(Form form) {
        List<Permission> scopes = form.choices("scopes", Permission.class);
        if (scopes.isEmpty()) {
            throw MerlonException.badField("scopes", "must have at least one box ticked");
        }
        RepositoryChoices repositories = lookups.repositories();
        List<String> ids = form.lines("repositoryIds").stream()
                .map(name -> repositories.idOf("repositoryIds", name))
                .toList();
        Set<UUID> teamIds = lookups.chosenTeams(form);
        ServiceAccountService.Issued issued = accounts.create(ServiceAccount.AccountSettings.validated(
                form.text("name"),
                form.optional("platform"),
                scopes,
                ids.isEmpty() ? null : repositoryIds.requireAll("repositoryIds", ids),
                teamIds.isEmpty() ? null : teamIds,
                form.time("expiresAt")));
        return pages.show(
                "component/shownOnce", Map.of("label", "The new token", "value", issued.token(), "doneUrl", PATH));
    }

    @PostMapping("/{accountId}/revoke")
    @Requires(Permission.ADMIN)
    @Audited("revoke-service-account")
    View revoke(@PathVariable String accountId) {
        accounts.revoke(accountId);
        return Pages.redirect(PATH, "The token has been revoked.");
    }
}
