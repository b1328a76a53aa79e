!{String url = "/app/settings/notices/channels/new?type=";}
@template.console.component.drawer(title = "Add a channel", content = @`
  <div class="stack tight">
    @template.console.settings.part.typeChoice(url = url + "slack", label = "Slack", explanation = "Through a Slack app's incoming webhook.")
    @template.console.settings.part.typeChoice(url = url + "teams", label = "Microsoft Teams", explanation = "Through a workflow that receives webhook requests.")
    @template.console.settings.part.typeChoice(url = url + "email", label = "Email", explanation = "To one address, such as a mailing list's.")
  </div>
`)
