@import dev.merlon.catalog.Policy
@import dev.merlon.console.Option
@import dev.merlon.console.settings.ListEntries
@import dev.merlon.domain.Severity
@param dev.merlon.console.PageContext page
@param String key
@param Policy.SeverityRule rule
!{String url = "/app/settings/rules/severity/" + key;}
@template.console.component.drawer(title = key.equals(ListEntries.NEW) ? "Add a severity rule" : "Severity rule", content = @`
  @template.console.component.form(action = url, submit = "Save rule", content = @`
    @template.console.settings.policy.conditions(matcher = rule)
    @template.console.component.select(name = "severity", label = "New severity", options = Option.of(Severity.values()), value = rule.severity())
    @template.console.component.textArea(name = "reason", label = "Note (optional)", value = rule.reason(), rows = 2)
  `)
  @if(!key.equals(ListEntries.NEW))
    @template.console.settings.part.action(page = page, url = url + "/delete", label = "Delete rule", explanation = "Its findings get the scanner's severity back.")
  @endif
`)
