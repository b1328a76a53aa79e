@import dev.merlon.console.PageContext
@import dev.merlon.console.exceptions.ExceptionView
@import dev.merlon.identity.Permission
@param PageContext page
@param ExceptionView view
@if(view.hasLapsed())
  <p class="alert warning">The term that it asks for is over, so it can only be rejected or withdrawn.</p>
@endif
@if(view.request().requestedBy().id().equals(page.user().id()))
  @if(page.may(Permission.TRIAGE))
    <div class="row wrap apart">
      <p class="muted">Nothing changes until someone else approves it.</p>
      @template.console.component.postButton(action = view.url() + "/withdraw", label = "Withdraw", style = "", confirm = "Withdraw your request?")
    </div>
  @endif
@elseif(page.may(Permission.APPROVE) && view.hasLapsed())
  <p>@template.console.component.drawerButton(url = view.url() + "/reject", label = "Reject", style = "danger")</p>
@elseif(page.may(Permission.APPROVE))
  @template.console.component.form(action = view.url() + "/approve", content = @`
    @template.console.component.textArea(name = "comment", label = "Comment (optional)", rows = 2,
        hint = "An approval leaves out any finding that has been edited or has got worse since the request.")
    <div class="form-actions">
      <button class="button primary">Approve</button>
      <button type="button" class="button danger" hx-get="${view.url()}/reject" hx-include="#comment" hx-target="#drawer"
              aria-haspopup="dialog">Reject</button>
    </div>
  `)
@endif
