@import dev.merlon.console.Display
@import dev.merlon.console.settings.AdvisoryDataView
@import dev.merlon.identity.Permission
@param dev.merlon.console.PageContext page
@param AdvisoryDataView data
!{AdvisoryDataView.Downloads downloads = data.downloads();}
@template.console.settings.part.section(title = "Downloads", isFlush = false,
    actions = @`<span class="badge ${downloads.isOn() ? "success" : ""}">${downloads.isOn() ? "On" : "Off"}</span>`, content = @`
  <p>
    ${downloads.isOn() ? "Merlon fetches" : "With downloads on, Merlon fetches"} new advisories every hour, and exploit data every day.
    @if(downloads.maySwitch() && !downloads.hosts().isEmpty())It calls ${String.join(", ", downloads.hosts())}.@endif
    @if(downloads.isOn() && data.osv().checkedAt() != null)The advisories were last up to date ${Display.relative(data.osv().checkedAt(), page.now())}.@endif
  </p>
  @if(data.isBusy())
    <p class="row" role="status">
      <span class="spinner"></span>
      ${downloads.isRunning() ? "Downloading. The first time takes a while, and you can leave this page." : "Checking your packages against the new advisories."}
    </p>
  @endif
  @if(!downloads.maySwitch())
    <p class="muted">All organisations on this server share this data, so only its operator can change it.</p>
  @elseif(downloads.isLocked())
    <p class="muted">The server's setting <code>MERLON_INTEL_DOWNLOAD</code> keeps downloads ${downloads.isOn() ? "on" : "off"}.</p>
  @elseif(page.may(Permission.ADMIN))
    <div class="row wrap">
      @if(downloads.isOn())
        @if(data.hasFailed() && !downloads.isRunning())@template.console.component.postButton(action = "/app/settings/advisories/downloads/on", label = "Try again now", style = "")@endif
        @template.console.component.postButton(action = "/app/settings/advisories/downloads/off", label = "Turn downloads off", style = "")
      @else
        @template.console.component.postButton(action = "/app/settings/advisories/downloads/on", label = "Turn downloads on", style = "primary")
      @endif
    </div>
  @endif
`)
