@import dev.merlon.catalog.Policy
@import dev.merlon.console.settings.ListEntries
@import dev.merlon.identity.Permission
@import java.util.List
@param dev.merlon.console.PageContext page
@param List<Policy.IgnoreRule> ignoreRules
@param List<Policy.SeverityRule> severityRules
@template.console.settings.part.frame(page = page, title = "Finding rules",
    summary = "They apply to existing and new findings, in every repository that has no rules of its own.", content = @`
  @template.console.settings.part.section(title = "Ignore rules", summary = "A finding that matches is allowlisted, with the rule's reason.",
      actions = @`@template.console.settings.part.addButton(page = page, url = "/app/settings/rules/ignore/new", label = "Add an ignore rule", style = "small")`, content = @`
    @if(ignoreRules.isEmpty())
      @template.console.component.empty(page = page, icon = "check-circle", title = "Nothing is ignored", content = @`Add a rule for what never needs a look, such as test code.`)
    @else
      <table class="table">
        <thead><tr><th>Findings</th><th>Reason</th><th><span class="visually-hidden">Actions</span></th></tr></thead>
        <tbody>
          @for(Policy.IgnoreRule rule : ignoreRules)
            <tr>
              <td>@template.console.settings.policy.matches(matcher = rule)</td>
              <td class="muted">${rule.reason()}</td>
              <td class="actions">@template.console.settings.part.editButton(page = page, url = "/app/settings/rules/ignore/" + ListEntries.keyOf(rule), name = "ignore rule " + (ignoreRules.indexOf(rule) + 1))</td>
            </tr>
          @endfor
        </tbody>
      </table>
    @endif
  `)
  @template.console.settings.part.section(title = "Severity rules", summary = "A finding gets the severity of the first rule that matches, in place of the scanner's.",
      actions = @`@template.console.settings.part.addButton(page = page, url = "/app/settings/rules/severity/new", label = "Add a severity rule", style = "small")`, content = @`
    @if(severityRules.isEmpty())
      @template.console.component.empty(page = page, icon = "sliders", title = "Scanners' severities stand", content = @`Add a rule where a scanner rates too high, too low or not at all.`)
    @else
      <table class="table">
        <thead><tr><th>Findings</th><th>Severity</th><th><span class="visually-hidden">Actions</span></th></tr></thead>
        <tbody>
          @for(int index = 0; index < severityRules.size(); index++)
            !{Policy.SeverityRule rule = severityRules.get(index);}
            !{String url = "/app/settings/rules/severity/" + ListEntries.keyOf(rule);}
            <tr>
              <td>@template.console.settings.policy.matches(matcher = rule)<span class="detail">${rule.reason()}</span></td>
              <td>@template.console.component.severity(severity = rule.severity())</td>
              <td class="actions">
                @if(index > 0 && page.may(Permission.ADMIN))
                  @template.console.component.postButton(action = url + "/up", label = "Move up", describedAs = "Move up severity rule " + (index + 1))
                @endif
                @template.console.settings.part.editButton(page = page, url = url, name = "severity rule " + (index + 1))
              </td>
            </tr>
          @endfor
        </tbody>
      </table>
    @endif
  `)
`)
