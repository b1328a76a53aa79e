@param String title
@param gg.jte.Content content
<%-- What a controller answers to a drawerButton: a form or some details, shown over the page. --%>
<header class="drawer-header">
  <h2 id="drawer-title">${title}</h2>
  <button type="button" class="icon-button" data-close aria-label="Close">×</button>
</header>
<div class="drawer-body stack">${content}</div>
