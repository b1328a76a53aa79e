package dev.merlon.api.operator;

import dev.merlon.advisories.DownloadSwitch;
import dev.merlon.advisories.IntelSource;
import dev.merlon.advisories.IntelStatus;
import dev.merlon.advisories.ThreatIntelService;
import dev.merlon.advisories.matching.AdvisoryMatchJob;
import dev.merlon.advisories.osv.OsvLoader;
import dev.merlon.advisories.osv.OsvStatus;
import dev.merlon.advisories.osv.OsvStore;
import dev.merlon.identity.Requires;
import dev.merlon.infra.errors.Validate;
import dev.merlon.infra.web.Reply;
import dev.merlon.infra.web.TakesFile;
import dev.merlon.infra.web.request.AlsoAccepts;
import dev.merlon.infra.web.request.Upload;
import dev.merlon.infra.web.request.UploadReceiver;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PatchMapping;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/operator/intel")
@Tag(name = "Operator")
class ThreatIntelController {
    record IntelReply(
            IntelStatus epss,
            IntelStatus kev,
            OsvStatus osv,
            boolean downloadsDaily,

            @Schema(description = "After a load: false if a background job still has findings to update") @Nullable
            Boolean rescored,

            @Schema(description = "After a load of advisories: what happened to its records")
            OsvLoader.@Nullable Counts loaded)
            implements Reply {}

    @AlsoAccepts(IntelReply.class)
    record IntelChanges(
            @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable
            Boolean downloadsDaily) {}

    private final ThreatIntelService intel;
    private final OsvLoader loader;
    private final OsvStore advisories;
    private final AdvisoryMatchJob matching;
    private final DownloadSwitch downloads;
    private final UploadReceiver uploads;

    ThreatIntelController(
            ThreatIntelService intel,
            OsvLoader loader,
            OsvStore advisories,
            AdvisoryMatchJob matching,
            DownloadSwitch downloads,
            UploadReceiver uploads) {
        this.intel = intel;
        this.loader = loader;
        this.matching = matching;
        this.advisories = advisories;
        this.downloads = downloads;
        this.uploads = uploads;
    }

    @GetMapping
    @Requires.Operator
    @Operation(summary = "Show which EPSS scores, KEV catalog and advisories are loaded")
    IntelReply getIntel() {
        return reply(null, null);
    }

    @PatchMapping
    @Requires.Operator
    @Operation(summary = "Turn downloads on or off, unless MERLON_INTEL_DOWNLOAD is set")
    IntelReply switchDownloads(@RequestBody IntelChanges body) {
        downloads.set(Validate.required("downloadsDaily", body.downloadsDaily()));
        return reply(null, null);
    }

    @PutMapping("/epss")
    @Requires.Operator
    @Operation(summary = "Replace the EPSS scores, and re-score every tenant's findings")
    @TakesFile("FIRST's CSV as it is published")
    IntelReply replaceEpss(HttpServletRequest http) {
        return load(IntelSource.EPSS, http);
    }

    @PutMapping("/kev")
    @Requires.Operator
    @Operation(summary = "Replace the known exploited vulnerabilities, and re-score every tenant's findings")
    @TakesFile("CISA's JSON as it is published")
    IntelReply replaceKev(HttpServletRequest http) {
        return load(IntelSource.KEV, http);
    }

    @PutMapping("/osv")
    @Requires.Operator
    @Operation(summary = "Add or update advisories, and match them against every tenant's packages")
    @TakesFile("A zip of OSV records, as in OSV's export")
    IntelReply loadAdvisories(HttpServletRequest http) {
        try (Upload upload = uploads.spool(http)) {
            OsvLoader.Counts counts = loader.load(upload.file());
            return reply(matching.awaitMatched(), counts);
        }
    }

    private IntelReply load(IntelSource source, HttpServletRequest http) {
        try (Upload upload = uploads.spool(http)) {
            return reply(intel.load(source, upload.file()), null);
        }
    }

    private IntelReply reply(@Nullable Boolean rescored, OsvLoader.@Nullable Counts loaded) {
        return new IntelReply(
                intel.status(IntelSource.EPSS),
                intel.status(IntelSource.KEV),
                advisories.status(),
                downloads.isOn(),
                rescored,
                loaded);
    }
}
