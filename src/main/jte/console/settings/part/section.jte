@import gg.jte.Content
@param String title
@param Content content
@param String summary = null
@param Content actions = null
@param boolean isFlush = true
<%-- A card with a heading. A flush one holds a table or an empty state. --%>
<section class="card flush" aria-label="${title}">
  <header class="card-header">
    <div class="section-title">
      <h2>${title}</h2>
      @if(summary != null)<p class="muted">${summary}</p>@endif
    </div>
    @if(actions != null)${actions}@endif
  </header>
  @if(isFlush)${content}@else<div class="section-body stack">${content}</div>@endif
</section>
