@import dev.merlon.console.Option
@import dev.merlon.console.PageContext
@import gg.jte.Content
@import java.util.List
@import java.util.stream.Stream
@param PageContext page
@param String title
@param Content content
@param Option parent = null
@param Content summary = null
@param Content actions = null
@param String width = "regular"
@param List<String> assets = java.util.List.of()
<%--
  The frame of every page for a signed-in user.
  parent: a link to the list above this page. summary: a line below the title. actions: buttons beside it.
  width: narrow, regular, or full for a page that lays itself out, title included. assets: its own .css and .js files.
--%>
@template.console.layout.document(page = page, title = title, assets = Stream.concat(Stream.of("forms.js", "keys.js"), assets.stream()).toList(),
    content = @`
  <a class="skip-link" href="#content">Skip to content</a>
  <div class="shell">
    @template.console.layout.sidebar(page = page)
    @if(page.sample() != null)@template.console.layout.sampleBanner(page = page, sample = page.sample())@endif
    <main id="content" class="page ${width}-page">
      @if(!width.equals("full"))
        <header class="page-header">
          <div>
            @if(parent != null)<a class="parent-link" href="${parent.value()}">${parent.label()}</a>@endif
            <h1>${title}</h1>
            @if(summary != null)<div class="muted page-summary">${summary}</div>@endif
          </div>
          @if(actions != null)<div class="row wrap no-print">${actions}</div>@endif
        </header>
      @endif
      ${content}
    </main>
  </div>
  <aside id="toasts" class="toasts" aria-label="Messages" aria-live="polite">
    @if(!page.notice().isEmpty())
      @template.console.component.toast(content = @`${page.notice()}`)
    @endif
  </aside>
  <dialog id="drawer" class="drawer" aria-labelledby="drawer-title"></dialog>
`)
