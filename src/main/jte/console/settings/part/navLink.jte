@param dev.merlon.console.PageContext page
@param String path
@param String label
!{String url = "/app/settings/" + path;}
<a class="sidebar-link" href="${url}" aria-current="${(page.link().path() + "/").startsWith(url + "/") ? "page" : null}">${label}</a>
