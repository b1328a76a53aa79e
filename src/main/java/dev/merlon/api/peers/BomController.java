package dev.merlon.api.peers;

import com.fasterxml.jackson.annotation.JsonProperty;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Sets;
import dev.merlon.domain.Ids;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.imports.history.ImportReceipt;
import dev.merlon.imports.request.ImportRequest;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.web.TakesFile;
import dev.merlon.infra.web.request.FormReceiver;
import dev.merlon.infra.web.request.UploadForm;
import dev.merlon.peers.BomUploadService;
import dev.merlon.peers.BomUploadService.NamedProject;
import dev.merlon.peers.BomUploadService.Uploaded;
import dev.merlon.peers.PeerProjectService;
import io.swagger.v3.oas.annotations.Hidden;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

/** Dependency-Track's uploads, and the routes that its clients call around one. */
@Hidden
@RestController
@RequestMapping("/api")
class BomController {
    /** Clients read this to choose their routes and fields, so it is the release of Dependency-Track that these match. */
    private static final String API_VERSION = "4.14.0";

    private static final Set<String> VEX_FIELDS = Set.of("project", "projectName", "projectVersion");

    /** Tags and parents only arrange Dependency-Track's list of projects, so they have no effect. */
    private static final Set<String> BOM_FIELDS = Sets.union(
            VEX_FIELDS,
            Set.of(
                    "autoCreate",
                    "isLatest",
                    "isLatestProjectVersion",
                    "isActive",
                    "projectTags",
                    "parentUUID",
                    "parentName",
                    "parentVersion"));

    record About(String application, String version) {}

    record UploadReply(
            @Nullable UUID token,
            UUID projectUuid,
            @JsonProperty("import") ImportReceipt receipt) {
        UploadReply(Uploaded uploaded) {
            this(uploaded.receipt().id(), uploaded.project().id(), uploaded.receipt());
        }
    }

    record TokenReply(boolean processing) {}

    record TeamReply(UUID uuid, String name, List<PermissionRecord> permissions) {}

    record PermissionRecord(String name) {}

    private final BomUploadService uploads;
    private final FormReceiver forms;

    BomController(BomUploadService uploads, FormReceiver forms) {
        this.uploads = uploads;
        this.forms = forms;
    }

    @GetMapping("/version")
    @Requires.Nothing
    About getVersion() {
        return new About("Merlon", API_VERSION);
    }

    /** Describes the token under Dependency-Track's names. Its Jenkins plugin asks this before it reads violations. */
    @GetMapping("/v1/team/self")
    @Requires({Permission.IMPORT, Permission.READ, Permission.TRIAGE})
    TeamReply getOwnTeam(Caller caller) {
        Map<String, Boolean> isGranted = ImmutableMap.of(
                "BOM_UPLOAD", caller.has(Permission.IMPORT),
                "PROJECT_CREATION_UPLOAD", caller.has(Permission.IMPORT) && !caller.isLimited(),
                "VIEW_PORTFOLIO", caller.has(Permission.IMPORT) || caller.has(Permission.READ),
                "VIEW_VULNERABILITY", caller.has(Permission.READ),
                "VIEW_POLICY_VIOLATION", caller.has(Permission.READ),
                "VULNERABILITY_ANALYSIS", ImportRequest.mayStateVex(caller));
        return new TeamReply(
                caller.accountId(),
                caller.accountName(),
                isGranted.entrySet().stream()
                        .filter(Map.Entry::getValue)
                        .map(permission -> new PermissionRecord(permission.getKey()))
                        .toList());
    }

    @PutMapping("/v1/bom")
    @Requires(Permission.IMPORT)
    @TakesFile("A CycloneDX BOM in base64")
    UploadReply putBom(Caller caller, HttpServletRequest http) {
        try (UploadForm form = forms.receiveJson(http, "bom", BOM_FIELDS)) {
            return importBom(form, caller);
        }
    }

    @PostMapping("/v1/bom")
    @Requires(Permission.IMPORT)
    @TakesFile("A CycloneDX BOM")
    UploadReply postBom(Caller caller, HttpServletRequest http) {
        try (UploadForm form = forms.receiveMultipart(http, "bom", BOM_FIELDS)) {
            return importBom(form, caller);
        }
    }

    @PutMapping("/v1/vex")
    @Requires(Permission.TRIAGE)
    @TakesFile("A CycloneDX VEX document in base64")
    UploadReply putVex(Caller caller, HttpServletRequest http) {
        try (UploadForm form = forms.receiveJson(http, "vex", VEX_FIELDS)) {
            return new UploadReply(uploads.importVex(form.file(), projectOf(form), caller));
        }
    }

    @PostMapping("/v1/vex")
    @Requires(Permission.TRIAGE)
    @TakesFile("A CycloneDX VEX document")
    UploadReply postVex(Caller caller, HttpServletRequest http) {
        try (UploadForm form = forms.receiveMultipart(http, "vex", VEX_FIELDS)) {
            return new UploadReply(uploads.importVex(form.file(), projectOf(form), caller));
        }
    }

    /** An upload is finished before its token is given out. As in Dependency-Track, an unknown token is no error. */
    @GetMapping({"/v1/bom/token/{token}", "/v1/event/token/{token}"})
    @Requires({Permission.IMPORT, Permission.READ, Permission.TRIAGE})
    TokenReply isProcessing(@PathVariable String token) {
        if (Ids.parse(token).isEmpty()) {
            throw MerlonException.badValue("token", token, "is no UUID");
        }
        return new TokenReply(false);
    }

    private UploadReply importBom(UploadForm form, Caller caller) {
        PeerProjectController.requireActive("isActive", form.flag("isActive", true));
        boolean isLatest = form.flag("isLatest", form.flag("isLatestProjectVersion", false));
        return new UploadReply(
                uploads.importBom(form.file(), projectOf(form), form.flag("autoCreate", false), isLatest, caller));
    }

    private static NamedProject projectOf(UploadForm form) {
        int maxLength = PeerProjectService.MAX_NAME_LENGTH;
        return new NamedProject(
                form.text("project", maxLength),
                form.text("projectName", maxLength),
                form.text("projectVersion", maxLength));
    }
}
