@import dev.merlon.console.Display
@import java.time.Instant
@param dev.merlon.console.PageContext page
@param int failures
@param Instant lastDeliveredAt
@param String lastError
@param long waiting = 0
@param long dropped = 0
<%-- How the deliveries to a webhook or a channel are going. --%>
@if(failures > 0)
  <span class="badge danger">Failing</span>
  <span class="detail">${lastError}</span>
@elseif(lastDeliveredAt != null)
  <span class="badge success">Delivered</span>
  <span class="detail">@template.console.component.time(page = page, time = lastDeliveredAt)</span>
@else
  <span class="badge">Nothing sent yet</span>
@endif
@if(waiting > 0)<span class="detail">${Display.number(waiting)} waiting</span>@endif
@if(dropped > 0)<span class="detail">${Display.number(dropped)} given up</span>@endif
