package dev.merlon.api.exports;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.imports.streams.SbomSourceFinder;
import dev.merlon.infra.web.Download;
import dev.merlon.inventory.ExportSubject;
import dev.merlon.inventory.ExportSubjectResolver;
import dev.merlon.inventory.sbom.SbomExportService;
import dev.merlon.inventory.sbom.SbomFormat;
import dev.merlon.inventory.sbom.SbomSource;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Dependency inventory")
class SbomExportController {
    @ParameterObject
    record SbomParameters(
            @Parameter(description = "`name` or `owner/name`. Either this or `image` is required") @Nullable
            String repository,

            @Parameter(description = "An image's name, with or without a tag or digest") @Nullable
            String image,

            @Parameter(description = "A branch, or an image's release line; by default the default branch") @Nullable
            String branch,

            @Parameter(description = "`cyclonedx` by default") @Nullable
            SbomFormat format) {}

    private final SbomExportService exports;
    private final ExportSubjectResolver subjects;
    private final SbomSourceFinder sources;
    private final AccessScopeResolver scopes;

    SbomExportController(
            SbomExportService exports,
            ExportSubjectResolver subjects,
            SbomSourceFinder sources,
            AccessScopeResolver scopes) {
        this.exports = exports;
        this.subjects = subjects;
        this.sources = sources;
        this.scopes = scopes;
    }

    @GetMapping("/exports/sbom")
    @Requires(Permission.READ)
    @Operation(summary = "Download the packages of a repository or an image as an SBOM")
    @ApiResponse(
            responseCode = "200",
            description = "CycloneDX 1.6 or SPDX 2.3",
            content = {
                @Content(mediaType = "application/vnd.cyclonedx+json", schema = @Schema(implementation = String.class)),
                @Content(mediaType = "application/spdx+json", schema = @Schema(implementation = String.class))
            })
    void exportSbom(SbomParameters parameters, ScopeParameters scope, Caller caller, HttpServletResponse response) {
        SbomFormat format = requireNonNullElse(parameters.format(), SbomFormat.CYCLONEDX);
        ExportSubject subject = subjects.resolve(
                parameters.repository(), parameters.image(), parameters.branch(), scopes.resolve(caller, scope));
        SbomSource source = sources.find(subject, parameters.image(), !StringUtils.isBlank(parameters.branch()));
        new Download(response, format.contentType, format.fileName)
                .send(file -> exports.export(source, format, file::openBytes));
    }
}
