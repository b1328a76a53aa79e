package dev.merlon.console.findings;

import dev.merlon.autofix.AutofixService;
import dev.merlon.catalog.owners.TeamService;
import dev.merlon.domain.packages.Vulnerability;
import dev.merlon.findings.Finding;
import dev.merlon.findings.advisories.AdvisoryService;
import dev.merlon.findings.exceptions.ExceptionFilter;
import dev.merlon.findings.exceptions.ExceptionService;
import dev.merlon.findings.exceptions.ExceptionStatus;
import dev.merlon.findings.export.TeamNames;
import dev.merlon.findings.history.HistoryService;
import dev.merlon.findings.occurrences.OccurrenceService;
import dev.merlon.findings.query.FindingService;
import dev.merlon.identity.AccessScope;
import dev.merlon.infra.paging.PageParameters;
import dev.merlon.infra.paging.Pager;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Reads all that is shown of one finding. */
@Component
class FindingPanelLoader {
    private final FindingService findings;
    private final AdvisoryService advisories;
    private final OccurrenceService occurrences;
    private final HistoryService history;
    private final ExceptionService exceptions;
    private final AutofixService fixes;
    private final TeamService teams;
    private final Pager pager;

    FindingPanelLoader(
            FindingService findings,
            AdvisoryService advisories,
            OccurrenceService occurrences,
            HistoryService history,
            ExceptionService exceptions,
            AutofixService fixes,
            TeamService teams,
            Pager pager) {
        this.findings = findings;
        this.advisories = advisories;
        this.occurrences = occurrences;
        this.history = history;
        this.exceptions = exceptions;
        this.fixes = fixes;
        this.teams = teams;
        this.pager = pager;
    }

    FindingPanel load(Finding finding, @Nullable String historyToken, AccessScope access) {
        ExceptionFilter waiting = new ExceptionFilter(
                List.of(ExceptionStatus.PENDING),
                List.of(),
                List.of(finding.id().toString()),
                List.of(),
                List.of());
        return new FindingPanel(
                FindingRow.of(finding),
                new EvidenceView(findings.evidence(finding).get(0)),
                advisories.of(finding),
                advisoryTexts(finding),
                exceptions
                        .page(waiting, access, pager.first(Pager.DEFAULT_PAGE_SIZE))
                        .items(),
                new TeamNames(teams).of(finding),
                occurrences.of(finding),
                findings.states(finding).stream().map(FindingRow::of).toList(),
                history.page(
                        finding.id().value(),
                        pager.request(
                                new PageParameters(null, historyToken), List.of("finding history", finding.id()))),
                fixes.hasFixer(finding));
    }

    /** The latest report that describes an advisory counts. */
    private Map<String, Vulnerability.AdvisoryDetails> advisoryTexts(Finding finding) {
        Map<String, Vulnerability.AdvisoryDetails> texts = new HashMap<>();
        if (finding.kind().hasPackages()) {
            findings.packageDetails(finding).stream()
                    .flatMap(report -> report.packages().stream())
                    .flatMap(vulnerable -> vulnerable.vulnerabilities().stream())
                    .forEach(advisory ->
                            advisory.ids().forEach(id -> texts.computeIfAbsent(id, same -> advisory.account())));
        }
        return texts;
    }
}
