package dev.merlon.console.settings;

import static java.util.Objects.requireNonNullElse;

import dev.merlon.audit.AuditContext;
import dev.merlon.audit.Audited;
import dev.merlon.catalog.Policy;
import dev.merlon.catalog.Policy.IgnoreRule;
import dev.merlon.catalog.Policy.SeverityRule;
import dev.merlon.catalog.PolicyService;
import dev.merlon.console.Form;
import dev.merlon.console.Pages;
import dev.merlon.console.PolicyFields;
import dev.merlon.domain.Severity;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import java.util.List;
import java.util.Map;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.servlet.View;

/** Edits the default policy's ignore rules and severity rules, one at a time. */
@Controller
@RequestMapping(PolicyRuleController.PATH)
class PolicyRuleController {
    static final String PATH = "/app/settings/rules";

    private final PolicyService policies;
    private final Pages pages;

    PolicyRuleController(PolicyService policies, Pages pages) {
        this.policies = policies;
        this.pages = pages;
    }

    @GetMapping
    @Requires(Permission.AUDIT)
    View list() {
        Policy policy = policies.defaults();
        return pages.show(
                "settings/policy/rules",
                Map.of("ignoreRules", ignoreRules(policy), "severityRules", severityRules(policy)));
    }

    @GetMapping("/ignore/{key}")
    @Requires(Permission.ADMIN)
    View ignoreForm(@PathVariable String key) {
        IgnoreRule rule = ListEntries.find(ignoreRules(policies.defaults()), key, new IgnoreRule(null, null, null, ""));
        return pages.show("settings/policy/ignoreRule", Map.of("key", key, "rule", rule));
    }

    @PostMapping("/ignore/{key}")
    @Requires(Permission.ADMIN)
    @Audited("replace-policy")
    View saveIgnoreRule(@PathVariable String key, Form form, Caller caller) {
        IgnoreRule rule = PolicyFields.readIgnoreRule(form, "");
        return changeIgnoreRules(rules -> ListEntries.put(rules, key, rule), "saved", caller);
    }

    @PostMapping("/ignore/{key}/delete")
    @Requires(Permission.ADMIN)
    @Audited("replace-policy")
    View deleteIgnoreRule(@PathVariable String key, Caller caller) {
        return changeIgnoreRules(rules -> ListEntries.remove(rules, key), "deleted", caller);
    }

    @GetMapping("/severity/{key}")
    @Requires(Permission.ADMIN)
    View severityForm(@PathVariable String key) {
        SeverityRule rule = ListEntries.find(
                severityRules(policies.defaults()), key, new SeverityRule(null, null, null, Severity.HIGH, null));
        return pages.show("settings/policy/severityRule", Map.of("key", key, "rule", rule));
    }

    @PostMapping("/severity/{key}")
    @Requires(Permission.ADMIN)
    @Audited("replace-policy")
    View saveSeverityRule(@PathVariable String key, Form form, Caller caller) {
        SeverityRule rule = PolicyFields.readSeverityRule(form, "");
        return changeSeverityRules(rules -> ListEntries.put(rules, key, rule), "saved", caller);
    }

    @PostMapping("/severity/{key}/up")
    @Requires(Permission.ADMIN)
    @Audited("replace-policy")
    View moveSeverityRuleUp(@PathVariable String key, Caller caller) {
        return changeSeverityRules(rules -> ListEntries.moveUp(rules, key), "moved up", caller);
    }

    @PostMapping("/severity/{key}/delete")
    @Requires(Permission.ADMIN)
    @Audited("replace-policy")
    View deleteSeverityRule(@PathVariable String key, Caller caller) {
        return changeSeverityRules(rules -> ListEntries.remove(rules, key), "deleted", caller);
    }

    private View changeIgnoreRules(UnaryOperator<List<IgnoreRule>> change, String outcome, Caller caller) {
        return save(stored -> withRules(stored, change.apply(ignoreRules(stored)), null), outcome, caller);
    }

    private View changeSeverityRules(UnaryOperator<List<SeverityRule>> change, String outcome, Caller caller) {
        return save(stored -> withRules(stored, null, change.apply(severityRules(stored))), outcome, caller);
    }

    private View save(UnaryOperator<Policy> change, String outcome, Caller caller) {
        // The key in the path is no id of a record.
        AuditContext.setTarget("");
        policies.changeDefaults(change, caller);
        return Pages.redirect(PATH, "The rule has been " + outcome + ". That also changes existing findings.");
    }

    /** A null list stays as it is stored. */
    private static Policy withRules(
            Policy stored, @Nullable List<IgnoreRule> ignores, @Nullable List<SeverityRule> severities) {
        return new Policy(null, ignores, severities, null, null, null, null, null, null).withDefaults(stored);
    }

    private static List<IgnoreRule> ignoreRules(Policy policy) {
        return requireNonNullElse(policy.ignoreRules(), List.of());
    }

    private static List<SeverityRule> severityRules(Policy policy) {
        return requireNonNullElse(policy.severityRules(), List.of());
    }
}
