@import dev.merlon.console.Display
@import java.time.Instant
@param dev.merlon.console.PageContext page
@param String name
@param String purpose
@param int entries
@param Instant publishedAt
@param Instant loadedAt
@param String error
<tr>
  <td>
    <strong>${name}</strong>
    <span class="detail">${purpose}</span>
    @if(error != null)<p class="danger-text small-text">${error}</p>@endif
  </td>
  <td class="number">${Display.number(entries)}</td>
  <td class="muted one-line">@template.console.component.time(page = page, time = publishedAt, none = entries == 0 ? "Not loaded" : "Unknown")</td>
  <td class="muted one-line wide-only">@template.console.component.time(page = page, time = loadedAt)</td>
</tr>
