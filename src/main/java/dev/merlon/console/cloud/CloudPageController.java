package dev.merlon.console.cloud;

import dev.merlon.audit.AuditContext;
import dev.merlon.audit.Audited;
import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.cloud.CloudInventoryService;
import dev.merlon.cloud.CloudScan;
import dev.merlon.cloud.CloudScanFilter;
import dev.merlon.cloud.CloudScanService;
import dev.merlon.cloud.StoredCloudAccount;
import dev.merlon.console.Form;
import dev.merlon.console.Pages;
import dev.merlon.domain.Kind;
import dev.merlon.domain.cloud.CloudAccount;
import dev.merlon.domain.cloud.CloudProvider;
import dev.merlon.findings.FindingStatus;
import dev.merlon.findings.query.FacetService;
import dev.merlon.findings.query.FindingCriteria;
import dev.merlon.findings.query.FindingQuery;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.Pager;
import dev.merlon.infra.web.request.QueryString;
import dev.merlon.infra.web.request.Upload;
import dev.merlon.infra.web.request.UploadReceiver;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.servlet.View;

/** Lists cloud accounts and their audits, and takes inventories. */
@Controller
class CloudPageController {
    private static final String PATH = CloudWords.PATH;
    private static final int PAGE_SIZE = 50;

    /** The query of an upload. */
    record InventoryFields(
            @Nullable String accountId,
            @Nullable CloudProvider provider,
            @Nullable String accountName,
            @Nullable Boolean partial) {}

    private final CloudInventoryService inventories;
    private final CloudScanService scans;
    private final FacetService facets;
    private final UploadReceiver uploads;
    private final AccessScopeResolver scopes;
    private final Pager pager;
    private final Pages pages;

    CloudPageController(
            CloudInventoryService inventories,
            CloudScanService scans,
            FacetService facets,
            UploadReceiver uploads,
            AccessScopeResolver scopes,
            Pager pager,
            Pages pages) {
        this.inventories = inventories;
        this.scans = scans;
        this.facets = facets;
        this.uploads = uploads;
        this.scopes = scopes;
        this.pager = pager;
        this.pages = pages;
    }

    @GetMapping(PATH)
    @Requires(Permission.READ)
    View accountsPage(Form query, Caller caller) {
        Page<StoredCloudAccount> accounts = inventories.listAccounts(
                List.of(), accessOf(caller), pager.request(query.page(PAGE_SIZE), List.of("cloud accounts")));
        FindingQuery open = FindingCriteria.NONE.toQueryOfOpenFindings().with(FindingQuery.KINDS, Set.of(Kind.CLOUD));
        return pages.show(
                "cloud/accounts",
                Map.of(
                        "open",
                        facets.countBySeverity(open, accessOf(caller)),
                        "accounts",
                        accounts,
                        "lastAudits",
                        scans.findLastOf(accounts.items())));
    }

    @GetMapping(PATH + "/audits")
    @Requires(Permission.READ)
    View auditsPage(Form query, Caller caller) {
        return pages.show("cloud/audits", Map.of("audits", listAudits(List.of(), query, caller)));
    }

    /** The id is in the query, because a report may name an account with any characters. */
    @GetMapping(PATH + "/account")
    @Requires(Permission.READ)
    View accountPage(Form query, Caller caller) {
        StoredCloudAccount account = inventories.getAccount(query.text("accountId"), accessOf(caller));
        return pages.show(
                "cloud/account",
                Map.of("account", account, "audits", listAudits(List.of(account.accountId()), query, caller)));
    }

    @GetMapping(PATH + "/audits/{scanId}")
    @Requires(Permission.READ)
    View auditPage(@PathVariable String scanId, Caller caller) {
        AccessScope access = accessOf(caller);
        CloudScan audit = scans.get(scanId, scopes.narrowToWholeRepositories(access));
        FindingQuery stillOpen = FindingQuery.ALL
                .with(FindingQuery.KINDS, Set.of(Kind.CLOUD))
                .with(FindingQuery.SCAN_ID, audit.id().toString())
                .with(FindingQuery.STATUSES, List.of(FindingStatus.OPEN));
        return pages.show("cloud/audit", Map.of("audit", audit, "open", facets.countBySeverity(stillOpen, access)));
    }

    @GetMapping(PATH + "/inventory")
    @Requires(Permission.IMPORT)
    View uploadDrawer() {
        return pages.show("cloud/upload", Map.of());
    }

    @PostMapping(PATH + "/inventory")
    @Requires(Permission.IMPORT)
    View uploadInventory(Caller caller, HttpServletRequest http) {
        caller.requireWholeTenant("refresh a cloud account");
        InventoryFields fields = new QueryString(http).toRecord(InventoryFields.class);
        CloudAccount account = CloudInventoryService.validAccount(
                fields.provider(), Objects.toString(fields.accountId(), ""), fields.accountName());
        try (Upload upload = uploads.spool(http)) {
            CloudInventoryService.RefreshResult result =
                    inventories.refresh(account, Boolean.TRUE.equals(fields.partial()), upload.file(), caller);
            return result.warnings().isEmpty()
                    ? Pages.redirect(CloudWords.urlOf(result.scan()))
                    : pages.show("cloud/warnings", Map.of("result", result));
        }
    }

    @PostMapping(PATH + "/account/delete")
    @Requires(Permission.ADMIN)
    @Audited("delete-cloud-account")
    View deleteAccount(Form form, Caller caller) {
        AuditContext.setTarget(form.text("accountId"));
        inventories.deleteAccount(form.text("accountId"), accessOf(caller), caller);
        return Pages.redirect(PATH, "The account has been deleted, and its findings are archived.");
    }

    private Page<CloudScan> listAudits(List<String> accountIds, Form query, Caller caller) {
        return scans.list(
                new CloudScanFilter(List.of(), List.of(), accountIds, List.of(), List.of(), null, null),
                scopes.narrowToWholeRepositories(accessOf(caller)),
                pager.request(query.page(PAGE_SIZE), List.of("cloud audits", accountIds)));
    }

    private AccessScope accessOf(Caller caller) {
        return scopes.resolve(caller, ScopeParameters.NONE);
    }
}
