@param dev.merlon.console.PageContext page
@param dev.merlon.console.overview.OverviewView view
@param java.util.List<dev.merlon.console.findings.FindingRow> rows
<section class="card flush" aria-labelledby="urgent">
  <header class="card-header">
    <h2 id="urgent">Fix first</h2>
    <p class="row wrap overview-severities">
      @if(!rows.isEmpty())<span class="muted">Open now</span>@endif
      @if(view.exploited().count() > 0)<a href="${view.exploited().url()}"><span class="badge danger">Exploited</span> ${view.exploited().text()}</a>@endif
      @for(var open : view.openBySeverity().entrySet())
        <a class="row" href="${open.getValue().url()}">@template.console.component.severity(severity = open.getKey()) ${open.getValue().text()}</a>
      @endfor
    </p>
  </header>
  @if(rows.isEmpty())
    <p class="overview-note">Nothing is open now.</p>
  @else
    <ul class="finding-rows">@for(var row : rows)@template.console.findings.row(page = page, row = row)@endfor</ul>
  @endif
</section>
