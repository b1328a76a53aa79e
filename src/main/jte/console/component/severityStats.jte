@import dev.merlon.console.Display
@import dev.merlon.console.Link
@import dev.merlon.domain.Severity
@import java.util.List
@import java.util.Map
@param Map<Severity, Long> counts
@param Link findings
@param String label = "Open findings"
<%-- The total of some findings, and the four main severities, each linked to its list. --%>
<div class="stats">
  @template.console.component.stat(label = label, url = findings.url(),
      value = Display.number(counts.values().stream().mapToLong(Long::longValue).sum()))
  @for(Severity severity : List.of(Severity.CRITICAL, Severity.HIGH, Severity.MEDIUM, Severity.LOW))
    @template.console.component.stat(label = Display.label(severity), value = Display.number(counts.getOrDefault(severity, 0L)),
        url = findings.with("severity", severity).url())
  @endfor
</div>
