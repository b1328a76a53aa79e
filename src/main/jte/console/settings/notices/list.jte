@import dev.merlon.console.Display
@import dev.merlon.console.settings.ChannelView
@import dev.merlon.console.settings.NoticeText
@import dev.merlon.console.settings.RuleFilterFields
@import dev.merlon.console.settings.TeamChoices
@import dev.merlon.notices.ChannelStatus
@import dev.merlon.notices.NoticeRule
@import dev.merlon.notices.RuleDefinition
@import java.util.List
@import java.util.Map
@import java.util.UUID
@param dev.merlon.console.PageContext page
@param List<ChannelView> channels
@param Map<UUID, ChannelStatus> statuses
@param List<NoticeRule> rules
@param TeamChoices teams
@param boolean hasMail
@template.console.settings.part.frame(page = page, title = "Notices",
    summary = "Tell people what needs their attention, in Slack, Microsoft Teams or by email.", content = @`
  @if(!hasMail)<p class="alert">Notices by email need a <a href="/app/settings/mail">mail server</a>, and none is set yet.</p>@endif
  @template.console.settings.notices.channels(page = page, channels = channels, statuses = statuses, teams = teams)
  @template.console.settings.part.section(title = "Rules", summary = "What is announced, and to whom.",
      actions = @`@template.console.settings.part.addButton(page = page, url = "/app/settings/notices/rules/new", label = "Add a rule", style = "small")`, content = @`
    @if(rules.isEmpty())
      @template.console.component.empty(page = page, icon = "bell", title = "Nothing is announced", content = @`Add a rule, such as new critical findings to the owning team.`)
    @else
      <table class="table">
        <thead><tr><th>Rule</th><th>Tells</th><th><span class="visually-hidden">Actions</span></th></tr></thead>
        <tbody>
          @for(NoticeRule stored : rules)
            !{RuleDefinition rule = stored.definition();}
            !{int filters = new RuleFilterFields(rule).count();}
            <tr>
              <td><strong>${rule.name()}</strong><span class="detail">${NoticeText.occasion(rule)}@if(filters > 0) · ${Display.count(filters, "filter")}@endif</span></td>
              <td>${NoticeText.audience(rule, channels)}</td>
              <td class="actions">@template.console.settings.part.editButton(page = page, url = "/app/settings/notices/rules/" + stored.id(), name = rule.name(), hasMoreToRead = true)</td>
            </tr>
          @endfor
        </tbody>
      </table>
    @endif
  `)
`)
