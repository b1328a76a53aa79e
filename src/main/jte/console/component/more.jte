@param dev.merlon.console.PageContext page
@param String nextToken
@param String list
<%-- Adds the next page's rows to the element whose id is "list". That page is the same one, with nextToken in its URL. --%>
<div id="${list}-more" class="more no-print">
  @if(!nextToken.isEmpty())
    <button type="button" class="button" hx-get="${page.link().with("nextToken", nextToken).url()}" hx-sync="this:drop"
            hx-target="#${list}" hx-select="#${list} > *" hx-swap="beforeend" hx-select-oob="#${list}-more">Show more</button>
  @endif
</div>
