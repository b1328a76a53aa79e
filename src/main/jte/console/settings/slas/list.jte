@import dev.merlon.console.Display
@import dev.merlon.domain.Severity
@import dev.merlon.findings.PriorityLabel
@import dev.merlon.findings.priority.SlaService
@import java.util.List
@param dev.merlon.console.PageContext page
@param List<SlaService.Sla> slas
@template.console.settings.part.frame(page = page, title = "SLAs",
    summary = "How many days a finding may stay open. An SLA for both its severity and its priority comes first, then the shortest for either.",
    actions = @`@template.console.settings.part.addButton(page = page, url = "/app/settings/slas/new", label = "Add an SLA")`, content = @`
  <div class="card flush">
    @if(slas.isEmpty())
      @template.console.component.empty(page = page, icon = "clock", title = "No SLAs yet", content = @`Findings have no due date until you add one, such as 7 days for critical findings.`)
    @else
      <table class="table">
        <thead><tr><th>Severity</th><th>Priority</th><th>Fix within</th><th><span class="visually-hidden">Actions</span></th></tr></thead>
        <tbody>
          @for(SlaService.Sla sla : slas)
            <tr>
              <td class="one-line">@if(sla.severity() == Severity.UNKNOWN)<span class="muted">Any</span>@else@template.console.component.severity(severity = sla.severity())@endif</td>
              <td class="one-line">@if(sla.priority() == PriorityLabel.UNKNOWN)<span class="muted">Any</span>@else${Display.label(sla.priority())}@endif</td>
              <td>${Display.count(sla.maxDaysToFix(), "day")} @if(sla.allowExtensions())<span class="detail">Can be extended</span>@endif</td>
              <td class="actions">@template.console.settings.part.editButton(page = page, url = "/app/settings/slas/" + sla.id(), name = "the SLA of " + Display.count(sla.maxDaysToFix(), "day"))</td>
            </tr>
          @endfor
        </tbody>
      </table>
    @endif
  </div>
`)
