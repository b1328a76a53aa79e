@import dev.merlon.identity.Permission
@param dev.merlon.console.PageContext page
@param String url
@param String name
@if(page.may(Permission.ADMIN))
  <form class="post-button" method="post" action="${url}" hx-post="${url}" hx-target="#toasts" hx-sync="this:drop">
    <button class="button small" aria-label="Test ${name}">Test</button>
  </form>
@endif
