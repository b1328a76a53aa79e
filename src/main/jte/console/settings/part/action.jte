@import dev.merlon.identity.Permission
@param dev.merlon.console.PageContext page
@param String url
@param String label
@param String explanation
@param boolean isDangerous = true
<%-- A button that follows a form, with what it does. A dangerous one asks first. --%>
@if(page.may(Permission.ADMIN))
  <div class="settings-action">
    <p class="muted small-text">${explanation}</p>
    @template.console.component.postButton(action = url, label = label, style = isDangerous ? "danger" : "",
        confirm = isDangerous ? label + "? " + explanation : null)
  </div>
@endif
