@param String label
@param String value
@param String url = null
@param gg.jte.Content note = null
<%-- One figure, inside an element of the class "stats". --%>
<div class="stat">
  <span class="stat-label">${label}</span>
  @if(url == null)<span class="stat-value">${value}</span>@else<a class="stat-value" href="${url}" aria-label="${label}: ${value}">${value}</a>@endif
  @if(note != null)<span class="stat-note">${note}</span>@endif
</div>
