@import dev.merlon.catalog.Policy
@import dev.merlon.console.PolicyFields
@param dev.merlon.console.PageContext page
@param Policy policy
@template.console.settings.part.frame(page = page, title = "Gates and approvals",
    summary = "The defaults for every repository. A repository can have its own.", content = @`
  @template.console.settings.part.editor(page = page, action = "/app/settings/policy", edits = policy, content = @`
    @template.console.settings.part.section(title = "Gate", isFlush = false, content = @`
      @template.console.component.select(name = "failOn", label = "Fail a scan for", none = "Nothing", options = PolicyFields.thresholds(policy.failOn()), value = policy.failOn(),
          hint = "Unless the CI job names a severity itself. A pull request fails only for what it adds.")
      @template.console.component.checkbox(name = "pullRequestChecks", label = "Post a status and a comment on scanned pull requests",
          isChecked = policy.checksPullRequests(), hint = "This needs a connected source host.")
    `)
    @template.console.settings.part.section(title = "Exceptions", isFlush = false, content = @`
      @template.console.component.select(name = "allowlistApprovalFrom", label = "A developer needs approval for", none = "Nothing",
          options = PolicyFields.thresholds(policy.allowlistApprovalFrom()), value = policy.allowlistApprovalFrom(),
          hint = "Their allowlist is then a request, which a security engineer or an admin decides.")
      @template.console.component.field(name = "allowlistMaxDays", label = "Longest term (days)", type = "number", value = policy.allowlistMaxDays(),
          hint = "A new allowlist ends after this many days at the latest. Leave it empty for no limit.")
      @template.console.component.checkbox(name = "allowlistByPullRequest", label = "Also open a pull request to review each allowlist",
          isChecked = Boolean.TRUE.equals(policy.allowlistByPullRequest()))
      @template.console.component.checkbox(name = "allowlistByModel", label = "Let the language model allowlist findings that it is sure are false positives",
          isChecked = Boolean.TRUE.equals(policy.allowlistByModel()))
    `)
  `)
`)
