@import dev.merlon.console.Display
@import dev.merlon.console.settings.NoticeText
@import dev.merlon.notices.RuleType
@template.console.component.drawer(title = "What should be announced?", content = @`
  <div class="stack tight">
    @for(RuleType type : RuleType.values())
      @template.console.settings.part.typeChoice(url = "/app/settings/notices/rules/new?type=" + type, label = Display.label(type), explanation = NoticeText.explanation(type))
    @endfor
  </div>
`)
