package dev.merlon.console.start;

import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.console.Form;
import dev.merlon.console.Link;
import dev.merlon.console.Pages;
import dev.merlon.findings.query.FindingCriteria;
import dev.merlon.findings.query.FindingService;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.imports.ImportService;
import dev.merlon.imports.history.ImportHistoryService;
import dev.merlon.imports.history.ImportReceipt;
import dev.merlon.imports.request.ImportParameters;
import dev.merlon.imports.request.ImportRequest;
import dev.merlon.infra.StoredJson;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.web.ServerUrl;
import dev.merlon.infra.web.request.QueryString;
import dev.merlon.infra.web.request.Upload;
import dev.merlon.infra.web.request.UploadReceiver;
import jakarta.servlet.http.HttpServletRequest;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import org.apache.commons.lang3.StringUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.servlet.View;

/** Imports a report that someone drops on the start page, and leads to its findings or says why there are none. */
@Controller
class ReportUploadPageController {
    private static final String PATH = StartPageController.PATH + "/reports";
    private static final int MAX_NAME_LENGTH = 80;

    private final ImportService importer;
    private final ImportHistoryService history;
    private final UploadReceiver uploads;
    private final FindingService findings;
    private final AccessScopeResolver scopes;
    private final Pages pages;

    ReportUploadPageController(
            ImportService importer,
            ImportHistoryService history,
            UploadReceiver uploads,
            FindingService findings,
            AccessScopeResolver scopes,
            Pages pages) {
        this.importer = importer;
        this.history = history;
        this.uploads = uploads;
        this.findings = findings;
        this.scopes = scopes;
        this.pages = pages;
    }

    @PostMapping(PATH)
    @Requires(Permission.IMPORT)
    View uploadReport(Form form, Caller caller, HttpServletRequest http) {
        ImportRequest request = requestFor(form.optional("repository"), false, form, caller);
        ImportReceipt receipt;
        try (Upload upload = uploads.spool(http)) {
            receipt = importReport(request, upload.file(), form, caller);
        }
        AccessScope access = scopes.resolve(caller, ScopeParameters.NONE);
        Link ofRepository = Link.FINDINGS.with("repository", receipt.request().repository());
        Link ofImport = ofRepository.with("scanId", receipt.id());
        long open = count(ofImport, access);
        // A report that closes nothing may lack everything, and yet leave an earlier one's findings open.
        boolean isEmpty = receipt.counts().results() == 0
                && Objects.equals(receipt.counts().packages(), 0);
        if (open == 0 || isEmpty || receipt.vex() != null) {
            return Pages.redirect(PATH + "/" + receipt.id());
        }
        // The plainer filter is easier to read and to change, if it shows the same.
        Link list = count(ofRepository, access) == open ? ofRepository : ofImport;
        String warning =
                receipt.warnings().isEmpty() ? "" : " " + receipt.warnings().get(0);
        return Pages.redirect(list.url(), "The report has been imported." + warning);
    }

    @GetMapping(PATH + "/{importId}")
    @Requires(Permission.IMPORT)
    View reportWithoutFindings(@PathVariable String importId, Caller caller) {
        AccessScope access = scopes.narrowToWholeRepositories(scopes.resolve(caller, ScopeParameters.NONE));
        return pages.show("start/receipt", Map.of("receipt", history.get(importId, access)));
    }

    /**
     * A report on an image, an account or a site needs no repository, which is known only once it is read. Any other gets
     * one that is named after its file. Another project's report may have that name too, so it must close nothing.
     */
    private ImportReceipt importReport(ImportRequest request, Path file, Form form, Caller caller) {
        try {
            return importer.importFile(request, file, null, null);
        } catch (MerlonException error) {
            if (request.repository() != null
                    || !"repository".equals(error.context().get("name"))) {
                throw error;
            }
            return importer.importFile(
                    requestFor(repositoryFor(form.text("fileName")), true, form, caller), file, null, null);
        }
    }

    private ImportRequest requestFor(@Nullable String repository, boolean isPartial, Form form, Caller caller) {
        Map<String, @Nullable Object> given = new HashMap<>();
        given.put("repository", repository);
        given.put("branch", form.optional("branch"));
        given.put("format", form.optional("format"));
        given.put("partial", isPartial);
        return importer.validate(
                StoredJson.convert(given, ImportParameters.class),
                ScopeParameters.NONE,
                caller,
                ServerUrl.ofCurrentRequest());
    }

    /** Turns "Shop scan (2).sarif" into "uploads/shop-scan-2". */
    private static String repositoryFor(String fileName) {
        String words = StringUtils.substringBefore(StringUtils.left(fileName, MAX_NAME_LENGTH), '.')
                .toLowerCase(Locale.ROOT)
                .replaceAll("[^\\p{L}\\p{N}]+", "-");
        return "uploads/" + StringUtils.defaultIfEmpty(StringUtils.strip(words, "-"), "report");
    }

    private long count(Link list, AccessScope access) {
        return findings.count(
                new QueryString(list.query()).toRecord(FindingCriteria.class).toQueryOfOpenFindings(), access);
    }
}
