@import dev.merlon.console.Display
@param dev.merlon.console.PageContext page
@param java.time.Instant time
@param String none = "Never"
@if(time == null)<span class="muted">${none}</span>@else<time datetime="${time.toString()}" title="${Display.time(time)}">${Display.relative(time, page.now())}</time>@endif
