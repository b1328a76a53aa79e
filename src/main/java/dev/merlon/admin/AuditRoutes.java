package dev.merlon.admin;

import dev.merlon.platform.paging.Page;
import dev.merlon.platform.paging.PageParameters;
import dev.merlon.platform.paging.Pager;
import dev.merlon.platform.web.Reply;
import dev.merlon.tenancy.Caller;
import dev.merlon.tenancy.Requires;
import dev.merlon.tenancy.Scope;
import dev.merlon.tenancy.audit.AuditEntry;
import dev.merlon.tenancy.audit.AuditFilter;
import dev.merlon.tenancy.audit.AuditLog;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.util.List;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Administration")
class AuditRoutes {
    record AuditPage(List<AuditEntry> entries, String nextToken, int numItems) implements Reply {}

    private final AuditLog log;
    private final Pager pager;

    AuditRoutes(AuditLog log, Pager pager) {
        this.log = log;
        this.pager = pager;
    }

    @GetMapping("/admin/audit")
    @Requires(Scope.ADMIN)
    @Operation(summary = "List administrative acts, and readings of secrets")
    AuditPage listAuditEntries(
            @ParameterObject AuditFilter filter, @ParameterObject PageParameters paging, Caller caller) {
        caller.requireWholeTenant("read the audit log");
        Page<AuditEntry> page = log.page(filter, pager.request(paging, List.of("audit", filter)));
        return new AuditPage(page.items(), page.nextToken(), page.items().size());
    }
}
