@import dev.merlon.console.Display
@import dev.merlon.console.Option
@import dev.merlon.console.settings.NoticeText
@import dev.merlon.console.settings.TeamChoices
@import dev.merlon.notices.RuleDefinition
@import dev.merlon.notices.RuleType
@import java.time.DayOfWeek
@import java.util.List
@param dev.merlon.console.PageContext page
@param String url
@param RuleDefinition rule
@param boolean isNew
@param List<Option> channels
@param TeamChoices teams
@template.console.component.drawer(title = Display.label(rule.type()), content = @`
  <p class="muted">${NoticeText.explanation(rule.type())}</p>
  @template.console.settings.part.editor(page = page, action = url, submit = isNew ? "Add rule" : "Save", edits = isNew ? null : rule, content = @`
    <input type="hidden" name="type" value="${rule.type().toString()}">
    @template.console.component.field(name = "name", label = "Name", value = rule.name(), isRequired = true)
    @if(rule.days() != null)
      @template.console.component.field(name = "days", label = rule.type() == RuleType.SCAN_STOPPED ? "Days without a report" : "Days ahead", type = "number",
          value = rule.days(), isRequired = true)
    @endif
    @if(rule.schedule() != null)
      <div class="field-row">
        @template.console.component.select(name = "day", label = "Day", options = Option.of(DayOfWeek.values()), value = rule.schedule().day())
        @template.console.component.field(name = "hour", label = "Hour", type = "number", value = rule.schedule().hour(), isRequired = true)
      </div>
      @template.console.component.field(name = "timeZone", label = "Time zone", value = rule.schedule().timeZone(), hint = "Such as Europe/Berlin.")
    @endif
    @if(!channels.isEmpty())@template.console.component.choices(name = "channelIds", label = "Channels", options = channels, values = rule.channelIds())@endif
    @template.console.component.choices(name = "to", label = "People", options = NoticeText.recipients(rule.type()), values = rule.to(),
        hint = "A team is told in its own channels, or else by email. The others get email.")
    @template.console.settings.notices.filter(rule = rule, teams = teams)
  `)
  @if(!isNew)@template.console.settings.part.action(page = page, url = url + "/delete", label = "Delete rule", explanation = "Its unsent notices are dropped.")@endif
`)
