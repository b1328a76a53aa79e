package dev.merlon.console.repositories;

import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.Repository;
import dev.merlon.catalog.RepositoryService;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.console.Form;
import dev.merlon.console.Pages;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.imports.history.ImportHistoryService;
import dev.merlon.infra.paging.PageRequest;
import dev.merlon.infra.paging.Pager;
import dev.merlon.infra.paging.SortOrder;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.servlet.View;

/** Past imports, and the receipt of one. */
@Controller
class ImportPageController {
    private static final int PAGE_SIZE = 50;

    private final ImportHistoryService history;
    private final RepositoryService repositories;
    private final AccessScopeResolver scopes;
    private final Pager pager;
    private final Pages pages;

    ImportPageController(
            ImportHistoryService history,
            RepositoryService repositories,
            AccessScopeResolver scopes,
            Pager pager,
            Pages pages) {
        this.history = history;
        this.repositories = repositories;
        this.scopes = scopes;
        this.pager = pager;
        this.pages = pages;
    }

    @GetMapping(RepositoryLinks.IMPORTS)
    @Requires(Permission.READ)
    View allImportsPage(Form query, Caller caller) {
        PageRequest page = pager.request(query.page(PAGE_SIZE), List.of("all imports"));
        return pages.show(
                "repositories/allImports",
                Map.of("imports", history.list(wholeRepositoriesOf(caller), SortOrder.DESC, page)));
    }

    @GetMapping(RepositoryLinks.LIST + "/{repositoryId}/imports")
    @Requires(Permission.READ)
    View importsPage(@PathVariable String repositoryId, Form query, Caller caller) {
        AccessScope access = scopes.resolve(caller, ScopeParameters.NONE);
        Repository repository = repositories.get(repositoryId, access);
        AccessScope whole = scopes.narrowToWholeRepositories(access.narrowedTo(Set.of(repository.id()), false));
        PageRequest page = pager.request(query.page(PAGE_SIZE), List.of("imports of", repository.id()));
        return pages.show(
                "repositories/imports",
                Map.of(
                        "repository",
                        repository,
                        "imports",
                        history.list(whole, SortOrder.DESC, page),
                        "isShared",
                        !whole.covers(repository.id())));
    }

    @GetMapping(RepositoryLinks.IMPORTS + "/{importId}")
    @Requires(Permission.READ)
    View receiptPage(@PathVariable String importId, Caller caller) {
        return pages.show(
                "repositories/receipt",
                Map.of("view", new ReceiptView(history.get(importId, wholeRepositoriesOf(caller)))));
    }

    /** A receipt counts the findings of all teams. */
    private AccessScope wholeRepositoriesOf(Caller caller) {
        return scopes.narrowToWholeRepositories(scopes.resolve(caller, ScopeParameters.NONE));
    }
}
