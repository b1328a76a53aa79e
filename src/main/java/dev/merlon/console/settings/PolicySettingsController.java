package dev.merlon.console.settings;

import dev.merlon.audit.Audited;
import dev.merlon.catalog.LicensePolicy;
import dev.merlon.catalog.Policy;
import dev.merlon.catalog.PolicyService;
import dev.merlon.console.Form;
import dev.merlon.console.Pages;
import dev.merlon.console.PolicyFields;
import dev.merlon.domain.Severity;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import java.util.Map;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestMapping;
import org.springframework.web.servlet.View;

/** Edits the default policy's gate, approvals and licences. {@link PolicyRuleController} edits its rules. */
@Controller
@RequestMapping(PolicySettingsController.PATH)
class PolicySettingsController {
    static final String PATH = "/app/settings";

    private final PolicyService policies;
    private final Pages pages;

    PolicySettingsController(PolicyService policies, Pages pages) {
        this.policies = policies;
        this.pages = pages;
    }

    @GetMapping("/policy")
    @Requires(Permission.AUDIT)
    View gates() {
        return pages.show("settings/policy/gates", Map.of("policy", gatesOf(policies.defaults())));
    }

    @PostMapping("/policy")
    @Requires(Permission.ADMIN)
    @Audited("replace-policy")
    View saveGates(Form form, Caller caller) {
        policies.changeDefaults(
                stored -> {
                    form.requireUnchanged(gatesOf(stored));
                    return new Policy(
                            form.choice("failOn", Severity.class),
                            stored.ignoreRules(),
                            stored.severityRules(),
                            PolicyFields.readBox(
                                    form, "allowlistByPullRequest", stored.allowlistByPullRequest(), false),
                            PolicyFields.readBox(form, "allowlistByModel", stored.allowlistByModel(), false),
                            form.choice("allowlistApprovalFrom", Severity.class),
                            form.number("allowlistMaxDays"),
                            PolicyFields.readBox(form, "pullRequestChecks", stored.pullRequestChecks(), true),
                            stored.licenses());
                },
                caller);
        return Pages.redirect(PATH + "/policy", "The policy has been saved.");
    }

    @GetMapping("/licences")
    @Requires(Permission.AUDIT)
    View licences() {
        return pages.show(
                "settings/policy/licences",
                Map.of("licenses", policies.defaults().licensePolicy()));
    }

    @PostMapping("/licences")
    @Requires(Permission.ADMIN)
    @Audited("replace-policy")
    View saveLicences(Form form, Caller caller) {
        policies.changeDefaults(
                stored -> {
                    LicensePolicy old = stored.licensePolicy();
                    form.requireUnchanged(old);
                    LicensePolicy licenses = PolicyFields.readLicenses(form, old);
                    return new Policy(null, null, null, null, null, null, null, null, licenses).withDefaults(stored);
                },
                caller);
        return Pages.redirect(PATH + "/licences", "The licence policy has been saved.");
    }

    /** The part of the policy that the form of gates edits. */
    private static Policy gatesOf(Policy policy) {
        return new Policy(
                policy.failOn(),
                null,
                null,
                policy.allowlistByPullRequest(),
                policy.allowlistByModel(),
                policy.allowlistApprovalFrom(),
                policy.allowlistMaxDays(),
                policy.pullRequestChecks(),
                null);
    }
}
