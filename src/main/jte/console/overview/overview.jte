@import dev.merlon.console.Display
@import java.util.List
@param dev.merlon.console.PageContext page
@param dev.merlon.console.overview.OverviewView view
@param dev.merlon.console.overview.OverviewFilters filters
@param List<dev.merlon.console.findings.FindingRow> urgent
@template.console.layout.shell(page = page, title = "Overview", assets = List.of("findings.css", "chart.css", "overview.css"),
    summary = @`
      <strong class="print-only">Security report: ${view.period().label()} · </strong>
      ${view.period().dates()} · ${filters.isNarrowed() ? filters.describe() : page.isLimited() ? "Your teams" : "All teams"}
      <span class="print-only">· Printed on ${Display.date(page.now())}</span>
    `,
    actions = @`
      @template.console.overview.filters(page = page, filters = filters, period = view.period().key())
      <button type="button" class="button" data-print>Print report</button>
    `, content = @`
  @if(view.isEmpty())
    @template.console.overview.nothing(page = page, isNarrowed = filters.isNarrowed())
  @else
    @template.console.overview.headline(view = view)
    <div class="columns">
      <section class="card" aria-labelledby="backlog">
        <h2 id="backlog">Backlog</h2>
        @template.console.component.chart(label = "Open findings over time", chart = view.backlogChart())
      </section>
      <section class="card" aria-labelledby="flow">
        <h2 id="flow">New against fixed, by ${view.period().stepName()}</h2>
        @template.console.component.chart(label = "New and fixed findings", chart = view.flowChart())
      </section>
    </div>
    @template.console.overview.teams(page = page, view = view)
    @template.console.overview.urgent(page = page, view = view, rows = urgent)
  @endif
`)
