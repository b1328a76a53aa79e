package dev.merlon.api.admin;

import com.fasterxml.jackson.annotation.JsonUnwrapped;
import dev.merlon.catalog.RepositoryIdValidator;
import dev.merlon.catalog.owners.TeamService;
import dev.merlon.domain.TenantId;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.identity.ServiceAccount;
import dev.merlon.identity.ServiceAccountService;
import dev.merlon.infra.errors.Validate;
import dev.merlon.infra.paging.PageParameters;
import dev.merlon.infra.paging.Pager;
import dev.merlon.infra.web.Reply;
import dev.merlon.infra.web.request.AlsoAccepts;
import dev.merlon.tenancy.TenantContext;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.Parameter;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Instant;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.web.bind.annotation.DeleteMapping;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@RequestMapping("/admin/service_accounts")
@Tag(name = "Administration")
class ServiceAccountController {
    private static final String ACTION = "manage service accounts";

    @AlsoAccepts(ServiceAccountRecord.class)
    record NewServiceAccount(
            @Schema(requiredMode = Schema.RequiredMode.REQUIRED) @Nullable
            String name,

            @Schema(description = "The system that will use the token; Merlon by default") @Nullable
            String platform,

            @Schema(description = "`read` by default") @Nullable
            List<Permission> scopes,

            @Schema(description = "Limits the token to these repositories") @Nullable
            List<String> repositoryIds,

            @Schema(description = "Limits the token to what these teams own; ids or slugs") @Nullable
            List<String> teamIds,

            @Nullable Instant expiresAt) {}

    @ParameterObject
    record RevokeParameters(
            @Parameter(required = true) @Nullable String serviceAccountId) {}

    record ServiceAccountRecord(
            UUID serviceAccountId,
            TenantId tenantId,
            @JsonUnwrapped ServiceAccount.AccountSettings settings,
            Instant createdAt,
            @Nullable Instant lastUsedAt,

            @Schema(description = "Shown once, when the account is created") @Nullable
            String token) {
        ServiceAccountRecord(ServiceAccount account, @Nullable String token) {
            this(
                    account.id(),
                    TenantContext.current(),
                    account.settings(),
                    account.createdAt(),
                    account.lastUsedAt(),
                    token);
        }
    }

    record ServiceAccountReply(ServiceAccountRecord serviceAccount) implements Reply {}

    record ServiceAccountPage(List<ServiceAccountRecord> serviceAccounts, String nextToken, int numItems)
            implements Reply {}

    private final ServiceAccountService accounts;
    private final RepositoryIdValidator repositories;
    private final TeamService teams;
    private final Pager pager;

    ServiceAccountController(
            ServiceAccountService accounts, RepositoryIdValidator repositories, TeamService teams, Pager pager) {
        this.accounts = accounts;
        this.repositories = repositories;
        this.teams = teams;
        this.pager = pager;
    }

    @PostMapping
    @Requires(Permission.ADMIN)
    @Operation(summary = "Create a service account and its token")
    ServiceAccountReply createServiceAccount(@RequestBody NewServiceAccount body, Caller caller) {
        caller.requireWholeTenant(ACTION);
        List<String> limit = body.repositoryIds();
        ServiceAccountService.Issued issued = accounts.create(ServiceAccount.AccountSettings.validated(
                body.name(),
                body.platform(),
                body.scopes(),
                limit == null ? null : repositories.requireAll("repositoryIds", limit),
                body.teamIds() == null ? null : teams.requireAll("teamIds", body.teamIds()),
                body.expiresAt()));
        return new ServiceAccountReply(new ServiceAccountRecord(issued.account(), issued.token()));
    }

    @GetMapping
    @Requires({Permission.ADMIN, Permission.AUDIT})
    @Operation(summary = "List the service accounts")
    ServiceAccountPage listServiceAccounts(PageParameters paging, Caller caller) {
        caller.requireWholeTenant(ACTION);
        return accounts.list(pager.request(paging, List.of("service accounts")))
                .map(account -> new ServiceAccountRecord(account, null))
                .toReply(ServiceAccountPage::new);
    }

    @DeleteMapping
    @Requires(Permission.ADMIN)
    @Operation(summary = "Revoke a service account's token")
    Reply.Done revokeServiceAccount(RevokeParameters revocation, Caller caller) {
        caller.requireWholeTenant(ACTION);
        accounts.revoke(Validate.required("serviceAccountId", revocation.serviceAccountId()));
        return new Reply.Done();
    }
}
