@import dev.merlon.console.VisitorForm
@import dev.merlon.console.PageContext
@import dev.merlon.console.ReturnPath
@import dev.merlon.signin.SignInSettingsService.SignInMethods
@param PageContext page
@param VisitorForm form
@param SignInMethods methods
@param ReturnPath next
@param boolean hasSignedOut
!{boolean hasEmail = !form.value("email").isEmpty();}
@template.console.layout.panel(page = page, title = "Sign in", content = @`
  @template.console.component.alert(text = hasSignedOut ? "You have signed out." : null)
  @template.console.component.alert(text = form.generalError(), isError = true)
  @if(methods.oidc() != null)
    <a class="button primary wide" href="${next.addedTo("/app/sso")}">Continue with ${methods.oidc().name()}</a>
  @endif
  @if(methods.passwordsEnabled())
    @if(methods.oidc() != null)
      <p class="divider">or</p>
    @endif
    <form class="stack" method="post" action="/app/sign-in">
      @template.console.component.csrf(page = page)
      <input type="hidden" name="next" value="${next.path()}">
      @template.console.component.visitorField(form = form, name = "email", label = "Email", type = "email",
          autocomplete = "username", isFirst = !hasEmail && methods.oidc() == null)
      @template.console.component.visitorField(form = form, name = "password", label = "Password", type = "password",
          autocomplete = "current-password", isFirst = hasEmail)
      <button class="button wide${methods.oidc() == null ? " primary" : ""}">Sign in</button>
    </form>
    <p class="footnote"><a href="/app/forgot-password">Forgot your password?</a></p>
    <p class="footnote">No account yet? Ask an admin to invite you. On a new server, use the link that it printed at its start.</p>
  @endif
`)
