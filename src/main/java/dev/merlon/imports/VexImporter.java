package dev.merlon.imports;

import dev.merlon.audit.AuditService;
import dev.merlon.catalog.ReportedRepository;
import dev.merlon.catalog.Repository;
import dev.merlon.catalog.RepositoryRegistrar;
import dev.merlon.domain.Kind;
import dev.merlon.domain.vex.VexStatement;
import dev.merlon.findings.Actor;
import dev.merlon.findings.vex.VexScope;
import dev.merlon.findings.vex.VexService;
import dev.merlon.findings.vex.VexSummary;
import dev.merlon.identity.Permission;
import dev.merlon.imports.request.ImportContext;
import dev.merlon.imports.request.ImportRequest;
import dev.merlon.imports.staging.StagedReport;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.parsers.ReadOptions;
import dev.merlon.parsers.input.Text;
import dev.merlon.parsers.packages.ImageNames;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Service;

/** The step of an import that turns a stand-alone VEX document into decisions. */
@Service
class VexImporter {
    /** Such a document can open findings too, so a token that may only import can send it. */
    private static final String CYCLONEDX = "cyclonedx";

    /**
     * Why statements make no decision.
     *
     * @param reason completes "because" in a warning
     * @param error rejects a document that can do nothing but decide; null if that too gets only the warning
     */
    private record Obstacle(String reason, @Nullable MerlonException error) {}

    private final VexService vex;
    private final RepositoryRegistrar registrar;
    private final AuditService audit;

    VexImporter(VexService vex, RepositoryRegistrar registrar, AuditService audit) {
        this.vex = vex;
        this.registrar = registrar;
        this.audit = audit;
    }

    /** Returns the statements that may open findings of their own, because they decide on none that a scanner reports. */
    List<VexStatement> findWithoutFinding(List<VexStatement> statements, ImportRequest request) {
        if (!request.mayImportScans()) {
            return List.of();
        }
        if (!obstaclesTo(statements, request).isEmpty()) {
            return statements;
        }
        ReportedRepository reported = request.repository();
        Optional<Repository> repository =
                Optional.ofNullable(reported).flatMap(given -> registrar.find(given, request.caller()));
        return reported != null && repository.isEmpty()
                ? statements
                : vex.findUnreported(
                        statements,
                        scopeOf(request, repository.map(Repository::id).orElse(null)));
    }

    /** Rejects a document that the sender may not apply, or that does not say where it applies. */
    void check(StagedReport report, ImportRequest request) {
        List<VexStatement> statements = report.statements();
        if (statements == null) {
            request.requireMayImportScans();
        } else if (!report.format().equals(CYCLONEDX)) {
            // A pull request's document is no error, because the same job sends it again after the merge.
            obstaclesTo(statements, request).stream()
                    .flatMap(obstacle -> Stream.ofNullable(obstacle.error()))
                    .findFirst()
                    .ifPresent(error -> {
                        throw error;
                    });
        }
    }

    /** Returns null if the report is no VEX document, or was not applied. It may add to the context's warnings. */
    @Nullable
    VexSummary apply(StagedReport report, ImportContext context) {
        List<VexStatement> statements = report.statements();
        if (statements == null) {
            return null;
        }
        ImportRequest request = context.request();
        List<Obstacle> obstacles = obstaclesTo(statements, request);
        if (!obstacles.isEmpty()) {
            context.warnings()
                    .add("The VEX statements made no decision, because "
                            + obstacles.get(0).reason());
            return null;
        }
        VexScope scope = scopeOf(request, context.repositoryId());
        VexSummary summary = vex.add(statements, scope, Actor.of(request.caller()), context.warnings()::add);
        if (summary.statements() == 0) {
            context.warnings().add("The document has no VEX statement that can be used");
        } else if (summary.unmatched() > 0) {
            context.warnings()
                    .add("%d of %d VEX statements matched no finding. They are kept for findings that come later"
                            .formatted(summary.unmatched(), summary.statements()));
        }
        audit.recordVexImport(
                request.caller().auditActor(),
                context.id(),
                Map.of(
                        "statements",
                        summary.statements(),
                        "allowlisted",
                        summary.allowlisted(),
                        "reopened",
                        summary.reopened()));
        return summary;
    }

    /** Returns all that keeps the statements from making decisions, the most basic first. */
    private static List<Obstacle> obstaclesTo(List<VexStatement> statements, ImportRequest request) {
        List<Obstacle> obstacles = new ArrayList<>();
        if (!request.caller().has(Permission.TRIAGE)) {
            obstacles.add(new Obstacle(
                    "the token lacks the scope triage",
                    MerlonException.forbidden("a VEX document makes decisions, so it needs the scope triage")));
        }
        if (!request.mayStateVex()) {
            obstacles.add(new Obstacle(
                    ImportRequest.VEX_NEEDS_MORE, MerlonException.forbidden(ImportRequest.VEX_NEEDS_MORE)));
        }
        if (request.isPullRequest()) {
            obstacles.add(new Obstacle(
                    "a decision applies on every branch. Send the document when the pull request is merged", null));
        }
        if (!namesWhereItApplies(statements, request)) {
            obstacles.add(
                    new Obstacle(
                            "the request names no repository or image",
                            MerlonException.badField(
                                    "repository",
                                    "is required for this VEX document, as in repository=acme/shop; or name an image with subject")));
        }
        return obstacles;
    }

    private static boolean namesWhereItApplies(List<VexStatement> statements, ImportRequest request) {
        return request.repository() != null
                || !imageOf(request).isEmpty()
                || statements.stream().allMatch(statement -> statement.product().image() != null);
    }

    private static VexScope scopeOf(ImportRequest request, @Nullable UUID repositoryId) {
        return new VexScope(
                repositoryId,
                imageOf(request),
                request.path(),
                request.options().kind());
    }

    private static String imageOf(ImportRequest request) {
        ReadOptions options = request.options();
        String name = ImageNames.name(ImageNames.of(List.of(options.subject()), "", ""));
        return options.kind() == Kind.DEPENDENCY ? "" : Text.firstNonBlank(name, options.subject());
    }
}
