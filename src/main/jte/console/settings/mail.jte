@import dev.merlon.console.Option
@import dev.merlon.console.settings.SettingsText
@import dev.merlon.identity.Permission
@import dev.merlon.mail.MailSecurity
@import dev.merlon.mail.MailSettings
@import dev.merlon.notices.ChannelStatus
@import java.util.stream.Stream
@param dev.merlon.console.PageContext page
@param MailSettings server
@param ChannelStatus status
!{boolean isSet = server.host() != null;}
@template.console.settings.part.frame(page = page, title = "Mail server",
    summary = "Merlon sends notices and links for forgotten passwords through this SMTP server.", content = @`
  <div class="card form-card">
    @template.console.settings.part.editor(page = page, action = "/app/settings/mail", edits = server, content = @`
      @template.console.component.field(name = "host", label = "Host", value = server.host(), isRequired = true, hint = "Such as smtp.example.com.")
      <div class="field-row">
        @template.console.component.select(name = "security", label = "Encryption", value = server.security(),
            options = Stream.of(MailSecurity.values()).map(each -> new Option(each.toString(), SettingsText.label(each))).toList())
        @template.console.component.field(name = "port", label = "Port (optional)", type = "number", value = server.port(), hint = "587 for STARTTLS, 465 for TLS, or else 25.")
      </div>
      @template.console.component.field(name = "username", label = "User name (optional)", value = server.username())
      @template.console.settings.part.secret(page = page, name = "password", label = "Password", isStored = server.username() != null)
      @template.console.component.field(name = "from", label = "Sender", value = server.from(), isRequired = true, hint = "Such as merlon@example.com.")
    `)
  </div>
  @if(isSet)
    @template.console.settings.part.section(title = "Delivery", isFlush = false, content = @`
      <p class="row wrap">
        Notices to people:
        @template.console.settings.part.delivery(page = page, failures = status.failures(), lastDeliveredAt = status.lastDeliveredAt(), lastError = status.lastError(),
            waiting = status.waiting(), dropped = status.dropped())
      </p>
      @if(page.may(Permission.ADMIN))
        <form class="inline-form" method="post" action="/app/settings/mail/test" hx-post="/app/settings/mail/test" hx-target="#toasts" hx-sync="this:drop">
          @template.console.component.field(name = "to", label = "Recipient", value = page.user().email(), isRequired = true)
          <div class="form-actions"><button class="button">Send a test mail</button></div>
        </form>
      @endif
    `)
    @template.console.settings.part.action(page = page, url = "/app/settings/mail/delete", label = "Remove mail server", explanation = "Merlon then sends no mail.")
  @endif
`)
