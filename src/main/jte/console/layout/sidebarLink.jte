@param dev.merlon.console.PageContext page
@param String path
@param String icon
@param String label
<a class="sidebar-link" href="${path}" aria-current="${(page.link().path() + "/").startsWith(path + "/") ? "page" : null}">
  @template.console.component.icon(page = page, name = icon)${label}
</a>
