package dev.merlon.api.admin;

import dev.merlon.catalog.AccessScopeResolver;
import dev.merlon.catalog.ScopeParameters;
import dev.merlon.domain.Kind;
import dev.merlon.domain.Severity;
import dev.merlon.findings.metrics.CountBreakdown;
import dev.merlon.findings.metrics.DateRange;
import dev.merlon.findings.metrics.Metrics;
import dev.merlon.findings.metrics.MetricsService;
import dev.merlon.findings.query.FindingCriteria;
import dev.merlon.identity.Caller;
import dev.merlon.identity.Permission;
import dev.merlon.identity.Requires;
import dev.merlon.infra.web.Reply;
import io.swagger.v3.oas.annotations.Operation;
import io.swagger.v3.oas.annotations.media.Schema;
import io.swagger.v3.oas.annotations.tags.Tag;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.PostMapping;
import org.springframework.web.bind.annotation.RequestBody;
import org.springframework.web.bind.annotation.RestController;

@RestController
@Tag(name = "Reporting")
class MetricsController {
    record MetricsReply(
            CountBreakdown open,
            CountBreakdown overdue,
            Metrics.AcceptedRisks acceptedRisks,
            List<Metrics.DailyCounts> days,
            Metrics.TimeToFix timeToFix,

            @Schema(description = "Absent if no fix in the period had a due date")
            Metrics.@Nullable FixedWithinSla fixedWithinSla)
            implements Reply {}

    record OverviewReply(
            long open,
            Map<Severity, Long> openBySeverity,
            Map<Kind, Long> openByKind,
            long overdue,
            long acceptedRisks,
            @Schema(description = "In the period") long opened,
            @Schema(description = "In the period") long fixed)
            implements Reply {}

    private final MetricsService metrics;
    private final AccessScopeResolver scopes;
    private final Clock clock;

    MetricsController(MetricsService metrics, AccessScopeResolver scopes, Clock clock) {
        this.metrics = metrics;
        this.scopes = scopes;
        this.clock = clock;
    }

    @GetMapping("/admin/metrics")
    @Requires(Permission.READ)
    @Operation(
            summary = "Count open, overdue and allowlisted findings, the backlog of each day, and how fast fixes came",
            description =
                    "Here `fromDate` and `toDate` are no filters, but the first and last day of the period in UTC."
                            + " By default it is the 30 days that end today.")
    MetricsReply getMetrics(FindingCriteria criteria, ScopeParameters scope, Caller caller) {
        Metrics measured = measure(criteria, scope, caller);
        return new MetricsReply(
                measured.open(),
                measured.overdue(),
                measured.acceptedRisks(),
                measured.days(),
                measured.timeToFix(),
                measured.fixedWithinSla());
    }

    @PostMapping("/admin/metrics/overview")
    @Requires(Permission.READ)
    @Operation(summary = "Read the totals of `GET /admin/metrics`, with the filters in the body of a search")
    OverviewReply getOverview(@RequestBody SearchBody body, ScopeParameters scope, Caller caller) {
        Metrics measured = measure(body.requireQuery().criteria(), scope, caller);
        return new OverviewReply(
                measured.open().total(),
                measured.open().bySeverity(),
                measured.open().byKind(),
                measured.overdue().total(),
                measured.acceptedRisks().total(),
                measured.days().stream().mapToLong(Metrics.DailyCounts::opened).sum(),
                measured.days().stream().mapToLong(Metrics.DailyCounts::fixed).sum());
    }

    private Metrics measure(FindingCriteria criteria, ScopeParameters scope, Caller caller) {
        DateRange period = DateRange.of(criteria.fromDate(), criteria.toDate(), clock.instant());
        return metrics.measure(criteria.toMetricsQuery(), scopes.resolve(caller, scope), period);
    }
}
