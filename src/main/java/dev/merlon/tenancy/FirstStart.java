package dev.merlon.tenancy;

import dev.merlon.model.TenantId;
import dev.merlon.platform.Patch;
import dev.merlon.platform.Release;
import dev.merlon.platform.embedded.DataFolder;
import dev.merlon.platform.logs.TextLines;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;
import org.springframework.core.io.ClassPathResource;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Makes a server on the embedded database usable at once: a tenant, its token, and commands to try. */
@Component
class FirstStart implements SmartInitializingSingleton {
    private static final String ADMIN_TOKEN = "admin-token";
    private static final List<String> HOSTS = List.of("localhost", "127.0.0.1");

    private final @Nullable DataFolder folder;
    private final Installation installation;
    private final Tenants tenants;
    private final TenantStore store;
    private final TransactionTemplate transactions;

    FirstStart(
            ObjectProvider<DataFolder> folder,
            Installation installation,
            Tenants tenants,
            TenantStore store,
            TransactionTemplate transactions) {
        this.folder = folder.getIfAvailable();
        this.installation = installation;
        this.tenants = tenants;
        this.store = store;
        this.transactions = transactions;
    }

    @Override
    public void afterSingletonsInstantiated() {
        if (folder != null) {
            createFirstTenant(folder);
        }
    }

    private void createFirstTenant(DataFolder data) {
        TenantId id = tenants.newId();
        Tenants.Settings settings = new Tenants.Settings(
                new Patch<>(true, "default"), new Patch<>(true, HOSTS), Patch.absent(), Patch.absent());
        TenantContext.run(
                id,
                () -> transactions.executeWithoutResult(status -> {
                    if (installation.claimFirstTenant() && store.count() == 0) {
                        tenants.create(id, settings, data.secret(ADMIN_TOKEN, Tokens::generate));
                    }
                }));
    }

    @EventListener
    void greet(ApplicationReadyEvent ready) throws IOException {
        Environment settings = ready.getApplicationContext().getEnvironment();
        String address = settings.getProperty("server.address", "");
        String host = Set.of("", "127.0.0.1", "0.0.0.0", "::").contains(address)
                ? "localhost"
                : address.contains(":") ? "[" + address + "]" : address;
        String url = "http://" + host + ":" + settings.getProperty("local.server.port");
        if (!TextLines.areChosenIn(settings)) {
            LoggerFactory.getLogger(FirstStart.class).info("Merlon {} is ready at {}", Release.VERSION, url);
            return;
        }
        System.out.printf("%nMerlon %s is ready. Swagger UI: %s/swagger-ui.html%n%n", Release.VERSION, url);
        if (folder != null
                && store.findByHost(host).isPresent()
                && Files.exists(folder.path().resolve(ADMIN_TOKEN))) {
            Path example = folder.write(
                    "example.sarif", new ClassPathResource("examples/code-review.sarif").getContentAsByteArray());
            String curl = "curl -H \"Authorization: Bearer $(cat "
                    + quoted(folder.path().resolve(ADMIN_TOKEN)) + ")\"";
            System.out.printf(
                    "Import an example report, then list its findings:%n%n"
                            + "  %1$s --data-binary @%2$s '%3$s/imports?repository=acme/shop&branch=main'%n"
                            + "  %1$s '%3$s/sast/findings'%n%n",
                    curl, quoted(example), url);
        }
    }

    private static String quoted(Path path) {
        return "'" + path.toString().replace("'", "'\\''") + "'";
    }
}
