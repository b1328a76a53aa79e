package dev.merlon.console.findings;

import dev.merlon.domain.Kind;
import dev.merlon.domain.SecretDetails;
import dev.merlon.domain.packages.Vulnerability;
import dev.merlon.findings.Finding;
import dev.merlon.findings.advisories.FindingAdvisory;
import dev.merlon.findings.exceptions.ExceptionRequest;
import dev.merlon.findings.export.TeamNames;
import dev.merlon.findings.history.HistoryEntry;
import dev.merlon.findings.occurrences.FindingOccurrences;
import dev.merlon.infra.paging.Page;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * All that is shown of one finding, on its own page or beside the list.
 *
 * @param advisoryTexts what the reports say of each advisory, by its id
 * @param requests the exceptions that wait for approval
 * @param states the finding on each branch and pull request
 */
public record FindingPanel(
        FindingRow row,
        EvidenceView evidence,
        List<FindingAdvisory> advisories,
        Map<String, Vulnerability.AdvisoryDetails> advisoryTexts,
        List<ExceptionRequest> requests,
        List<TeamNames.OwningTeam> teams,
        FindingOccurrences occurrences,
        List<FindingRow> states,
        Page<HistoryEntry> history,
        boolean hasFixer) {

    public @Nullable SecretDetails secret() {
        Finding finding = row.finding();
        return finding.kind().has(Kind.Trait.LEAKED) ? finding.report().details(SecretDetails.class) : null;
    }

    /** Whether the scanner's message says more than the title, the advisories and the rule's description do. */
    public boolean hasMessage() {
        String message = row.summary().message().strip();
        return !message.isEmpty()
                && !row.finding().kind().hasPackages()
                && !message.replaceFirst("\\.$", "")
                        .equals(row.summary().title().replaceFirst("\\.$", ""));
    }

    public boolean hasDescription() {
        String description = evidence.description().strip();
        return !description.isEmpty()
                && !description.equals(row.summary().message().strip())
                && !description.equals(row.summary().title());
    }

    /** The rule's page, and the pages that it refers to. */
    public List<String> references() {
        return Stream.concat(Stream.of(row.summary().ruleUrl()), evidence.references().stream())
                .filter(text -> !text.isBlank())
                .distinct()
                .toList();
    }
}
