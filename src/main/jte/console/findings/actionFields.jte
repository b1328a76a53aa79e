@import dev.merlon.actions.ActionType
@import dev.merlon.console.*
@import dev.merlon.console.findings.*
@import dev.merlon.domain.Severity
@import dev.merlon.domain.vex.Justification
@import dev.merlon.findings.AllowlistType
@import dev.merlon.findings.PriorityLabel
@import java.util.List
@import java.util.stream.Stream
@param PageContext page
@param ActionForm action
@param String preset
@param List<FindingRow> rows
@param List<dev.merlon.identity.User> people
@if(action.type() == ActionType.ALLOWLIST)
  @template.console.component.textArea(name = "allowlistReason", label = "Reason", rows = 2, isRequired = true)
  @template.console.component.choices(name = "allowlistType", label = "Type", type = "radio",
      values = List.of(preset.isEmpty() ? AllowlistType.USER_FALSE_POSITIVE : preset),
      options = Stream.of(AllowlistType.USER_FALSE_POSITIVE, AllowlistType.USER_ASSUME_RISK, AllowlistType.USER_FIXED, AllowlistType.USER_OTHER)
          .map(type -> new Option(type.toString(), HistoryText.label(type))).toList())
  <div class="field-row">
    @template.console.component.field(name = "expiresAt", label = "Reopens on (optional)", type = "date")
    @if(!action.advisory().isEmpty() || (!rows.isEmpty() && rows.stream().allMatch(row -> row.finding().kind().hasPackages())))
      @template.console.component.select(name = "justification", label = "Why it does not apply (for VEX)", none = "Not stated", options = Option.of(Justification.values()))
    @endif
  </div>
@elseif(action.type() == ActionType.UNALLOWLIST)
  @template.console.component.textArea(name = "unallowlistReason", label = "Reason", rows = 2, isRequired = true)
@elseif(action.type() == ActionType.OVERRIDE)
  <div class="field-row">
    @template.console.component.select(name = "severityOverride", label = "Severity", none = "Leave as it is", options = Stream.concat(
        Option.of(Severity.CRITICAL, Severity.HIGH, Severity.MEDIUM, Severity.LOW).stream(),
        Stream.of(new Option(ActionForm.AS_REPORTED, "As the scanner reports"))).toList())
    @template.console.component.select(name = "priorityOverride", label = "Priority", none = "Leave as it is", options = Stream.concat(
        Option.of(PriorityLabel.URGENT, PriorityLabel.IMPORTANT, PriorityLabel.MEDIUM, PriorityLabel.LOW).stream(),
        Stream.of(new Option(ActionForm.AS_REPORTED, "As Merlon computes"))).toList())
  </div>
@elseif(action.type() == ActionType.EXTEND)
  @template.console.component.field(name = "dueAt", label = "New due date", type = "date", isRequired = true)
  @template.console.component.textArea(name = "extensionReason", label = "Reason", rows = 2, isRequired = true)
@elseif(action.type() == ActionType.ASSIGN)
  <div class="field">
    <label for="assignee">Assignee</label>
    <input id="assignee" name="assignee" list="people" inputmode="email" autocomplete="off" value="${page.user().email()}" aria-describedby="assignee-hint">
    <datalist id="people">@for(var person : people)<option value="${person.email()}">${person.name()}</option>@endfor</datalist>
    <p id="assignee-hint" class="field-hint">An email address. Leave it empty for nobody.</p>
  </div>
@elseif(action.type() == ActionType.COMMENT)
  @template.console.component.textArea(name = "text", label = "Comment", isRequired = true, hint = "Markdown works. Shift+Enter starts a new line.")
@else
  @template.console.component.textArea(name = "message", label = "Message (optional)", rows = 2)
  @template.console.component.field(name = "project", label = "Project (optional)", hint = "By default, the owning team's project in your tracker.")
@endif
