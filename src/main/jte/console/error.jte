@param dev.merlon.console.PageContext page
@param String title
@param String message
@if(page.user() == null)
  @template.console.layout.panel(page = page, title = title, content = @`
    <p class="muted">${message}</p>
    <a class="button wide" href="/app">Go to sign-in</a>
  `)
@else
  @template.console.layout.shell(page = page, title = title, width = "narrow", content = @`
    <p class="muted">${message}</p>
    <p><a class="button" href="/app">Go to the start page</a></p>
  `)
@endif
