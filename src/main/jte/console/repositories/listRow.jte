@import dev.merlon.console.Display
@import dev.merlon.console.PageContext
@import dev.merlon.console.repositories.RepositoryLinks
@import dev.merlon.console.repositories.RepositoryRow
@import dev.merlon.domain.Severity
@import dev.merlon.findings.streams.ScanActivity
@import java.util.List
@param PageContext page
@param RepositoryRow row
!{ScanActivity activity = row.activity();}
<tr>
  <td>
    <a href="${RepositoryLinks.of(row.repository().id())}">${row.repository().name()}</a>
    @if(activity != null && activity.staleScans() > 0)
      <span class="badge warning">${Display.count(activity.staleScans(), "stale scan")}</span>
    @endif
    @if(activity != null)<span class="detail">${String.join(", ", activity.tools())}</span>@endif
  </td>
  <td class="wide-only">@template.console.repositories.owners(page = page, row = row)</td>
  <td class="wide-only muted">@template.console.component.time(page = page, time = activity == null ? null : activity.lastScannedAt())</td>
  @for(Severity severity : List.of(Severity.CRITICAL, Severity.HIGH))
    !{long count = row.counts().bySeverity().get(severity);}
    <td class="number">
      @if(count == 0)
        <span class="muted">0</span>
      @else
        <a class="severity" data-severity="${severity.name()}" href="${row.findings().with("severity", severity).url()}">${Display.number(count)}</a>
      @endif
    </td>
  @endfor
  <td class="number"><a href="${row.findings().url()}">${Display.number(row.total())}</a></td>
</tr>
