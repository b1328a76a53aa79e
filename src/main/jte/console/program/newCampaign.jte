@import dev.merlon.console.Option
@import dev.merlon.domain.Kind
@import dev.merlon.domain.Severity
@import java.util.List
@param List<Option> teams
@template.console.component.drawer(title = "Start a campaign", content = @`
  @template.console.component.form(action = "/app/campaigns", submit = "Start campaign", content = @`
    @template.console.program.campaignFields()
    <div>
      <h3>Which findings join</h3>
      <p class="field-hint">Open findings that match all that you fill in, now or later. Separate several values with commas.</p>
    </div>
    @template.console.component.choices(name = "severity", label = "Severity", options = Option.of(Severity.CRITICAL, Severity.HIGH, Severity.MEDIUM, Severity.LOW))
    @template.console.component.choices(name = "types", label = "Kinds", options = Option.of(Kind.values()))
    @if(!teams.isEmpty())@template.console.component.choices(name = "teamIDs", label = "Teams", options = teams)@endif
    <div class="field-row">
      @template.console.component.field(name = "repositoryNames", label = "Repositories", placeholder = "acme/shop")
      @template.console.component.field(name = "package", label = "Packages")
      @template.console.component.field(name = "vulnerabilityCVEIds", label = "Advisories", placeholder = "CVE-2021-44228")
      @template.console.component.field(name = "vulnerabilityCWEIds", label = "Weaknesses", placeholder = "CWE-89")
    </div>
    @template.console.component.textArea(name = "ruleId", label = "Rules, one on each line", rows = 1, isCode = true)
    @template.console.component.checkbox(name = "allBranches", label = "Also other branches than the default")
  `)
`)
