package dev.merlon.api.cspm;

import dev.merlon.audit.Audited;
import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.cloud.CloudInventoryService;
import dev.merlon.cloud.StoredCloudAccount;
import dev.merlon.domain.cloud.CloudAccount;
import dev.merlon.domain.cloud.CloudProvider;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.infra.paging.PageParameters;
import dev.merlon.infra.paging.Pager;
import dev.merlon.infra.web.Reply;
import dev.merlon.infra.web.TakesFile;
import dev.merlon.infra.web.request.QueryString;
import dev.merlon.infra.web.request.Upload;
import dev.merlon.infra.web.request.UploadReceiver;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.tags.Tag;
import jakarta.servlet.http.HttpServletRequest;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PutMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/cspm/accounts")
@Tag(name = "Cloud audits")
class CloudAccountController {
    @ParameterObject
    record ExportParameters(
            @Parameter(required = true) @Nullable CloudProvider provider,

            @Parameter(description = "If it is absent, the earlier name is kept") @Nullable
            String accountName,

            @Parameter(description = "The export has only some resources, so missing ones are not deleted") @Nullable
            Boolean partial) {}

    @ParameterObject
    record ProviderFilter(List<CloudProvider> cloudProvider) {}

    record QueuedAudit(CloudScanDetail scan, List<String> warnings) implements Reply {}

    record CloudAccountPage(List<StoredCloudAccount> accounts, String nextToken, int numItems) implements Reply {}

    private final CloudInventoryService inventories;
    private final UploadReceiver uploads;
    private final AccessScopeResolver scopes;
    private final Pager pager;

    CloudAccountController(
            CloudInventoryService inventories, UploadReceiver uploads, AccessScopeResolver scopes, Pager pager) {
        this.inventories = inventories;
        this.uploads = uploads;
        this.scopes = scopes;
        this.pager = pager;
    }

    @PutMapping("/{accountId}/inventory")
    @Requires(Permission.IMPORT)
    @Operation(summary = "Refresh an account's inventory, and queue its audit")
    @TakesFile("The provider's export, optionally gzipped")
    QueuedAudit refreshInventory(
            @PathVariable String accountId, ExportParameters export, Caller caller, HttpServletRequest http) {
        caller.requireWholeTenant("refresh a cloud account");
        CloudAccount account = CloudInventoryService.validAccount(export.provider(), accountId, export.accountName());
        // A script with an unset variable sends "partial=", which must not replace the whole inventory.
        new QueryString(http).rejectBlank(List.of("partial"));
        try (Upload upload = uploads.spool(http)) {
            CloudInventoryService.RefreshResult result =
                    inventories.refresh(account, Boolean.TRUE.equals(export.partial()), upload.file(), caller);
            return new QueuedAudit(new CloudScanDetail(result.scan()), result.warnings());
        }
    }

    @GetMapping
    @Requires(Permission.READ)
    @Operation(summary = "List accounts, with their last refresh")
    CloudAccountPage listAccounts(ProviderFilter filter, PageParameters paging, ScopeParameters scope, Caller caller) {
        return inventories
                .listAccounts(
                        filter.cloudProvider(),
                        scopes.resolve(caller, scope),
                        pager.request(paging, List.of("cloud accounts", filter, scope)))
                .toReply(CloudAccountPage::new);
    }

    @DeleteMapping("/{accountId}")
    @Requires(Permission.ADMIN)
    @Audited("delete-cloud-account")
    @Operation(summary = "Delete an account's inventory, and archive its findings")
    Reply.Done deleteAccount(@PathVariable String accountId, ScopeParameters scope, Caller caller) {
        inventories.deleteAccount(accountId, scopes.resolve(caller, scope), caller);
        return new Reply.Done();
    }
}
