package dev.merlon.context;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.catalog.Reach;
import dev.merlon.catalog.Reaches;
import dev.merlon.catalog.Repositories;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.imports.TextFiles;
import dev.merlon.platform.ApiException;
import dev.merlon.platform.paging.Page;
import dev.merlon.platform.paging.PageParameters;
import dev.merlon.platform.paging.Pager;
import dev.merlon.platform.paging.SortOrder;
import dev.merlon.platform.web.Reply;
import dev.merlon.platform.web.TakesFile;
import dev.merlon.platform.web.Upload;
import dev.merlon.platform.web.Uploads;
import dev.merlon.tenancy.Caller;
import dev.merlon.tenancy.Requires;
import dev.merlon.tenancy.Scope;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/context/repositories")
@Tag(name = "Context")
class RepositoryContextRoutes {
    private static final int LARGEST_FILE = 1 << 20;

    record ContextOrder(
            @Parameter(description = "By default, name") RepositoryContexts.@Nullable SortBy sortBy,

            @Parameter(description = "By default, asc") @Nullable
            SortOrder sort) {}

    record RepositoryContextPage(List<RepositoryContext> repositories, String nextToken, int numItems)
            implements Reply {}

    record RepositoryContextReply(RepositoryContext repository) implements Reply {}

    record CatalogReply(CatalogFiles.File catalog) implements Reply {}

    private final Repositories repositories;
    private final RepositoryContexts contexts;
    private final CatalogFiles catalogs;
    private final Uploads uploads;
    private final Reaches reaches;
    private final Pager pager;

    RepositoryContextRoutes(
            Repositories repositories,
            RepositoryContexts contexts,
            CatalogFiles catalogs,
            Uploads uploads,
            Reaches reaches,
            Pager pager) {
        this.repositories = repositories;
        this.contexts = contexts;
        this.catalogs = catalogs;
        this.uploads = uploads;
        this.reaches = reaches;
        this.pager = pager;
    }

    @GetMapping
    @Requires(Scope.READ)
    @Operation(summary = "List repositories with their technology and internal dependencies")
    RepositoryContextPage listRepositoryContexts(
            @ParameterObject ContextOrder order,
            @ParameterObject PageParameters paging,
            @ParameterObject ScopeParameters scope,
            Caller caller) {
        RepositoryContexts.SortBy sortBy = requireNonNullElse(order.sortBy(), RepositoryContexts.SortBy.NAME);
        SortOrder sort = requireNonNullElse(order.sort(), SortOrder.ASC);
        Page<RepositoryContext> page = contexts.list(
                reaches.of(caller, scope),
                sortBy,
                sort,
                pager.request(paging, List.of("repository contexts", sortBy, sort, scope)));
        return new RepositoryContextPage(
                page.items(), page.nextToken(), page.items().size());
    }

    @GetMapping("/{repositoryId}")
    @Requires(Scope.READ)
    @Operation(summary = "Read a repository's context")
    RepositoryContextReply getRepositoryContext(
            @PathVariable String repositoryId, @ParameterObject ScopeParameters scope, Caller caller) {
        Reach reach = reaches.of(caller, scope);
        return new RepositoryContextReply(
                contexts.get(repositories.get(repositoryId, reach).id(), reach));
    }

    @PutMapping("/{repositoryId}/catalog")
    @Requires({Scope.ADMIN, Scope.IMPORT})
    @Operation(summary = "Replace a repository's Backstage catalog file; applications follow at the next rebuild")
    @TakesFile("The catalog-info.yaml as it is; an empty file declares nothing")
    CatalogReply replaceCatalog(
            @PathVariable String repositoryId,
            @ParameterObject ScopeParameters scope,
            Caller caller,
            HttpServletRequest http) {
        UUID id = repositories.get(repositoryId, reaches.of(caller, scope)).id();
        try (Upload upload = uploads.spoolSmall(http, "catalog-info.yaml", LARGEST_FILE)) {
            String content = TextFiles.read(upload.file());
            return new CatalogReply(catalogs.replace(id, content, Descriptor.parse(content), caller));
        }
    }

    @GetMapping("/{repositoryId}/catalog")
    @Requires(Scope.READ)
    @Operation(summary = "Read a repository's Backstage catalog file")
    CatalogReply getCatalog(@PathVariable String repositoryId, @ParameterObject ScopeParameters scope, Caller caller) {
        return new CatalogReply(catalogs.find(repositories
                        .get(repositoryId, reaches.of(caller, scope))
                        .id())
                .orElseThrow(() -> ApiException.notFound("the catalog file of the repository", repositoryId)));
    }
}
