@param dev.merlon.console.PageContext page
@param dev.merlon.console.VisitorForm form
@param boolean canMail
@param boolean isSent
@template.console.layout.panel(page = page, title = isSent ? "Check your email" : "Reset your password", content = @`
  @if(isSent)
    <p class="muted">If that address has a password here, a link is on its way. It works once, for an hour.</p>
  @elseif(canMail)
    <p class="muted">Merlon will send you a link with which to choose a new one.</p>
    @template.console.component.alert(text = form.generalError(), isError = true)
    <form class="stack" method="post" action="/app/forgot-password">
      @template.console.component.csrf(page = page)
      @template.console.component.visitorField(form = form, name = "email", label = "Email", type = "email",
          autocomplete = "username", isFirst = true)
      <button class="button primary wide">Send link</button>
    </form>
  @else
    <p class="muted">Ask an admin for a reset link. If you are the only admin, ask whoever operates this server for a new admin link.</p>
  @endif
  <p class="footnote"><a href="/app/sign-in">Back to sign-in</a></p>
`)
