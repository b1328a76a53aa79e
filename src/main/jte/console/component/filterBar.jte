@param dev.merlon.console.PageContext page
@param String label
@param String name = "q"
@param gg.jte.Content content = null
<%-- A search box that puts its text in the URL. The content may add selects, which apply as soon as they change. --%>
<form class="filter-bar no-print" role="search" action="${page.link().path()}">
  <div class="search-box">
    @template.console.component.icon(page = page, name = "search")
    <input type="search" name="${name}" value="${page.link().value(name)}" placeholder="${label}" aria-label="${label}"
           autocomplete="off" spellcheck="false" data-key="/">
  </div>
  @if(content != null)${content}@endif
  <button class="visually-hidden" tabindex="-1">Search</button>
</form>
