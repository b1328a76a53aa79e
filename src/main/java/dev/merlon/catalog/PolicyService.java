package dev.merlon.catalog;

import dev.merlon.domain.Ids;
import dev.merlon.identity.Caller;
import dev.merlon.tenancy.SubjectLocks;
import java.util.List;
import java.util.UUID;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ApplicationEventPublisher;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

/** Reads and replaces the tenant's default policy, and combines it with a repository's own. */
@Service
public class PolicyService {
    private static final List<UUID> LOCK = List.of(Ids.fromName("default policy"));

    private final DefaultPolicyRepository policies;
    private final SubjectLocks locks;
    private final ApplicationEventPublisher events;

    PolicyService(DefaultPolicyRepository policies, SubjectLocks locks, ApplicationEventPublisher events) {
        this.locks = locks;
        this.events = events;
        this.policies = policies;
    }

    @Transactional(readOnly = true)
    public Policy defaults() {
        return Policy.fromJson(policies.findJson());
    }

    /** Returns the policy that applies to a repository. Findings without a repository get the default policy. */
    @Transactional(readOnly = true)
    public Policy effective(@Nullable Repository repository) {
        return repository == null ? defaults() : repository.policy().withDefaults(defaults());
    }

    public Policy replaceDefaults(Policy policy, Caller caller) {
        return changeDefaults(former -> policy, caller);
    }

    /** Changes run one at a time, so two that concern different parts of the policy both last. */
    public Policy changeDefaults(UnaryOperator<Policy> change, Caller caller) {
        caller.requireWholeTenant("change the default policy");
        return locks.inLockedTransaction(LOCK, () -> store(change, caller));
    }

    private Policy store(UnaryOperator<Policy> change, Caller caller) {
        Policy former = defaults();
        policies.saveJson(change.apply(former).toValidatedJson());
        Policy stored = defaults();
        if (!stored.hasSameRulesAs(former)) {
            events.publishEvent(new PolicyRulesChanged(null, caller.accountId()));
        }
        if (!stored.licensePolicy().equals(former.licensePolicy())) {
            events.publishEvent(new LicensePolicyChanged(null, caller.accountId()));
        }
        if (!stored.hasSameGateAs(former)) {
            events.publishEvent(new GatePolicyChanged(null));
        }
        return stored;
    }
}
