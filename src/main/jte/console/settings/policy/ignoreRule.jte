@import dev.merlon.catalog.Policy
@import dev.merlon.console.settings.ListEntries
@param dev.merlon.console.PageContext page
@param String key
@param Policy.IgnoreRule rule
!{String url = "/app/settings/rules/ignore/" + key;}
@template.console.component.drawer(title = key.equals(ListEntries.NEW) ? "Add an ignore rule" : "Ignore rule", content = @`
  @template.console.component.form(action = url, submit = "Save rule", content = @`
    @template.console.settings.policy.conditions(matcher = rule)
    @template.console.component.textArea(name = "reason", label = "Reason", value = rule.reason(), isRequired = true, hint = "Each ignored finding shows it.")
  `)
  @if(!key.equals(ListEntries.NEW))
    @template.console.settings.part.action(page = page, url = url + "/delete", label = "Delete rule", explanation = "The findings that it ignores are open again.")
  @endif
`)
