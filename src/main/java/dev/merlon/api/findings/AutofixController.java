package dev.merlon.api.findings;

import dev.merlon.api.OptionalBody;
import dev.merlon.autofix.AutofixService;
import dev.merlon.autofix.FixRequest;
import dev.merlon.autofix.edits.FileDiff;
import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.GitRepositoryProvider;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.domain.FindingId;
import dev.merlon.domain.Kind;
import dev.merlon.findings.Finding;
import dev.merlon.findings.followups.AutoFixState;
import dev.merlon.findings.followups.Autofix;
import dev.merlon.findings.query.FindingService;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.infra.web.Reply;
import dev.merlon.integrations.markup.Markup;
import io.swagger.v3.oas.annotations.Operation;
import java.util.List;
import java.util.UUID;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PathVariable;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;

/** The autofix routes. Each kind that can be fixed has a subclass that supplies its path. */
public abstract class AutofixController {
    record FixReply(AutoFixState autoFixState, @Nullable String error, Autofix.@Nullable Reason autofixVerdictReason)
            implements Reply {}

    record FixStatusReply(AutofixStatus status) implements Reply {}

    record FixDiffReply(
            FindingId findingId,
            String commit,
            List<FileDiff> diffs,
            String explanation,
            String pullRequestTitle,
            String pullRequestBody)
            implements Reply {}

    private final Kind kind;
    private final AutofixService fixes;
    private final FindingService findings;
    private final AccessScopeResolver scopes;

    // Injected into a field so that each subclass does not have to pass it through its constructor.
    @Autowired
    private OptionalBody bodies;

    protected AutofixController(Kind kind, AutofixService fixes, FindingService findings, AccessScopeResolver scopes) {
        this.kind = kind;
        this.fixes = fixes;
        this.findings = findings;
        this.scopes = scopes;
    }

    @PostMapping("/{findingId}/autofix/fix")
    @Requires(Permission.TRIAGE)
    @Operation(
            summary =
                    "Open a pull request that fixes a finding, or cache its diff; waits up to 20 seconds for the result")
    FixReply fixFinding(
            @PathVariable String findingId,
            @RequestBody(required = false) @Nullable AutofixBody body,
            ScopeParameters scope,
            Caller caller) {
        // The API's public client sends no body, shows the diff, and opens the pull request only if it is told to.
        AutofixBody options = bodies.orElse(body, AutofixBody.PREVIEW);
        Autofix fix = requestAndAwait(findFinding(findingId, scope, caller), options, caller);
        return new FixReply(
                fix.state(),
                fix.error(),
                fix.verdict() == null ? null : fix.verdict().reason());
    }

    @PostMapping("/{findingId}/autofix/cache/create_pr")
    @Requires(Permission.TRIAGE)
    @Operation(summary = "Open the pull request of a finding's cached fix; waits up to 20 seconds for the result")
    FixStatusReply openCachedFix(@PathVariable String findingId, ScopeParameters scope, Caller caller) {
        requestAndAwait(findFinding(findingId, scope, caller), AutofixBody.OPEN, caller);
        return getFixState(findingId, scope, caller);
    }

    @GetMapping("/{findingId}/autofix/state")
    @Requires(Permission.READ)
    @Operation(summary = "Read the state of a finding's fix")
    FixStatusReply getFixState(@PathVariable String findingId, ScopeParameters scope, Caller caller) {
        Finding finding = findFinding(findingId, scope, caller);
        return new FixStatusReply(AutofixStatus.of(finding, fixes.status(finding)));
    }

    @GetMapping("/{findingId}/autofix/cache/diff")
    @Requires(Permission.READ)
    @Operation(summary = "Read the diff of a finding's latest fix; the fields are empty if there is none")
    FixDiffReply getFixDiff(@PathVariable String findingId, ScopeParameters scope, Caller caller) {
        FindingId id = findFinding(findingId, scope, caller).id();
        return fixes.preparedChange(id, tokenScope(caller))
                .map(fix -> new FixDiffReply(
                        id,
                        fix.commit(),
                        FileDiff.of(fix.change()),
                        fix.change().explanation(),
                        Markup.MARKDOWN.title(fix.change().title()),
                        fix.description()))
                .orElseGet(() -> new FixDiffReply(id, "", List.of(), "", "", ""));
    }

    /** Returns the repository that a request names for its fix. Most kinds ignore it, and fix the finding's own. */
    protected @Nullable UUID targetRepository(GitRepositoryProvider provider, Caller caller) {
        return null;
    }

    private Autofix requestAndAwait(Finding finding, AutofixBody options, Caller caller) {
        FixRequest request = options.toRequest(provider -> targetRepository(provider, caller));
        fixes.request(finding, request, tokenScope(caller), caller.accountId());
        return fixes.await(finding.id());
    }

    private Finding findFinding(String id, ScopeParameters scope, Caller caller) {
        return findings.get(kind, id, null, scopes.resolve(caller, scope));
    }

    /** Scope parameters select only the finding. Its fix may go to any repository that the token can access. */
    protected AccessScope tokenScope(Caller caller) {
        return new AccessScope(scopes.resolve(caller, ScopeParameters.NONE).repositoryIds(), false);
    }
}
