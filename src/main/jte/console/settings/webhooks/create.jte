@import dev.merlon.console.Option
@import dev.merlon.console.settings.TeamChoices
@import dev.merlon.console.settings.WebhookView
@import dev.merlon.events.EventType
@import java.util.List
@param TeamChoices teams
@param WebhookView original = null
@template.console.component.drawer(title = "Add a webhook", content = @`
  @template.console.component.form(action = "/app/settings/webhooks", submit = "Add webhook", content = @`
    @if(original != null)<input type="hidden" name="copyOf" value="${original.webhook().id().toString()}">@endif
    @template.console.component.field(name = "url", label = "URL", type = "url", value = original == null ? null : original.maskedUrl(), isRequired = true,
        hint = original == null ? "It is stored encrypted. Its query, and any token in it, are not shown again." : "If you leave it as it is, its hidden parts are kept.")
    <div class="choice-columns single">
      @template.console.component.choices(name = "eventTypes", label = "Events (optional)", options = Option.of(EventType.values()),
          values = original == null ? List.of() : original.webhook().eventTypes(),
          hint = "With none ticked, it gets all. An event in the plural lists all the findings of one import or action.")
    </div>
    @template.console.settings.part.teamChoices(teams = teams, stored = original == null ? List.of() : original.webhook().teamIds(),
        label = "Teams (optional)", hint = "It then gets only the events that these teams' developers can see.")
  `)
`)
