package dev.merlon.api.admin;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.findings.export.ExportFormat;
import dev.merlon.findings.export.ExportService;
import dev.merlon.findings.export.FindingPreview;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.infra.web.Download;
import dev.merlon.infra.web.Reply;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Content;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.responses.ApiResponse;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletResponse;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Reporting")
class ExportController {
    @ParameterObject
    record ExportParameters(
            @Parameter(description = "`json` by default") @Nullable
            ExportFormat format) {}

    /** Describes the {@code json} format in the OpenAPI document. It is never instantiated. */
    record ExportReply(List<FindingPreview> findings) implements Reply {}

    private final ExportService exports;
    private final AccessScopeResolver scopes;

    ExportController(ExportService exports, AccessScopeResolver scopes) {
        this.exports = exports;
        this.scopes = scopes;
    }

    @PostMapping("/admin/findings/export")
    @Requires(Permission.READ)
    @Operation(summary = "Stream every finding that a search matches, as a file")
    @ApiResponse(
            responseCode = "200",
            description = "The file",
            content = {
                @Content(mediaType = "application/json", schema = @Schema(implementation = ExportReply.class)),
                @Content(mediaType = "text/csv", schema = @Schema(implementation = String.class)),
                @Content(mediaType = "application/x-ndjson", schema = @Schema(implementation = String.class)),
                @Content(mediaType = "application/sarif+json", schema = @Schema(implementation = String.class))
            })
    void exportFindings(
            @RequestBody SearchBody body,
            ExportParameters parameters,
            ScopeParameters scope,
            Caller caller,
            HttpServletResponse response) {
        SearchBody.SearchQuery query = body.requireQuery();
        ExportFormat format = requireNonNullElse(parameters.format(), ExportFormat.JSON);
        AccessScope access = scopes.resolve(caller, scope);
        new Download(response, format.contentType, format.fileName)
                .send(file ->
                        exports.export(query.criteria().toQuery(), access, query.order(), format, file::openText));
    }
}
