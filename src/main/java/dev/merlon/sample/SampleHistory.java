package dev.merlon.sample;

import static java.util.Objects.requireNonNull;

import com.google.common.base.Suppliers;
import dev.merlon.catalog.Platform;
import dev.merlon.catalog.RepositoryService;
import dev.merlon.catalog.RepositorySettings;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.catalog.owners.TeamService;
import dev.merlon.catalog.owners.TeamSettings;
import dev.merlon.domain.Severity;
import dev.merlon.findings.decisions.Decider;
import dev.merlon.findings.decisions.Decision;
import dev.merlon.findings.decisions.Target;
import dev.merlon.findings.decisions.TargetSelector;
import dev.merlon.findings.decisions.TriageService;
import dev.merlon.findings.exceptions.ExceptionService;
import dev.merlon.findings.query.FindingCriteria;
import dev.merlon.findings.query.FindingQuery;
import dev.merlon.identity.AccessScope;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.imports.ImportService;
import dev.merlon.imports.request.ImportParameters;
import dev.merlon.imports.request.ImportRequest;
import dev.merlon.infra.TemporaryFiles;
import dev.merlon.infra.web.request.Upload;
import dev.merlon.program.campaigns.CampaignService;
import dev.merlon.program.campaigns.CampaignSettings;
import dev.merlon.program.investigations.InvestigationRequest;
import dev.merlon.program.investigations.InvestigationService;
import dev.merlon.sample.SampleScript.FlawUse;
import dev.merlon.sample.SampleScript.ProgramItem;
import dev.merlon.sample.SampleScript.PullRequestScan;
import dev.merlon.sample.SampleScript.ScanSeries;
import dev.merlon.sample.SampleScript.Triage;
import dev.merlon.tenancy.TenantContext;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import org.apache.commons.codec.digest.DigestUtils;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/** The steps that load the sample data, oldest first. Each calls the service that a CI job or a person would have reached. */
@Component
class SampleHistory {
    /** A piece of work for one transaction. A step that is not backdated runs in its turn, but at the present time. */
    record Step(int day, boolean isBackdated, Runnable work) {}

    private final Supplier<List<Step>> steps = Suppliers.memoize(this::plan);
    private final SampleDataRepository samples;
    private final SampleRowRepository rows;
    private final TeamService teams;
    private final RepositoryService repositories;
    private final ImportService imports;
    private final TargetSelector selector;
    private final TriageService triage;
    private final ExceptionService exceptions;
    private final CampaignService campaigns;
    private final InvestigationService investigations;
    private final JsonMapper json;
    private final Clock clock;

    SampleHistory(
            SampleDataRepository samples,
            SampleRowRepository rows,
            TeamService teams,
            RepositoryService repositories,
            ImportService imports,
            TargetSelector selector,
            TriageService triage,
            ExceptionService exceptions,
            CampaignService campaigns,
            InvestigationService investigations,
            JsonMapper json,
            Clock clock) {
        this.samples = samples;
        this.rows = rows;
        this.teams = teams;
        this.repositories = repositories;
        this.imports = imports;
        this.selector = selector;
        this.triage = triage;
        this.exceptions = exceptions;
        this.campaigns = campaigns;
        this.investigations = investigations;
        this.json = json;
        this.clock = clock;
    }

    /** The first step creates the teams and repositories. */
    List<Step> steps() {
        return steps.get();
    }

    private static Caller caller() {
        return new Caller(TenantContext.current(), SampleActor.CI.actor().id(), Set.of(Permission.ADMIN));
    }

    private List<Step> plan() {
        SampleScript script = SampleScript.read("history.yaml", SampleScript.class);
        SampleReportWriter reports = new SampleReportWriter();
        List<Step> planned = new ArrayList<>();
        planned.add(new Step(Integer.MAX_VALUE, false, () -> createCatalog(script)));
        for (ScanSeries series : script.scans()) {
            for (int day : series.days()) {
                planned.add(new Step(day, true, () -> importScan(series, null, day, reports)));
            }
            PullRequestScan pullRequest = series.pullRequest();
            if (pullRequest != null) {
                int day = pullRequest.day();
                planned.add(new Step(day, true, () -> importScan(series, pullRequest, day, reports)));
            }
        }
        script.triage().forEach(each -> planned.add(new Step(each.day(), true, () -> decide(each))));
        // These also bring the real campaigns and escalations up to date, which must not be dated in the past.
        script.campaigns().forEach(each -> planned.add(new Step(each.day(), false, () -> startCampaign(each))));
        script.investigations().forEach(each -> planned.add(new Step(each.day(), false, () -> investigate(each))));
        planned.sort(Comparator.comparingInt(Step::day).reversed());
        return List.copyOf(planned);
    }

