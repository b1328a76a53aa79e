@import dev.merlon.console.Chart
@param String label
@param Chart chart
<%-- The picture is for the eye and the mouse. The table below it has the same numbers and links for everyone else. --%>
!{var grid = chart.gridValues(); long top = grid.get(grid.size() - 1); boolean isLine = chart.style() == Chart.Style.LINE;}
<figure class="chart">
  <svg class="chart-plot" aria-hidden="true">
    @for(long value : grid)
      <line class="chart-grid" x2="100%" y1="${Chart.y(value, top)}" y2="${Chart.y(value, top)}"></line>
      <text class="chart-scale" x="-8" y="${Chart.y(value, top)}">${Chart.gridLabel(value)}</text>
    @endfor
    @if(isLine)
      <svg viewBox="0 0 100 100" preserveAspectRatio="none" overflow="visible" data-series="0">
        <polygon class="chart-area" points="${chart.points(top, true)}"></polygon>
        <polyline class="chart-line" points="${chart.points(top, false)}"></polyline>
      </svg>
    @endif
    @for(int at = 0; at < chart.columns().size(); at++)
      !{var column = chart.columns().get(at);}
      @if(chart.hasAxisLabel(at))<text class="chart-label" x="${chart.x(at + 0.5)}" y="100%" dy="18">${column.label()}</text>@endif
      <g class="chart-column">
        @for(int index = 0; index < column.values().size(); index++)
          !{var value = column.values().get(index); double share = 1.0 / column.values().size();}
          <a href="${value.url()}" tabindex="-1" data-series="${index}">
            <rect class="chart-target" x="${chart.x(at + index * share)}" width="${chart.x(share)}" height="100%"></rect>
            @if(isLine)
              <circle class="chart-point" cx="${chart.x(at + 0.5)}" cy="${Chart.y(value.count(), top)}" r="4"></circle>
            @else
              <rect class="chart-bar" x="${chart.barX(at, index)}" y="${Chart.y(value.count(), top)}" width="${chart.barWidth()}"
                    height="${Chart.height(value.count(), top)}" rx="1.5"></rect>
            @endif
          </a>
        @endfor
        <text class="chart-readout" y="-10">${chart.describe(column)}</text>
      </g>
    @endfor
  </svg>
  @if(chart.series().size() > 1)
    <p class="chart-legend" aria-hidden="true">
      @for(int index = 0; index < chart.series().size(); index++)<span data-series="${index}">${chart.series().get(index)}</span>@endfor
    </p>
  @endif
  <details class="chart-table no-print">
    <summary>Show as a table<span class="visually-hidden">: ${label}</span></summary>
    <table class="table" aria-label="${label}">
      <thead><tr><th>When</th>@for(String name : chart.series())<th class="number">${name}</th>@endfor</tr></thead>
      <tbody>
        @for(var column : chart.columns())
          <tr><td>${column.title()}</td>@for(var value : column.values())<td class="number"><a href="${value.url()}">${value.text()}</a></td>@endfor</tr>
        @endfor
      </tbody>
    </table>
  </details>
</figure>
