package dev.merlon.tenancy;

import dev.merlon.model.Ids;
import dev.merlon.model.TenantId;
import dev.merlon.platform.ApiException;
import dev.merlon.platform.Inputs;
import dev.merlon.platform.Patch;
import dev.merlon.platform.paging.Page;
import dev.merlon.platform.paging.PageRequest;
import dev.merlon.platform.paging.SortOrder;
import dev.merlon.tenancy.audit.Act;
import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Clock;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.data.jpa.domain.Specification;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.support.TransactionTemplate;

/** The tenant directory. */
@Service
public class Tenants {
    private static final Logger LOG = LoggerFactory.getLogger(Tenants.class);

    /** A change to a tenant. For a new one, what is absent takes its default. */
    @Schema(name = "TenantSettings")
    record Settings(
            @Schema(implementation = String.class) Patch<String> slug,
            @Schema(implementation = String[].class) Patch<List<String>> hosts,

            @Schema(
                    implementation = String.class,
                    nullable = true,
                    description = "Only `enterprise`, the default, may use the API")
            Patch<String> plan,

            @Schema(implementation = String[].class, description = "Exact names or `*.domain`")
            Patch<List<String>> pentestHosts) {}

    private final TenantStore store;
    private final TenantKeys keys;
    private final ServiceAccounts accounts;
    private final Authenticator authenticator;
    private final TransactionTemplate transactions;
    private final JdbcClient jdbc;
    private final Clock clock;

    Tenants(
            TenantStore store,
            TenantKeys keys,
            ServiceAccounts accounts,
            Authenticator authenticator,
            TransactionTemplate transactions,
            JdbcClient jdbc,
            Clock clock) {
        this.store = store;
        this.keys = keys;
        this.accounts = accounts;
        this.authenticator = authenticator;
        this.transactions = transactions;
        this.jdbc = jdbc;
        this.clock = clock;
    }

    /** Runs background work for each tenant in turn. One tenant's failure does not stop the others'. */
    public void forEach(Runnable work) {
        for (UUID id : store.findIds()) {
            try {
                TenantContext.run(new TenantId(id), work);
            } catch (RuntimeException failure) {
                LOG.warn("Background work failed for tenant {}", id, failure);
            }
        }
    }

    TenantId newId() {
        return new TenantId(Ids.at(clock.instant()));
    }

    Tenant create(TenantId id, Settings settings, String adminToken) {
        Inputs.required("hosts", settings.hosts().value());
        Tenant tenant = new Tenant(id, TenantNames.word("slug", settings.slug().value()), clock.instant());
        return asTenant(Act.on(id), () -> {
            apply(settings, tenant);
            store.saveAndFlush(tenant);
            keys.create();
            accounts.createAdmin(adminToken);
            return tenant;
        });
    }

    Tenant get(String id) {
        return Ids.parse(id).flatMap(store::findById).orElseThrow(() -> ApiException.notFound("tenant", id));
    }

    Page<Tenant> list(PageRequest page) {
        return page.fetch(
                store,
                Specification.unrestricted(),
                SortOrder.ASC,
                tenant -> tenant.id().value());
    }

    Tenant change(String id, Settings settings) {
        Tenant changed = asTenant(get(id).id(), () -> apply(settings, get(id)));
        authenticator.forgetAll();
        return changed;
    }

    String issueAdminToken(String id) {
        String token = Tokens.generate();
        asTenant(get(id).id(), () -> accounts.createAdmin(token));
        return token;
    }

    void delete(String id) {
        Tenant doomed = get(id);
        Act.note("slug", doomed.slug());
        TenantId tenant = doomed.id();
        asTenant(tenant, () -> {
            // This waits for running imports, and cascades to the tables that have foreign keys.
            jdbc.sql("delete from tenant where id = ?").param(tenant.value()).update();
            jdbc.sql("""
                    select format('delete from %s where tenant_id = current_tenant()', polrelid::regclass)
                    from pg_policy where polname = 'own_tenant' and pg_table_is_visible(polrelid)""")
                    .query((row, index) -> row.getString(1))
                    .list()
                    .forEach(statement -> jdbc.sql(statement).update());
            return tenant;
        });
        authenticator.forgetAll();
    }

    private Tenant apply(Settings settings, Tenant tenant) {
        settings.slug()
                .replacement("slug")
                .map(slug -> TenantNames.word("slug", slug))
                .ifPresent(slug -> {
                    refuseIfTaken("slug", slug, store.findBySlug(slug), tenant);
                    tenant.rename(slug);
                });
        settings.hosts().replacement("hosts").map(TenantNames::hosts).ifPresent(hosts -> {
            hosts.forEach(host -> refuseIfTaken("host", host, store.findByHost(host), tenant));
            tenant.moveTo(hosts);
        });
        settings.plan()
                .ifGiven(plan -> tenant.changePlan(plan == null ? Tenant.ENTERPRISE : TenantNames.word("plan", plan)));
        settings.pentestHosts()
                .ifGiven(hosts -> tenant.permitPentestsOf(hosts == null ? List.of() : TenantNames.pentestHosts(hosts)));
        Act.note("slug", tenant.slug());
        Act.note("hosts", tenant.hosts());
        Act.note("plan", tenant.plan());
        Act.note("pentestHosts", tenant.pentestHosts());
        return tenant;
    }

    private static void refuseIfTaken(String name, String value, Optional<Tenant> holder, Tenant tenant) {
        if (holder.isPresent() && !holder.get().id().equals(tenant.id())) {
            throw ApiException.conflict(name + " " + Inputs.quoted(value) + " belongs to the tenant "
                    + holder.get().slug());
        }
    }

    private <T> T asTenant(TenantId id, Supplier<T> work) {
        Act.within(id);
        return TenantContext.call(id, () -> transactions.execute(status -> work.get()));
    }

    /** The hosts that the operator has approved for the current tenant's pentests: exact names, or {@code *.domain}. */
    public List<String> pentestHostsOfCurrent() {
        return store.findById(TenantContext.current().value())
                .map(Tenant::pentestHosts)
                .orElse(List.of());
    }

    public String slugOfCurrent() {
        return get(TenantContext.current().toString()).slug();
    }
}
