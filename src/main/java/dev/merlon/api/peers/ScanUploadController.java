package dev.merlon.api.peers;

import com.fasterxml.jackson.annotation.JsonProperty;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.imports.history.ImportReceipt;
import dev.merlon.infra.web.TakesFile;
import dev.merlon.infra.web.request.FormReceiver;
import dev.merlon.infra.web.request.UploadForm;
import dev.merlon.peers.ScanUpload;
import dev.merlon.peers.ScanUploadService;
import io.swagger.v3.oas.annotations.Hidden;
import jakarta.servlet.http.HttpServletRequest;
import org.springframework.http.HttpStatus;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.ResponseStatus;
import org.springframework.web.bind.annotation.RestController;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.annotation.JsonNaming;

/** DefectDojo's uploads. The two routes differ in whether they close old findings by default. */
@Hidden
@RestController
@RequestMapping("/api/v2")
class ScanUploadController {
    @JsonNaming(PropertyNamingStrategies.SnakeCaseStrategy.class)
    record ScanReply(
            int test,
            int testId,
            int engagement,
            int engagementId,
            int productId,
            String scanType,
            boolean closeOldFindings,
            boolean deduplicationComplete,
            ScanStatistics statistics,
            @JsonProperty("import") ImportReceipt receipt) {}

    private final ScanUploadService uploads;
    private final FormReceiver forms;

    ScanUploadController(ScanUploadService uploads, FormReceiver forms) {
        this.uploads = uploads;
        this.forms = forms;
    }

    @PostMapping({"/import-scan/", "/import-scan"})
    @Requires(Permission.IMPORT)
    @ResponseStatus(HttpStatus.CREATED)
    @TakesFile("A scanner's report")
    ScanReply importScan(Caller caller, HttpServletRequest http) {
        return upload(false, caller, http);
    }

    @PostMapping({"/reimport-scan/", "/reimport-scan"})
    @Requires(Permission.IMPORT)
    @ResponseStatus(HttpStatus.CREATED)
    @TakesFile("A scanner's report")
    ScanReply reimportScan(Caller caller, HttpServletRequest http) {
        return upload(true, caller, http);
    }

    private ScanReply upload(boolean isReimport, Caller caller, HttpServletRequest http) {
        try (UploadForm form = forms.receiveMultipart(http, "file", ScanForm.NAMES)) {
            ScanUpload upload = ScanForm.read(form, isReimport);
            boolean areVerified = form.flag("verified", false);
            ScanUploadService.Imported imported = uploads.importScan(form.file(), upload, caller);
            return new ScanReply(
                    imported.testId(),
                    imported.testId(),
                    imported.engagementId(),
                    imported.engagementId(),
                    imported.productId(),
                    upload.scanType(),
                    upload.closesOldFindings(),
                    true,
                    ScanStatistics.of(imported.counts(), areVerified),
                    imported.receipt());
        }
    }
}
