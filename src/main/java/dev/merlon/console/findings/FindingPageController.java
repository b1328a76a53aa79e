package dev.merlon.console.findings;

import dev.merlon.autofix.AutofixService;
import dev.merlon.autofix.FixRequest;
import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.console.Form;
import dev.merlon.console.Pages;
import dev.merlon.findings.Finding;
import dev.merlon.findings.query.FindingService;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springdoc.core.annotations.ParameterObject;
import org.springframework.stereotype.Controller;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.servlet.View;

/** One finding, on its own page or beside the list. */
@Controller
class FindingPageController {
    private static final String PATH = "/app/findings/{findingId}";

    /** The branch or pull request on which to show the finding. */
    @ParameterObject
    record StateOnRef(@Nullable String branch, @Nullable String pullRequest) {}

    private final FindingService findings;
    private final FindingPanelLoader panels;
    private final AutofixService fixes;
    private final AccessScopeResolver scopes;
    private final Pages pages;

    FindingPageController(
            FindingService findings,
            FindingPanelLoader panels,
            AutofixService fixes,
            AccessScopeResolver scopes,
            Pages pages) {
        this.findings = findings;
        this.panels = panels;
        this.fixes = fixes;
        this.scopes = scopes;
        this.pages = pages;
    }

    @GetMapping(PATH)
    @Requires(Permission.READ)
    View findingPage(@PathVariable String findingId, StateOnRef ref, Form form, Caller caller) {
        return pages.show("findings/finding", Map.of("panel", panelOf(find(findingId, ref, caller), form, caller)));
    }

    @GetMapping(PATH + "/pane")
    @Requires(Permission.READ)
    View findingPane(@PathVariable String findingId, StateOnRef ref, Form form, Caller caller) {
        return pages.show("findings/pane", Map.of("panel", panelOf(find(findingId, ref, caller), form, caller)));
    }

    /** This is a POST so that no link, prefetch or reload reveals a secret. The service writes the audit entry. */
    @PostMapping(PATH + "/secret")
    @Requires(Permission.SECRETS)
    View revealSecret(@PathVariable String findingId, StateOnRef ref, Caller caller) {
        String secret = findings.revealSecret(find(findingId, ref, caller), caller);
        return pages.show("findings/secretValue", secret == null ? Map.of() : Map.of("secret", secret));
    }

    @PostMapping(PATH + "/fix")
    @Requires(Permission.TRIAGE)
    View requestFix(@PathVariable String findingId, StateOnRef ref, Form form, Caller caller) {
        Finding finding = find(findingId, ref, caller);
        AccessScope repositories = new AccessScope(accessOf(caller).repositoryIds(), false);
        fixes.request(
                finding,
                new FixRequest(form.has("again"), false, "", null, List.of(), null),
                repositories,
                caller.accountId());
        return fixProgress(findingId, ref, caller);
    }

    @GetMapping(PATH + "/fix")
    @Requires(Permission.READ)
    View fixProgress(@PathVariable String findingId, StateOnRef ref, Caller caller) {
        return pages.show(
                "findings/autofix", Map.of("row", FindingRow.of(find(findingId, ref, caller)), "hasFixer", true));
    }

    private FindingPanel panelOf(Finding finding, Form form, Caller caller) {
        return panels.load(finding, form.optional("nextToken"), accessOf(caller));
    }

    private Finding find(String id, StateOnRef ref, Caller caller) {
        return findings.get(id, ref.branch(), ref.pullRequest(), accessOf(caller));
    }

    private AccessScope accessOf(Caller caller) {
        return scopes.resolve(caller, ScopeParameters.NONE);
    }
}
