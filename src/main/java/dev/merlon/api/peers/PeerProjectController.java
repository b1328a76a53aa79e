package dev.merlon.api.peers;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.merlon.audit.Audited;
import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.errors.Validate;
import dev.merlon.infra.web.TakesFile;
import dev.merlon.infra.web.WireText;
import dev.merlon.infra.web.request.AlsoAccepts;
import dev.merlon.infra.web.request.Upload;
import dev.merlon.infra.web.request.UploadReceiver;
import dev.merlon.peers.PeerProject;
import dev.merlon.peers.PeerProjectService;
import dev.merlon.peers.PeerProjectService.ProjectPage;
import io.swagger.v3.oas.annotations.Hidden;
import jakarta.servlet.http.HttpServletRequest;
import java.io.IOException;
import java.net.URLDecoder;
import java.nio.file.Files;
import java.util.List;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.http.HttpStatus;
import org.springframework.http.ResponseEntity;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;

/** Dependency-Track's projects. */
@Hidden
@RestController
@RequestMapping("/api/v1/project")
class PeerProjectController {
    private static final int DEFAULT_PAGE_SIZE = 100;
    private static final int MAX_PAGE_SIZE = 10_000;
    private static final int MAX_QUERY_BYTES = 4096;
    private static final Pattern NAME_IN_QUERY = Pattern.compile("(?:^|&)name=((?:[^&%]|%\\p{XDigit}{2})*+)");

    /** Merlon keeps no parents, so every project passes {@code onlyRoot}. */
    @ParameterObject
    record ProjectFilter(
            @Nullable String name,
            @Nullable Boolean excludeInactive,
            @Nullable Boolean onlyRoot,
            @Nullable String notAssignedToTeamWithUuid) {}

    @ParameterObject
    record ProjectKey(@Nullable String name, @Nullable String version) {}

    /** The other fields describe a project in Dependency-Track's pages, or are read-only. */
    @AlsoAccepts(
            fields = {
                "uuid",
                "author",
                "authors",
                "publisher",
                "manufacturer",
                "supplier",
                "group",
                "description",
                "classifier",
                "cpe",
                "purl",
                "swidTagId",
                "parent",
                "children",
                "properties",
                "tags",
                "externalReferences",
                "metadata",
                "directDependencies",
                "lastBomImport",
                "lastBomImportFormat",
                "lastInheritedRiskScore",
                "lastVulnerabilityAnalysis",
                "metrics",
                "versions"
            })
    record ProjectBody(
            @Nullable String name,
            @Nullable String version,
            @Nullable Boolean active,
            @Nullable Boolean isLatest,
            @Nullable String collectionLogic) {
        void rejectUnsupported() {
            requireActive("active", !Boolean.FALSE.equals(active));
            if (collectionLogic != null && !collectionLogic.equals("NONE")) {
                throw MerlonException.badField("collectionLogic", "must be NONE; Merlon has no collection projects");
            }
        }
    }

    record ProjectRecord(
            UUID uuid,
            String name,
            @Nullable String version,
            boolean active,
            boolean isLatest,
            @Nullable Long lastBomImport) {
        ProjectRecord(PeerProject project) {
            this(
                    project.id(),
                    project.name(),
                    WireText.nullIfEmpty(project.version()),
                    project.isActive(),
                    project.isLatest(),
                    project.lastImportAt() == null
                            ? null
                            : project.lastImportAt().toEpochMilli());
        }
    }

    private final PeerProjectService projects;
    private final AccessScopeResolver scopes;
    private final UploadReceiver uploads;

    PeerProjectController(PeerProjectService projects, AccessScopeResolver scopes, UploadReceiver uploads) {
        this.projects = projects;
        this.scopes = scopes;
        this.uploads = uploads;
    }