    private void createCatalog(SampleScript script) {
        for (SampleActor each : SampleActor.values()) {
            rows.addActorName(each.actor());
            samples.addObject(each.actor().id());
        }
        for (ObjectNode team : script.teams()) {
            samples.addObject(teams.create(json.treeToValue(team, TeamSettings.class), caller())
                    .team()
                    .id());
        }
        for (ObjectNode repository : script.repositories()) {
            ObjectNode body = script.everyRepository().deepCopy().setAll(repository);
            body.put("cloneUrl", "https://git.example/" + body.get("name").asString() + ".git");
            repositories.registerSample(json.treeToValue(body, RepositorySettings.class), caller());
        }
    }

    private void importScan(
            ScanSeries series, @Nullable PullRequestScan pullRequest, int day, SampleReportWriter reports) {
        List<FlawUse> flaws = new ArrayList<>(series.flaws());
        Map<String, Object> parameters = new HashMap<>(Map.of("repository", series.repository(), "branch", "main"));
        if (pullRequest != null) {
            flaws.addAll(pullRequest.adds());
            parameters.putAll(Map.of("branch", pullRequest.branch(), "pullRequest", pullRequest.number()));
        }
        parameters.put("platform", Platform.GITHUB);
        parameters.put(
                "commit",
                DigestUtils.sha256Hex(series.repository() + parameters.get("branch") + day)
                        .substring(0, 40));
        parameters.put("kind", series.kind());
        parameters.put("failOn", pullRequest == null ? null : Severity.HIGH);
        ImportRequest request = imports.validate(
                json.convertValue(parameters, ImportParameters.class), ScopeParameters.NONE, caller(), "");
        try (Upload report = new Upload(TemporaryFiles.newUpload())) {
            Files.writeString(report.file(), reports.write(series, flaws, day));
            imports.importFile(request, report.file(), null, null);
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    private void decide(Triage step) {
        FindingQuery query = json.treeToValue(step.filter(), FindingCriteria.class)
                .toQueryOfOpenFindings()
                .with(FindingQuery.IS_SAMPLE, true);
        List<Target> targets = selector.selectSome(query, AccessScope.EVERYTHING, 100);
        if (targets.isEmpty()) {
            // Someone has already triaged them, while the sample was loading.
            return;
        }
        Decider decider = new Decider(step.by().actor(), step.by() == SampleActor.DEVELOPER, null);
        UUID requestId = triage.decide(targets, decisionOf(step), decider).exceptionId();
        if (requestId != null && step.approval() != null) {
            exceptions.approve(
                    requestId.toString(), step.approval(), AccessScope.EVERYTHING, SampleActor.SECURITY.actor());
        }
    }

    private Decision decisionOf(Triage step) {
        if (step.assignee() != null) {
            return new Decision.Assign(step.assignee());
        }
        String text = requireNonNull(step.text());
        Instant end = step.lastsDays() == null ? null : inDays(step.lastsDays());
        return step.type() == null
                ? new Decision.Comment(text)
                : new Decision.AddAllowlist(step.type(), text, step.justification(), end, step.advisory());
    }

    private void startCampaign(ProgramItem item) {
        ObjectNode body = item.body().deepCopy();
        body.put("startDate", inDays(-item.day()).toString());
        body.put(
                "endDate", inDays(requireNonNull(item.lastsDays()) - item.day()).toString());
        CampaignSettings settings = json.treeToValue(body, CampaignSettings.class);
        samples.addObject(campaigns
                .create(settings, ScopeParameters.NONE, AccessScope.EVERYTHING)
                .campaignId());
    }

    private void investigate(ProgramItem item) {
        InvestigationService.InvestigationOpened opened =
                investigations.open(json.treeToValue(item.body(), InvestigationRequest.class), AccessScope.EVERYTHING);
        if (!opened.existing()) {
            samples.addObject(opened.threatInvestigation().id());
        }
    }

    private Instant inDays(int days) {
        return clock.instant().plus(Duration.ofDays(days));
    }
}
