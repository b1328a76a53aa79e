package dev.merlon.api.peers;

import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.domain.FindingId;
import dev.merlon.domain.packages.Vulnerability.AdvisoryDetails;
import dev.merlon.findings.Finding;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.infra.errors.Validate;
import dev.merlon.peers.PeerProject;
import dev.merlon.peers.PeerProjectService;
import dev.merlon.peers.ProjectFinding;
import dev.merlon.peers.ProjectFindingService;
import io.swagger.v3.oas.annotations.Hidden;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** The findings, metrics and policy violations of a Dependency-Track project. */
@Hidden
@RestController
@RequestMapping("/api/v1")
class ProjectFindingController {
    /** The total is always exact, which satisfies every value of {@code totalCount}. */
    @ParameterObject
    record ProjectFindingFilter(
            @Nullable Boolean suppressed,
            @Nullable String source,
            @Nullable Boolean hasAnalysis,
            @Nullable String totalCount,
            @Nullable String epssFrom,
            @Nullable String epssTo,
            @Nullable Boolean isKev) {
        boolean matches(ProjectFinding finding) {
            String id = finding.advisory().vulnerability().id();
            return (Boolean.TRUE.equals(suppressed) || !finding.isSuppressed())
                    && (source == null || source.equalsIgnoreCase(ProjectFindingRecord.sourceOf(id)))
                    && (hasAnalysis == null || hasAnalysis == finding.isSuppressed());
        }
    }

    @ParameterObject
    record ViolationFilter(@Nullable Boolean suppressed) {}

    /** Loads the texts of one finding's advisories at a time, since those arrive in a row. */
    private final class DetailsLoader {
        private @Nullable FindingId loaded;
        private Map<String, AdvisoryDetails> details = Map.of();

        @Nullable
        AdvisoryDetails of(ProjectFinding finding) {
            if (!finding.finding().id().equals(loaded)) {
                loaded = finding.finding().id();
                details = findings.detailsOf(finding.finding());
            }
            return details.get(finding.advisory().vulnerability().id());
        }
    }

    private final PeerProjectService projects;
    private final ProjectFindingService findings;
    private final AccessScopeResolver scopes;
    private final PeerListWriter lists;
    private final Clock clock;

    ProjectFindingController(
            PeerProjectService projects,
            ProjectFindingService findings,
            AccessScopeResolver scopes,
            PeerListWriter lists,
            Clock clock) {
        this.projects = projects;
        this.findings = findings;
        this.scopes = scopes;
        this.lists = lists;
        this.clock = clock;
    }

    @GetMapping("/finding/project/{uuid}")
    @Requires(Permission.READ)
    void listFindings(
            @PathVariable String uuid,
            ProjectFindingFilter filter,
            PeerPaging paging,
            ScopeParameters scope,
            Caller caller,
            HttpServletResponse response)
            throws IOException {
        PeerPaging.rejectIfGiven("epssFrom", filter.epssFrom());
        PeerPaging.rejectIfGiven("epssTo", filter.epssTo());
        PeerPaging.rejectIfGiven("isKev", filter.isKev());
        if (filter.source() != null) {
            Validate.choice("source", filter.source(), List.of("NVD", "GITHUB", "SNYK", "OSV"));
        }
        AccessScope access = scopes.resolve(caller, scope);
        PeerProject project = projects.get(uuid, access);
        DetailsLoader details = new DetailsLoader();
        lists.<ProjectFinding>send(
                list -> findings.forEach(project, access, finding -> {
                    if (filter.matches(finding)) {
                        list.accept(finding);
                    }
                }),
                finding -> ProjectFindingRecord.of(finding, project, details.of(finding)),
                paging,
                response);
    }

    @GetMapping("/violation/project/{uuid}")
    @Requires(Permission.READ)
    void listViolations(
            @PathVariable String uuid,
            ViolationFilter filter,
            PeerPaging paging,
            ScopeParameters scope,
            Caller caller,
            HttpServletResponse response)
            throws IOException {
        AccessScope access = scopes.resolve(caller, scope);
        PeerProject project = projects.get(uuid, access);
        lists.<Finding>send(
                list -> findings.forEachViolation(project, access, finding -> {
                    if (Boolean.TRUE.equals(filter.suppressed())
                            || !finding.state().isAllowlisted()) {
                        list.accept(finding);
                    }
                }),
                finding -> ViolationRecord.of(finding, project),
                paging,
                response);
    }

    @GetMapping("/metrics/project/{uuid}/current")
    @Requires(Permission.READ)
    ProjectMetricsRecord getMetrics(@PathVariable String uuid, ScopeParameters scope, Caller caller) {
        AccessScope access = scopes.resolve(caller, scope);
        PeerProject project = projects.get(uuid, access);
        return ProjectMetricsRecord.of(project, findings.count(project, access), clock.instant());
    }

    /** Metrics are counted when they are read, so this only checks that the project exists. */
    @GetMapping("/metrics/project/{uuid}/refresh")
    @Requires({Permission.READ, Permission.IMPORT})
    void refreshMetrics(@PathVariable String uuid, ScopeParameters scope, Caller caller) {
        projects.get(uuid, scopes.resolve(caller, scope));
    }
}