    @GetMapping
    @Requires({Permission.READ, Permission.IMPORT})
    @TakesFile("The query, which one client sends as the body")
    ResponseEntity<List<ProjectRecord>> listProjects(
            ProjectFilter filter, PeerPaging paging, ScopeParameters scope, Caller caller, HttpServletRequest http)
            throws IOException {
        PeerPaging.rejectIfGiven("notAssignedToTeamWithUuid", filter.notAssignedToTeamWithUuid());
        if (!"name".equals(paging.sortName()) || "desc".equalsIgnoreCase(paging.sortOrder())) {
            PeerPaging.rejectIfGiven("sortName", paging.sortName());
        }
        long length = paging.length(DEFAULT_PAGE_SIZE);
        if (length > MAX_PAGE_SIZE) {
            throw MerlonException.badField("the page size", "must be at most " + MAX_PAGE_SIZE);
        }
        ProjectPage page = projects.list(
                optionalName("name", filter.name() == null ? nameInBody(http) : filter.name()),
                optionalName("searchText", paging.searchText()),
                Boolean.TRUE.equals(filter.excludeInactive()),
                paging.start(length),
                length,
                scopes.resolve(caller, scope));
        return ResponseEntity.ok()
                .header(PeerPaging.TOTAL_HEADER, Long.toString(page.total()))
                .body(page.projects().stream().map(ProjectRecord::new).toList());
    }

    @GetMapping("/lookup")
    @Requires({Permission.READ, Permission.IMPORT})
    ProjectRecord lookUpProject(ProjectKey key, ScopeParameters scope, Caller caller) {
        return new ProjectRecord(projects.lookUp(
                Validate.name("name", key.name(), PeerProjectService.MAX_NAME_LENGTH),
                optionalName("version", key.version()),
                scopes.resolve(caller, scope)));
    }

    @GetMapping("/{uuid}")
    @Requires({Permission.READ, Permission.IMPORT})
    ProjectRecord getProject(@PathVariable String uuid, ScopeParameters scope, Caller caller) {
        return new ProjectRecord(projects.get(uuid, scopes.resolve(caller, scope)));
    }

    @PutMapping
    @Requires(Permission.IMPORT)
    @ResponseStatus(HttpStatus.CREATED)
    ProjectRecord createProject(@RequestBody ProjectBody body, Caller caller) {
        body.rejectUnsupported();
        return new ProjectRecord(projects.create(
                Validate.name("name", body.name(), PeerProjectService.MAX_NAME_LENGTH),
                optionalName("version", body.version()),
                Boolean.TRUE.equals(body.isLatest()),
                caller));
    }

    @PatchMapping("/{uuid}")
    @Requires(Permission.IMPORT)
    ProjectRecord patchProject(
            @PathVariable String uuid, @RequestBody ProjectBody body, ScopeParameters scope, Caller caller) {
        PeerProject project = projects.get(uuid, writableScope(scope, caller));
        body.rejectUnsupported();
        requireUnchanged("name", body.name(), project.name());
        requireUnchanged("version", body.version(), project.version());
        if (Boolean.TRUE.equals(body.active()) && !project.isActive()) {
            throw MerlonException.badField("active", "cannot be set; upload the project's BOM again");
        }
        return new ProjectRecord(
                body.isLatest() == null ? project : projects.setLatest(project, body.isLatest(), caller));
    }

    @DeleteMapping("/{uuid}")
    @Requires(Permission.IMPORT)
    @Audited("delete-project")
    @ResponseStatus(HttpStatus.NO_CONTENT)
    void deleteProject(@PathVariable String uuid, ScopeParameters scope, Caller caller) {
        AccessScope access = writableScope(scope, caller);
        projects.delete(projects.get(uuid, access), access, caller);
    }

    static void requireActive(String field, boolean isActive) {
        if (!isActive) {
            throw MerlonException.badField(
                    field, "cannot be false. To archive a project's findings, use DELETE /api/v1/project/{uuid}");
        }
    }

    private AccessScope writableScope(ScopeParameters scope, Caller caller) {
        return scopes.narrowToWholeRepositories(scopes.resolve(caller, scope));
    }

    /**
     * The npm package {@code @dependency-track/bom} puts its query in the body, and takes the first project that has its
     * version. Without the name, it would read or delete another project.
     */
    private @Nullable String nameInBody(HttpServletRequest http) throws IOException {
        try (Upload body = uploads.spoolSmall(http, "the body", MAX_QUERY_BYTES)) {
            Matcher name = NAME_IN_QUERY.matcher(new String(Files.readAllBytes(body.file()), UTF_8));
            return name.find() ? Validate.storable("name", URLDecoder.decode(name.group(1), UTF_8)) : null;
        }
    }

    private static void requireUnchanged(String field, @Nullable String given, String current) {
        if (given != null && !given.strip().equals(current)) {
            throw MerlonException.badField(field, "cannot be changed; upload the BOM under the new " + field);
        }
    }

    private static String optionalName(String field, @Nullable String value) {
        return Validate.optionalName(field, value, PeerProjectService.MAX_NAME_LENGTH);
    }
}
