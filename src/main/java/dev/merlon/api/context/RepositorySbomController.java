package dev.merlon.api.context;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.Repository;
import dev.merlon.catalog.RepositoryService;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.domain.Ids;
import dev.merlon.findings.streams.ScanStream;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.imports.streams.SbomSourceFinder;
import dev.merlon.infra.Release;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.web.Reply;
import dev.merlon.inventory.ExportSubject;
import dev.merlon.inventory.sbom.SbomExportService;
import dev.merlon.inventory.sbom.SbomFormat;
import dev.merlon.inventory.sbom.SbomSource;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.List;
import java.util.Map;
import org.springframework.http.MediaType;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.json.JsonMapper;

/** Serves the SBOM export in the envelope that the API's public client reads. */
@RestController
@RequestMapping("/context/sboms/repository/{repositoryId}")
@Tag(name = "Dependency inventory")
@ApiResponse(
        responseCode = "200",
        description = "OK",
        content =
                @Content(
                        mediaType = MediaType.APPLICATION_JSON_VALUE,
                        schema = @Schema(implementation = RepositorySbomController.SbomsReply.class)))
class RepositorySbomController {
    /** Only describes the response, which is streamed. */
    record SbomsReply(List<SbomAtCommit> sboms) implements Reply {}

    record SbomAtCommit(
            @Schema(description = "The commit of the latest list, or empty")
            String commitSha,

            @Schema(description = "A CycloneDX document") Map<String, Object> cdxGen) {}

    private final SbomExportService exports;
    private final SbomSourceFinder sources;
    private final RepositoryService repositories;
    private final AccessScopeResolver scopes;
    private final JsonMapper json;

    RepositorySbomController(
            SbomExportService exports,
            SbomSourceFinder sources,
            RepositoryService repositories,
            AccessScopeResolver scopes,
            JsonMapper json) {
        this.exports = exports;
        this.sources = sources;
        this.repositories = repositories;
        this.scopes = scopes;
        this.json = json;
    }

    @GetMapping("/latest")
    @Requires(Permission.READ)
    @Operation(summary = "Read the packages of a repository's default branch as an SBOM")
    void getLatestSbom(
            @PathVariable String repositoryId, ScopeParameters scope, Caller caller, HttpServletResponse response)
            throws IOException {
        AccessScope access = scopes.resolve(caller, scope);
        Repository repository = repositories.get(repositoryId, access);
        send(repository, sources.findOnDefaultBranch(repository, folder -> true), access, response);
    }

    @GetMapping("/project/{projectId}")
    @Requires(Permission.READ)
    @Operation(summary = "Read the packages of one folder of a monorepo as an SBOM")
    void getProjectSbom(
            @PathVariable String repositoryId,
            @PathVariable String projectId,
            ScopeParameters scope,
            Caller caller,
            HttpServletResponse response)
            throws IOException {
        AccessScope access = scopes.resolve(caller, scope);
        Repository repository = repositories.get(repositoryId, access);
        List<ScanStream> lists = sources.findOnDefaultBranch(
                repository,
                folder -> Ids.ofProject(repository.id().toString(), folder)
                        .toString()
                        .equalsIgnoreCase(projectId));
        if (lists.isEmpty()) {
            throw MerlonException.notFound("the package list of the project", projectId);
        }
        send(repository, lists, access, response);
    }

    private void send(Repository repository, List<ScanStream> lists, AccessScope access, HttpServletResponse response)
            throws IOException {
        String commit = lists.isEmpty() ? "" : lists.get(0).commit();
        byte[] before = "{\"version\":%s,\"sboms\":[{\"commitSha\":%s,\"cdxGen\":"
                .formatted(json.writeValueAsString(Release.VERSION), json.writeValueAsString(commit))
                .getBytes(UTF_8);
        byte[] after = "}]}".getBytes(UTF_8);
        ExportSubject subject = new ExportSubject(
                repository.id(),
                "b:" + repository.defaultBranch(),
                repository.id(),
                repository.name(),
                false,
                access.teamLimit());
        SbomSource source =
                new SbomSource(subject, "", lists.stream().map(ScanStream::id).toList());
        exports.export(source, SbomFormat.CYCLONEDX, length -> {
            response.setContentType(MediaType.APPLICATION_JSON_VALUE);
            response.setContentLengthLong(before.length + length + after.length);
            response.getOutputStream().write(before);
            return response.getOutputStream();
        });
        response.getOutputStream().write(after);
    }
}
