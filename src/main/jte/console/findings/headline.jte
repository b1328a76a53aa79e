@import dev.merlon.console.Display
@param dev.merlon.console.PageContext page
@param dev.merlon.console.findings.FindingPanel panel
!{var row = panel.row();}
<div class="row wrap headline">
  @template.console.component.severity(severity = row.finding().priority().severity())
  @if(row.isOpen())<span class="badge accent">Open</span>@endif
  @template.console.findings.marks(page = page, row = row)
  <span class="muted small-text">${Display.label(row.finding().kind())} · ${String.join(", ", row.finding().report().tools())}${row.ref().isEmpty() ? "" : " · " + row.ref()}</span>
</div>
