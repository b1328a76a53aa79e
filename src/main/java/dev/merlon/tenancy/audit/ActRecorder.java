package dev.merlon.tenancy.audit;

import dev.merlon.model.TenantId;
import dev.merlon.tenancy.TenantContext;
import jakarta.persistence.EntityManager;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Component;
import org.springframework.transaction.ConfigurableTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;
import org.springframework.transaction.TransactionExecution;
import org.springframework.transaction.TransactionExecutionListener;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

/** Writes an act's entry in the first transaction that changes anything for it, so that neither commits alone. */
@Component
class ActRecorder implements TransactionExecutionListener {
    private static final Logger LOG = LoggerFactory.getLogger("dev.merlon.audit");

    private final AuditLog log;
    private final TransactionTemplate transactions;
    private final EntityManager entities;
    private final JdbcClient jdbc;

    ActRecorder(
            PlatformTransactionManager manager,
            AuditLog log,
            TransactionTemplate transactions,
            EntityManager entities,
            JdbcClient jdbc) {
        this.log = log;
        this.transactions = transactions;
        this.entities = entities;
        this.jdbc = jdbc;
        ((ConfigurableTransactionManager) manager).addListener(this);
    }

    /** Joining at the beginning puts the entry ahead of the event batch, after which nothing may wait for a lock. */
    @Override
    public void afterBegin(TransactionExecution transaction, @Nullable Throwable failure) {
        Act act = Act.current();
        TenantId tenant = TenantContext.currentOrNone();
        if (act != null
                && !act.isRecorded
                && tenant != null
                && tenant.equals(act.tenant)
                && failure == null
                && !transaction.isReadOnly()) {
            TransactionSynchronizationManager.registerSynchronization(new Entry(act));
        }
    }

    /** For an act that has succeeded. It has no entry yet if it changed nothing, or if no tenant's log can hold it. */
    void finish(Act act) {
        if (act.isRecorded) {
            return;
        }
        act.isRecorded = true;
        TenantId tenant = act.tenant;
        if (tenant == null || !TenantContext.call(tenant, () -> transactions.execute(status -> log.write(act)))) {
            LOG.atInfo()
                    .addKeyValue("action", act.action)
                    .addKeyValue("target", act.target)
                    .addKeyValue("details", act.details)
                    .log("An act outside any tenant's audit log");
        }
    }

    private final class Entry implements TransactionSynchronization {
        private final Act act;
        private boolean isWritten;

        Entry(Act act) {
            this.act = act;
        }

        @Override
        public void beforeCommit(boolean readOnly) {
            entities.flush();
            isWritten = !act.isRecorded
                    && jdbc.sql("select pg_current_xact_id_if_assigned() is not null")
                            .query(Boolean.class)
                            .single()
                    && log.write(act);
        }

        @Override
        public void afterCommit() {
            act.isRecorded = act.isRecorded || isWritten;
        }
    }
}
