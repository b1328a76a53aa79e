@import dev.merlon.console.Display
@import dev.merlon.console.Option
@import dev.merlon.console.settings.SettingsText
@import dev.merlon.domain.Severity
@import dev.merlon.findings.PriorityLabel
@import dev.merlon.findings.priority.SlaService
@import java.util.List
@param dev.merlon.console.PageContext page
@param SlaService.Sla sla = null
!{String url = "/app/settings/slas" + (sla == null ? "" : "/" + sla.id());}
@template.console.component.drawer(title = sla == null ? "Add an SLA" : "SLA", content = @`
  @template.console.component.form(action = url, submit = "Save", edits = sla, content = @`
    @if(sla == null)
      <div class="field-row">
        @template.console.component.select(name = "severity", label = "Severity", none = "Any",
            options = Option.of(Severity.CRITICAL, Severity.HIGH, Severity.MEDIUM, Severity.LOW, Severity.INFORMATIONAL))
        @template.console.component.select(name = "priority", label = "Priority", none = "Any", options = SettingsText.priorities(List.of()))
      </div>
      <p class="muted">With Any for both, it applies to the findings that no other SLA covers.</p>
    @else
      <dl class="facts">
        <dt>Severity</dt><dd>${sla.severity() == Severity.UNKNOWN ? "Any" : Display.label(sla.severity())}</dd>
        <dt>Priority</dt><dd>${sla.priority() == PriorityLabel.UNKNOWN ? "Any" : Display.label(sla.priority())}</dd>
      </dl>
    @endif
    @template.console.component.field(name = "maxDaysToFix", label = "Days to fix", type = "number", value = sla == null ? null : sla.maxDaysToFix(), isRequired = true,
        hint = "Counted from when a finding was first seen.")
    @template.console.component.checkbox(name = "allowExtensions", label = "Its due dates can be extended", isChecked = sla != null && sla.allowExtensions())
  `)
  @if(sla != null)@template.console.settings.part.action(page = page, url = url + "/delete", label = "Delete SLA", explanation = "Its findings get their due dates from the other SLAs, or have none.")@endif
`)
