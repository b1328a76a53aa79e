@import dev.merlon.console.VisitorForm
@import dev.merlon.console.PageContext
@import dev.merlon.signin.LinkPurpose
@import dev.merlon.signin.LinkRedeemer.OpenLink
@import dev.merlon.signin.SignInSettingsService.SignInMethods
@param PageContext page
@param VisitorForm form
@param OpenLink link
@param SignInMethods methods
!{LinkPurpose purpose = link.purpose();}
!{String title = purpose == LinkPurpose.FIRST_ADMIN ? "Create the first admin"
    : purpose == LinkPurpose.ADMIN ? "Become an admin"
    : purpose == LinkPurpose.INVITATION ? "Welcome to Merlon" : "Reset your password";}
@template.console.layout.panel(page = page, title = title, content = @`
  <p class="muted">
    @if(purpose == LinkPurpose.FIRST_ADMIN)
      This account can do everything in Merlon, and invites everyone else.
    @elseif(purpose == LinkPurpose.ADMIN)
      If you already have an account, give its email address. It becomes an admin, with this password.
      @if(!methods.passwordsEnabled()) This turns passwords on again for everyone. @endif
    @elseif(purpose == LinkPurpose.INVITATION)
      You are invited as <strong>${link.user().email()}</strong>, with the ${link.user().role().toString()} role.
    @else
      Choose a new password for <strong>${link.user().email()}</strong>. Browsers that used the old one are signed out.
    @endif
  </p>
  @template.console.component.alert(text = form.generalError(), isError = true)
  @if(purpose == LinkPurpose.INVITATION && methods.oidc() != null)
    <a class="button wide" href="/app/sso">Continue with ${methods.oidc().name()}</a>
    <p class="divider">or</p>
  @endif
  <form class="stack" method="post" action="/app/link">
    @template.console.component.csrf(page = page)
    <input type="hidden" name="token" value="${form.value("token")}">
    @if(link.user() == null)
      @template.console.component.visitorField(form = form, name = "name", label = "Name", autocomplete = "name", isFirst = true)
      @template.console.component.visitorField(form = form, name = "email", label = "Email", type = "email", autocomplete = "username")
    @else
      <%-- A password manager files the new password under this name. --%>
      <input type="email" autocomplete="username" value="${link.user().email()}" readonly hidden>
    @endif
    @template.console.component.newPassword(form = form, isFirst = link.user() != null,
        label = purpose == LinkPurpose.RESET ? "New password" : "Choose a password")
    <button class="button primary wide">${purpose == LinkPurpose.RESET ? "Save password" : "Create account"}</button>
  </form>
`)
