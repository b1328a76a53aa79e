package dev.merlon.peers;

import dev.merlon.domain.Severity;
import dev.merlon.findings.Allowlist;
import dev.merlon.findings.Finding;
import dev.merlon.findings.advisories.AdvisoryOccurrence;
import org.jspecify.annotations.Nullable;

/** What Dependency-Track calls a finding: one advisory in one package of a project. */
public record ProjectFinding(Finding finding, AdvisoryOccurrence advisory) {
    public @Nullable Allowlist allowlist() {
        return advisory.allowlist() != null
                ? advisory.allowlist()
                : finding.state().allowlist();
    }

    /** Whether a person has allowlisted it, or the report or an ignore rule suppresses it. */
    public boolean isSuppressed() {
        return allowlist() != null
                || finding.state().suppression() != null
                || (advisory.numbers().isEmpty() && advisory.vulnerability().suppression() != null);
    }

    /** Dependency-Track's metrics count an informational finding as low, and some of its clients know no other name. */
    public Severity severity() {
        return advisory.severity() == Severity.INFORMATIONAL ? Severity.LOW : advisory.severity();
    }
}
