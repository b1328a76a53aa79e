package dev.merlon.audit;

import dev.merlon.domain.FindingId;
import dev.merlon.infra.SampleReplay;
import dev.merlon.infra.errors.MerlonException;
import dev.merlon.infra.paging.Page;
import dev.merlon.infra.paging.PageRequest;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Propagation;
import org.springframework.transaction.annotation.Transactional;

/** Lists the current tenant's audit log, and records the actions whose routes are not audited as a whole. */
@Service
public class AuditService {
    private final AuditLogRepository log;

    AuditService(AuditLogRepository log) {
        this.log = log;
    }

    /** Call this before revealing a secret. If it throws, the read is not recorded and the secret must stay hidden. */
    @Transactional
    public void recordSecretRead(AuditActor reader, FindingId finding) {
        write(new AuditContext("read-secret", reader, finding.toString()));
    }

    @Transactional(propagation = Propagation.MANDATORY)
    public void recordVexImport(AuditActor uploader, UUID importId, Map<String, Integer> counts) {
        recordImport("import-vex", uploader, importId, counts);
    }

    /** Records the import of another server's findings and decisions. */
    @Transactional
    public void recordMigration(AuditActor uploader, UUID importId, Map<String, Integer> counts) {
        recordImport("import-migration", uploader, importId, counts);
    }

    private void recordImport(String action, AuditActor uploader, UUID importId, Map<String, Integer> counts) {
        AuditContext context = new AuditContext(action, uploader, importId.toString());
        counts.forEach((name, count) -> context.details.put(name, count.toString()));
        write(context);
    }

    /** Records a request for an exception, which any route that makes decisions may cause. */
    @Transactional
    public void recordExceptionRequest(AuditActor requester, UUID exceptionId, Map<String, String> details) {
        if (SampleReplay.isActive()) {
            // The log is kept for good, so it gets nothing that is made up.
            return;
        }
        AuditContext entry = new AuditContext("request-exception", requester, exceptionId.toString());
        entry.details.putAll(details);
        log.write(entry);
    }

    @Transactional(readOnly = true)
    public Page<AuditEntry> list(AuditFilter filter, PageRequest page) {
        return log.page(filter, page);
    }

    /** Returns the actions that occur in the log, in alphabetical order. */
    @Transactional(readOnly = true)
    public List<String> actions() {
        return log.findActions();
    }

    private void write(AuditContext context) {
        if (!log.write(context)) {
            throw MerlonException.unauthorized("this tenant has been deleted");
        }
    }
}
