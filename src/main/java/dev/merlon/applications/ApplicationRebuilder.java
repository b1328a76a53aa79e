package dev.merlon.applications;

import dev.merlon.domain.Ids;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.tenancy.SubjectLocks;
import java.time.Clock;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.UUID;
import org.springframework.stereotype.Service;

/** Derives the applications again, and stores those that have changed. */
@Service
public class ApplicationRebuilder {
    public record RebuildResult(int numCreated, int numChanged, int numRemoved) {}

    private final ApplicationRepository applications;
    private final ApplicationWriter writer;
    private final CatalogFileService catalogs;
    private final ScanFactRepository scanFacts;
    private final SubjectLocks locks;
    private final Clock clock;

    ApplicationRebuilder(
            ApplicationRepository applications,
            ApplicationWriter writer,
            CatalogFileService catalogs,
            ScanFactRepository scanFacts,
            SubjectLocks locks,
            Clock clock) {
        this.applications = applications;
        this.writer = writer;
        this.catalogs = catalogs;
        this.scanFacts = scanFacts;
        this.locks = locks;
        this.clock = clock;
    }

    /**
     * Rebuilds the applications that are in scope before or after the change.
     *
     * @param force whether to reassign their findings even if nothing has changed
     */
    public RebuildResult rebuild(AccessScope access, boolean force, Caller caller) {
        caller.requireWholeTenant("rebuild applications");
        return locks.inLockedTransaction(ApplicationWriter.LOCK, () -> {
            RebuildResult result = deriveAndStore(access, caller.accountId());
            if (force) {
                writer.reassignFindings(
                        applications.all().stream().filter(each -> isInScope(each, access)), caller.accountId());
            }
            return result;
        });
    }

    private RebuildResult deriveAndStore(AccessScope access, UUID userId) {
        Map<String, Application> existing = new TreeMap<>();
        applications.all().forEach(application -> existing.put(application.origin(), application));
        BackstageCatalog catalog = catalogs.loadCatalogWithoutSamples();
        Set<UUID> repositoryIds = catalog.repositories().ids();
        Map<String, Application.Derived> derived = new ApplicationDeriver(existing, catalog, writer.teams())
                .derive(scanFacts.countTags(), scanFacts.targets(repositoryIds));

        Instant now = clock.instant();
        List<Application> former = new ArrayList<>();
        List<Application> current = new ArrayList<>();
        existing.values().stream()
                .filter(old -> !derived.containsKey(old.origin()) && isInScope(old, access))
                .forEach(former::add);
        int removed = (int) former.stream().filter(old -> !old.deleted()).count();
        int created = 0;
        for (Map.Entry<String, Application.Derived> each : derived.entrySet()) {
            Application old = existing.get(each.getKey());
            if (old == null) {
                Application added = Application.create(Ids.newId(now), each.getKey(), each.getValue(), now);
                if (isInScope(added, access)) {
                    current.add(added);
                    created++;
                }
            } else if (!old.deleted() && !old.derived().equals(each.getValue())) {
                Application rebuilt = old.with(each.getValue(), old.edits(), now);
                if (isInScope(old, access) || isInScope(rebuilt, access)) {
                    former.add(old);
                    current.add(rebuilt);
                }
            }
        }
        writer.replace(former, current, userId);
        return new RebuildResult(created, current.size() - created, removed);
    }

    private static boolean isInScope(Application application, AccessScope access) {
        List<UUID> ids = application.repositoryIds();
        return ids.isEmpty() ? access.withoutRepository() : ids.stream().anyMatch(access::covers);
    }
}
