package dev.merlon.advisories.matching;

import dev.merlon.advisories.osv.OsvStore;
import dev.merlon.imports.AdvisoryAvailability;
import dev.merlon.inventory.PackageListService;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
@Transactional(readOnly = true)
class StoredAdvisoryAvailability implements AdvisoryAvailability {
    private final OsvStore store;
    private final PackageListService lists;
    private final AdvisoryMatchJob job;

    StoredAdvisoryAvailability(OsvStore store, PackageListService lists, AdvisoryMatchJob job) {
        this.store = store;
        this.lists = lists;
        this.job = job;
    }

    @Override
    public boolean canCheckAny(UUID streamId) {
        OsvStore.Contents contents = store.contents();
        AtomicBoolean isFound = new AtomicBoolean();
        if (!contents.isEmpty()) {
            lists.forEachPackage(streamId, listed -> {
                if (!isFound.get() && PackageQuery.of(listed).obstacle(contents).isEmpty()) {
                    isFound.set(true);
                }
            });
        }
        return isFound.get();
    }

    @Override
    public boolean isMatching() {
        return job.isPending();
    }
}
