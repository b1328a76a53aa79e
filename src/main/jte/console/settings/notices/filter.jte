@import dev.merlon.console.Option
@import dev.merlon.console.settings.RuleFilterFields
@import dev.merlon.console.settings.SettingsText
@import dev.merlon.console.settings.TeamChoices
@import dev.merlon.domain.Kind
@import dev.merlon.domain.Severity
@import dev.merlon.findings.query.FindingCriteria
@import dev.merlon.notices.RuleDefinition
@import java.util.List
@param RuleDefinition rule
@param TeamChoices teams
!{RuleFilterFields fields = new RuleFilterFields(rule);}
!{FindingCriteria filter = rule.filter();}
!{boolean isAboutFindings = rule.type().takesFilter("severity");}
<div class="form-part">
  <h3>Only for</h3>
  <p class="field-hint">Where you choose nothing, everything counts.</p>
</div>
@if(isAboutFindings)
  @template.console.component.choices(name = "severity", label = "Severities", options = Option.of(Severity.values()), values = filter.severity())
  @template.console.component.choices(name = "priorityLabel", label = "Priorities", options = SettingsText.priorities(filter.priorityLabel()), values = filter.priorityLabel())
  @template.console.component.choices(name = "kind", label = "Kinds", options = Option.of(Kind.values()), values = filter.kind())
@endif
@template.console.settings.part.teamChoices(teams = teams, stored = filter.teamIds())
<details open="${fields.hasRareFilters()}">
  <summary>More filters</summary>
  <div class="stack">
    <p class="field-hint">Put one value on each line.</p>
    <div class="field-row">
      @for(RuleFilterFields.TextFilter text : fields.texts())
        @template.console.component.textArea(name = text.name(), label = text.label(), value = fields.valueOf(text.name()), rows = 2)
      @endfor
    </div>
    @if(isAboutFindings)
      <div class="field-row">
        @for(RuleFilterFields.FlagFilter flag : fields.flags())
          @template.console.component.select(name = flag.name(), label = flag.label(), none = "Either", value = fields.valueOf(flag.name()),
              options = List.of(new Option("true", "Yes"), new Option("false", "No")))
        @endfor
        @template.console.component.select(name = "branchScope", label = "Branch scope", none = "As usual", value = filter.branchScope(),
            options = List.of(new Option("default", "Default branches only"), new Option("all", "All branches")))
      </div>
      @template.console.component.field(name = "q", label = "Words in the finding", value = filter.q())
    @endif
    @if(!fields.kept().isEmpty())<p class="alert">These filters were set through the API, and are kept. ${String.join("; ", fields.kept())}.</p>@endif
  </div>
</details>
