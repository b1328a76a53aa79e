@import dev.merlon.catalog.Policy
@import dev.merlon.console.Option
@import dev.merlon.console.PolicyFields
@import dev.merlon.console.repositories.RepositoryPolicyForm
@import dev.merlon.domain.Severity
@import java.util.List
@param Policy own
@param Policy defaults
@param boolean isEditable
!{List<Option> severities = Option.of(Severity.values());}
!{List<Option> yesOrNo = RepositoryPolicyForm.YES_OR_NO;}
<section class="card stack" aria-labelledby="gates">
  <h2 id="gates">Gates and approvals</h2>
  <div class="field-row">
    @template.console.component.select(name = "failOn", label = "Fail a scan for", options = PolicyFields.thresholds(own.failOn()), value = own.failOn(),
        none = RepositoryPolicyForm.inherited(defaults.failOn()))
    @template.console.component.select(name = "allowlistApprovalFrom", label = "A developer needs approval for",
        options = PolicyFields.thresholds(own.allowlistApprovalFrom()),
        value = own.allowlistApprovalFrom(), none = RepositoryPolicyForm.inherited(defaults.allowlistApprovalFrom()))
    @template.console.component.field(name = "allowlistMaxDays", label = "Longest term of an allowlist (days)", type = "number", value = own.allowlistMaxDays(),
        placeholder = RepositoryPolicyForm.inherited(defaults.allowlistMaxDays()))
  </div>
  <div class="field-row">
    @template.console.component.select(name = "pullRequestChecks", label = "Post a status on pull requests", options = yesOrNo, value = own.pullRequestChecks(),
        none = RepositoryPolicyForm.inherited(defaults.checksPullRequests()))
    @template.console.component.select(name = "allowlistByPullRequest", label = "Review allowlists in pull requests", options = yesOrNo,
        value = own.allowlistByPullRequest(), none = RepositoryPolicyForm.inherited(Boolean.TRUE.equals(defaults.allowlistByPullRequest())))
    @template.console.component.select(name = "allowlistByModel", label = "The language model may allowlist", options = yesOrNo, value = own.allowlistByModel(),
        none = RepositoryPolicyForm.inherited(Boolean.TRUE.equals(defaults.allowlistByModel())))
  </div>
</section>
<section class="card stack" aria-labelledby="ignore">
  <h2 id="ignore">Ignore rules</h2>
  @template.console.component.checkbox(name = "hasIgnoreRules", label = "Use these instead of the default ignore rules", isChecked = own.ignoreRules() != null,
      hint = isEditable ? "A finding that meets all of a row's conditions is allowlisted. Clear a row to remove it, and save to get another." : null)
  !{List<Policy.IgnoreRule> ignoreRules = own.ignoreRules() == null ? List.of() : own.ignoreRules();}
  @for(int index = 0; index < ignoreRules.size() + (isEditable ? 1 : 0); index++)
    !{Policy.IgnoreRule rule = index < ignoreRules.size() ? ignoreRules.get(index) : new Policy.IgnoreRule(null, null, null, null);}
    @template.console.repositories.policyRule(row = "ignore" + index + ".", matcher = rule, reason = rule.reason())
  @endfor
</section>
<section class="card stack" aria-labelledby="severities">
  <h2 id="severities">Severity rules</h2>
  @template.console.component.checkbox(name = "hasSeverityRules", label = "Use these instead of the default severity rules", isChecked = own.severityRules() != null,
      hint = "A finding gets the severity of the first row that matches.")
  !{List<Policy.SeverityRule> severityRules = own.severityRules() == null ? List.of() : own.severityRules();}
  @for(int index = 0; index < severityRules.size() + (isEditable ? 1 : 0); index++)
    !{Policy.SeverityRule rule = index < severityRules.size() ? severityRules.get(index) : new Policy.SeverityRule(null, null, null, null, null);}
    !{String row = "severity" + index + ".";}
    @template.console.repositories.policyRule(row = row, matcher = rule, reason = rule.reason(), content = @`
      @template.console.component.select(name = row + "severity", label = "New severity", none = "", options = severities, value = rule.severity())
    `)
  @endfor
</section>
<section class="card stack" aria-labelledby="licences">
  <h2 id="licences">Licences</h2>
  @template.console.component.checkbox(name = "hasLicenses", label = "Use these instead of the default licence rules", isChecked = own.licenses() != null)
  @template.console.component.licenceFields(licenses = own.licensePolicy())
</section>
