package dev.merlon.admin;

import dev.merlon.catalog.Reaches;
import dev.merlon.catalog.Repositories;
import dev.merlon.catalog.Repository;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.catalog.owners.CodeOwnersFiles;
import dev.merlon.imports.TextFiles;
import dev.merlon.platform.ApiException;
import dev.merlon.platform.web.Reply;
import dev.merlon.platform.web.TakesFile;
import dev.merlon.platform.web.Upload;
import dev.merlon.platform.web.Uploads;
import dev.merlon.tenancy.Caller;
import dev.merlon.tenancy.Requires;
import dev.merlon.tenancy.Scope;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/admin/repositories/{repositoryId}/codeowners")
@Tag(name = "Administration")
class CodeOwnersRoutes {
    /** GitHub's limit. */
    private static final int LARGEST_FILE = 3 << 20;

    record CodeOwnersReply(CodeOwnersFiles.File codeowners) implements Reply {}

    private final Repositories repositories;
    private final CodeOwnersFiles files;
    private final Uploads uploads;
    private final Reaches reaches;

    CodeOwnersRoutes(Repositories repositories, CodeOwnersFiles files, Uploads uploads, Reaches reaches) {
        this.repositories = repositories;
        this.files = files;
        this.uploads = uploads;
        this.reaches = reaches;
    }

    @PutMapping
    @Requires({Scope.ADMIN, Scope.IMPORT})
    @Operation(summary = "Replace a repository's CODEOWNERS; an empty file leaves it with no owners")
    @TakesFile("The CODEOWNERS file as it is")
    CodeOwnersReply replaceCodeOwners(
            @PathVariable String repositoryId,
            @ParameterObject ScopeParameters scope,
            Caller caller,
            HttpServletRequest http) {
        Repository repository = repositories.get(repositoryId, reaches.of(caller, scope));
        try (Upload upload = uploads.spoolSmall(http, "CODEOWNERS", LARGEST_FILE)) {
            return new CodeOwnersReply(files.replace(repository, TextFiles.read(upload.file()), caller.accountId()));
        }
    }

    @GetMapping
    @Requires(Scope.READ)
    @Operation(summary = "Read a repository's CODEOWNERS")
    CodeOwnersReply getCodeOwners(
            @PathVariable String repositoryId, @ParameterObject ScopeParameters scope, Caller caller) {
        return new CodeOwnersReply(files.find(repositories
                        .get(repositoryId, reaches.of(caller, scope))
                        .id())
                .orElseThrow(() -> ApiException.notFound("CODEOWNERS of the repository", repositoryId)));
    }
}
