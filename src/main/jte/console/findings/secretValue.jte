@param String secret = null
@if(secret == null)
  <p class="muted" role="status">The scanner masked the value in its report, so Merlon does not have it.</p>
@else
  @template.console.component.copyable(text = secret)
@endif
