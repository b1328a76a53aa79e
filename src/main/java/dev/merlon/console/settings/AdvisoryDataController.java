package dev.merlon.console.settings;

import dev.merlon.advisories.DownloadSwitch;
import dev.merlon.advisories.IntelSource;
import dev.merlon.advisories.SharedDataAccess;
import dev.merlon.advisories.ThreatIntelService;
import dev.merlon.advisories.matching.AdvisoryMatchJob;
import dev.merlon.advisories.osv.OsvLoader;
import dev.merlon.advisories.osv.OsvStore;
import dev.merlon.audit.Audited;
import dev.merlon.console.Display;
import dev.merlon.console.Pages;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.web.request.Upload;
import dev.merlon.infra.web.request.UploadReceiver;
import jakarta.servlet.http.HttpServletRequest;
import java.nio.file.Path;
import java.util.Map;
import java.util.function.Function;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.servlet.View;

/** Shows how fresh the advisories and the threat intelligence are. {@link SharedDataAccess} says who may load them here. */
@Controller
@RequestMapping(AdvisoryDataController.PATH)
class AdvisoryDataController {
    static final String PATH = "/app/settings/advisories";

    private final OsvStore advisories;
    private final OsvLoader loader;
    private final AdvisoryMatchJob matching;
    private final ThreatIntelService intel;
    private final DownloadSwitch downloads;
    private final SharedDataAccess access;
    private final UploadReceiver uploads;
    private final Pages pages;

    AdvisoryDataController(
            OsvStore advisories,
            OsvLoader loader,
            AdvisoryMatchJob matching,
            ThreatIntelService intel,
            DownloadSwitch downloads,
            SharedDataAccess access,
            UploadReceiver uploads,
            Pages pages) {
        this.advisories = advisories;
        this.loader = loader;
        this.matching = matching;
        this.intel = intel;
        this.downloads = downloads;
        this.access = access;
        this.uploads = uploads;
        this.pages = pages;
    }

    @GetMapping
    @Requires(Permission.AUDIT)
    View overview() {
        AdvisoryDataView.Downloads state = new AdvisoryDataView.Downloads(
                downloads.isOn(),
                downloads.isDownloading(),
                downloads.isLocked(),
                access.maySwitchDownloads(),
                downloads.hosts());
        return pages.show(
                "settings/advisories/overview",
                Map.of(
                        "data",
                        new AdvisoryDataView(
                                advisories.status(),
                                intel.status(IntelSource.EPSS),
                                intel.status(IntelSource.KEV),
                                state,
                                matching.isPending(),
                                access.mayUpload())));
    }

    @PostMapping("/downloads/on")
    @Requires(Permission.ADMIN)
    @Audited("switch-downloads")
    View turnDownloadsOn() {
        access.requireMaySwitchDownloads();
        downloads.set(true);
        return Pages.redirect(PATH, "Downloads are on, and one is starting now.");
    }

    @PostMapping("/downloads/off")
    @Requires(Permission.ADMIN)
    @Audited("switch-downloads")
    View turnDownloadsOff() {
        access.requireMaySwitchDownloads();
        downloads.set(false);
        return Pages.redirect(PATH, "Downloads are off. What is loaded stays.");
    }

    @GetMapping("/upload")
    @Requires(Permission.ADMIN)
    View uploadForm() {
        access.requireMayUpload();
        return pages.show("settings/advisories/upload", Map.of());
    }

    @PostMapping("/osv")
    @Requires(Permission.ADMIN)
    @Audited("load-advisories")
    View loadAdvisories(HttpServletRequest request) {
        return withUpload(request, file -> {
            OsvLoader.Counts counts = loader.load(file);
            return "The advisories have been loaded: %s added, %s updated and %s unchanged."
                    .formatted(
                            Display.number(counts.added()),
                            Display.number(counts.updated()),
                            Display.number(counts.unchanged()));
        });
    }

    @PostMapping("/epss")
    @Requires(Permission.ADMIN)
    @Audited("replace-epss")
    View replaceEpss(HttpServletRequest request) {
        return replace(IntelSource.EPSS, request);
    }

    @PostMapping("/kev")
    @Requires(Permission.ADMIN)
    @Audited("replace-kev")
    View replaceKev(HttpServletRequest request) {
        return replace(IntelSource.KEV, request);
    }

    private View replace(IntelSource source, HttpServletRequest request) {
        return withUpload(
                request,
                file -> intel.load(source, file)
                        ? "The file has been loaded, and findings have their new priorities."
                        : "The file has been loaded. Findings are still getting their new priorities.");
    }

    /** {@code load} returns the notice. Whatever is wrong with the file appears beside its input. */
    private View withUpload(HttpServletRequest request, Function<Path, String> load) {
        access.requireMayUpload();
        try (Upload upload = uploads.spool(request)) {
            // A tenant may have been added while a large file was arriving.
            access.requireMayUpload();
            return Pages.redirect(PATH, load.apply(upload.file()));
        } catch (MerlonException failure) {
            throw failure.with("name", "file");
        }
    }
}
