@import dev.merlon.console.settings.TeamChoices
@import dev.merlon.console.settings.WebhookView
@import java.util.List
@param dev.merlon.console.PageContext page
@param List<WebhookView> webhooks
@param TeamChoices teams
@template.console.settings.part.frame(page = page, title = "Webhooks",
    summary = "Merlon posts each event to these URLs: signed, in order, and again until it is accepted.",
    actions = @`@template.console.settings.part.addButton(page = page, url = "/app/settings/webhooks/new", label = "Add a webhook")`, content = @`
  <div class="card flush">
    @if(webhooks.isEmpty())
      @template.console.component.empty(page = page, icon = "link", title = "No webhooks yet", content = @`
        <p>Add one to feed another program. To tell people, use <a href="/app/settings/notices">notices</a>.</p>
      `)
    @else
      <table class="table">
        <thead><tr><th>Webhook</th><th>Delivery</th><th><span class="visually-hidden">Actions</span></th></tr></thead>
        <tbody>
          @for(WebhookView view : webhooks)
            <tr>
              <td>
                <strong>${view.maskedUrl()}</strong>
                <span class="detail">${view.events()}</span>
                @if(!view.webhook().teamIds().isEmpty())<span class="detail">Only for ${teams.namesOf(view.webhook().teamIds())}</span>@endif
              </td>
              <td>@template.console.settings.webhooks.state(page = page, status = view.webhook().status())</td>
              <td class="actions">
                @template.console.settings.part.testButton(page = page, url = view.url() + "/test", name = view.maskedUrl())
                @template.console.component.drawerButton(url = view.url(), label = "Details", style = "small", describedAs = "Details of " + view.maskedUrl())
              </td>
            </tr>
          @endfor
        </tbody>
      </table>
    @endif
  </div>
`)
