package dev.merlon.advisories;

import dev.merlon.identity.FirstStartInitializer;
import dev.merlon.identity.TenantService;
import dev.merlon.infra.errors.MerlonException;
import org.springframework.stereotype.Service;

/**
 * Says what the current tenant's admin may do to the advisories and threat intelligence. All tenants share that data, so
 * on a server with several of them only the operator changes it.
 */
@Service
public class SharedDataAccess {
    private final TenantService tenants;

    SharedDataAccess(TenantService tenants) {
        this.tenants = tenants;
    }

    /** Downloads come from the operator's sources, so they leave nothing of the tenant's own making for a later tenant. */
    public boolean maySwitchDownloads() {
        return tenants.findSole().isPresent();
    }

    /**
     * An uploaded file stays when more tenants are added. So the only tenant must also be the operator's own, and not
     * merely the first of their customers.
     */
    public boolean mayUpload() {
        return tenants.findSole()
                .filter(tenant -> tenant.slug().equals(FirstStartInitializer.TENANT_SLUG))
                .isPresent();
    }

    public void requireMaySwitchDownloads() {
        if (!maySwitchDownloads()) {
            throw MerlonException.forbidden("on this server, only the operator can turn downloads on or off");
        }
    }

    public void requireMayUpload() {
        if (!mayUpload()) {
            throw MerlonException.forbidden("on this server, only the operator can upload advisory data");
        }
    }
}
