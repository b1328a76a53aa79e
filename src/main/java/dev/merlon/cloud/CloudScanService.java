package dev.merlon.cloud;

import com.google.common.collect.Maps;
import dev.merlon.domain.Ids;
import dev.merlon.domain.cloud.CloudAccount;
import dev.merlon.domain.cloud.CloudAuditSummary;
import dev.merlon.identity.AccessScope;
import dev.merlon.imports.CloudAuditImported;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.PageRequest;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Service;

/** Reads the records of cloud audits, and writes one for each audit that is imported. */
@Service
public class CloudScanService {
    private final CloudScanRepository scans;
    private final CloudAccountRepository accounts;
    private final Clock clock;

    CloudScanService(CloudScanRepository scans, CloudAccountRepository accounts, Clock clock) {
        this.scans = scans;
        this.accounts = accounts;
        this.clock = clock;
    }

    public Page<CloudScan> list(CloudScanFilter filter, AccessScope access, PageRequest page) {
        return scans.page(filter, access, page);
    }

    /** Returns each account's last audit, by its id. */
    public Map<UUID, CloudScan> findLastOf(List<StoredCloudAccount> listed) {
        return Maps.uniqueIndex(
                scans.findAll(listed.stream()
                        .flatMap(account -> Stream.ofNullable(account.lastScanId()))
                        .toList()),
                CloudScan::id);
    }

    public long count(CloudScanFilter filter, AccessScope access) {
        return scans.count(filter, access);
    }

    public CloudScan get(String id, AccessScope access) {
        return Ids.parse(id)
                .flatMap(scans::find)
                .filter(scan -> access.covers(scan.repositoryId()))
                .orElseThrow(() -> MerlonException.notFound("scan", id));
    }

    /** Returns the id of the scan whose results one import wrote into one stream. */
    public Optional<UUID> findId(UUID importId, UUID streamId) {
        return scans.findId(importId, streamId);
    }

    /** Runs in the import's transaction. Merlon's own audit already has a scan, and another tool's gets one here. */
    @EventListener
    void onAuditImported(CloudAuditImported audit) {
        CloudAuditSummary summary = audit.summary();
        CloudAccount account = summary.account();
        if (audit.repositoryId() == null && !account.id().isEmpty()) {
            accounts.register(account);
        }
        UUID id = audit.queuedScanId();
        if (id == null) {
            CloudScan.Type type =
                    audit.isComplete() && summary.isWhole() ? CloudScan.Type.FULL : CloudScan.Type.TARGETED;
            Instant now = clock.instant();
            id = scans.insert(
                    account, type, audit.tool(), audit.toolVersion(), audit.repositoryId(), audit.userId(), now);
        }
        // A scan counts as failed only if the tool failed before it had checked anything.
        boolean hasFailed = audit.failure() != null && summary.rules().isEmpty();
        scans.finish(id, hasFailed ? CloudScan.Status.FAILED : CloudScan.Status.COMPLETED, audit);
    }
}
