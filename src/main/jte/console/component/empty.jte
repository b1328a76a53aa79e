@param dev.merlon.console.PageContext page
@param String icon
@param String title
@param gg.jte.Content content
<%-- Stands in for a list that has no rows. The content says what to do next. --%>
<div class="empty">
  @template.console.component.icon(page = page, name = icon)
  <p class="empty-title">${title}</p>
  <div class="empty-text">${content}</div>
</div>
