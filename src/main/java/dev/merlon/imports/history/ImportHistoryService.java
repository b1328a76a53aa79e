package dev.merlon.imports.history;

import static java.util.Objects.requireNonNull;

import dev.merlon.catalog.AccessScopeSql;
import dev.merlon.domain.Ids;
import dev.merlon.identity.AccessScope;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.PageRequest;
import dev.merlon.infra.paging.SortOrder;
import dev.merlon.tenancy.SubjectLocks;
import java.util.List;
import java.util.Optional;
import java.util.UUID;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** Stores and lists the receipts of imports. */
@Service
@Transactional(readOnly = true)
public class ImportHistoryService {
    private final ImportRepository repository;
    private final SubjectLocks locks;

    ImportHistoryService(ImportRepository repository, SubjectLocks locks) {
        this.repository = repository;
        this.locks = locks;
    }

    @Transactional(propagation = Propagation.MANDATORY)
    public void add(ImportReceipt receipt, List<UUID> streamIds) {
        repository.saveAndFlush(new StoredImport(receipt, streamIds));
    }

    /** Finds the receipt of an earlier attempt at the same request. If one is still running, this waits for it. */
    @Transactional(propagation = Propagation.MANDATORY)
    public Optional<ImportReceipt> lockAndFindRequest(UUID digest) {
        locks.lock(List.of(digest));
        return repository.findByRequestDigest(digest).map(StoredImport::receipt);
    }

    @Transactional(propagation = Propagation.MANDATORY)
    public void rememberRequest(UUID digest, ImportReceipt receipt) {
        repository.setRequestDigest(requireNonNull(receipt.id()), digest);
    }

    public Page<ImportReceipt> list(AccessScope access, SortOrder order, PageRequest page) {
        return page.fetch(repository, AccessScopeSql.specification(access, "repositoryId"), order, StoredImport::id)
                .map(StoredImport::receipt);
    }

    /** Whether the tenant has never imported anything. */
    public boolean isEmpty() {
        return !repository.existsBy();
    }

    public ImportReceipt get(String id, AccessScope access) {
        return Ids.parse(id)
                .flatMap(repository::findById)
                .filter(stored -> access.covers(stored.repositoryId()))
                .orElseThrow(() -> MerlonException.notFound("import", id))
                .receipt();
    }
}
