package dev.merlon.console.repositories;

import dev.merlon.audit.Audited;
import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.Policy;
import dev.merlon.catalog.PolicyService;
import dev.merlon.catalog.Repository;
import dev.merlon.catalog.RepositoryService;
import dev.merlon.catalog.RepositorySettings;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.console.Form;
import dev.merlon.console.Pages;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.servlet.View;
import tools.jackson.databind.json.JsonMapper;

/** Shows and changes what a repository's own policy sets differently from the default. */
@Controller
class RepositoryPolicyPageController {
    private static final String PATH = RepositoryLinks.LIST + "/{repositoryId}/policy";

    private final RepositoryService repositories;
    private final PolicyService policies;
    private final AccessScopeResolver scopes;
    private final JsonMapper json;
    private final Pages pages;

    RepositoryPolicyPageController(
            RepositoryService repositories,
            PolicyService policies,
            AccessScopeResolver scopes,
            JsonMapper json,
            Pages pages) {
        this.repositories = repositories;
        this.policies = policies;
        this.scopes = scopes;
        this.json = json;
        this.pages = pages;
    }

    @GetMapping(PATH)
    @Requires(Permission.READ)
    View policyPage(@PathVariable String repositoryId, Caller caller) {
        Repository repository = repositories.get(repositoryId, scopes.resolve(caller, ScopeParameters.NONE));
        return pages.show("repositories/policy", Map.of("repository", repository, "defaults", policies.defaults()));
    }

    @PostMapping(PATH)
    @Requires(Permission.ADMIN)
    @Audited("change-repository")
    View change(@PathVariable String repositoryId, Form form, Caller caller) {
        AccessScope access = scopes.resolve(caller, ScopeParameters.NONE);
        Repository repository = repositories.get(repositoryId, access);
        form.requireUnchanged(repository.policy());
        Map<String, Policy> fields = Map.of("policyOverride", RepositoryPolicyForm.read(form, repository.policy()));
        repositories.update(repositoryId, json.convertValue(fields, RepositorySettings.class), access, caller);
        return Pages.redirect(
                RepositoryLinks.of(repository.id()) + "/policy",
                "The policy has been saved. It also applies to existing findings.");
    }
}
