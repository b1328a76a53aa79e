@import dev.merlon.console.Display
@param dev.merlon.console.PageContext page
@param dev.merlon.console.findings.FindingRow row
@param boolean isSelectable = false
!{var finding = row.finding();}
<li class="finding-row" data-id="${finding.id().toString()}">
  @if(isSelectable)<input type="checkbox" aria-label="Select ${row.summary().title()}" tabindex="-1">@endif
  @template.console.component.severity(severity = finding.priority().severity())
  <div class="finding-text">
    <a class="truncate" href="${row.link().url()}">${row.summary().title()}</a>
    <span class="finding-place" title="${Display.label(finding.kind())}">
      @template.console.component.icon(page = page, name = row.icon())
      @if(finding.repository() != null)<span class="truncate">${finding.repository().name()}</span>@endif
      @if(!row.ref().isEmpty())<span class="truncate">${row.ref()}</span>@endif
      @if(!row.place().isEmpty())<span class="truncate">${row.place()}</span>@endif
    </span>
  </div>
  <span class="finding-marks">
    @template.console.findings.marks(page = page, row = row)
    @if(!row.assignee().isEmpty())<span class="truncate muted roomy-only" title="Assignee">${row.assignee()}</span>@endif
  </span>
  <span class="finding-age roomy-only">@template.console.component.time(page = page, time = finding.createdAt())</span>
</li>
