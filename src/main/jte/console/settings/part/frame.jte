@import dev.merlon.console.Option
@import dev.merlon.identity.Permission
@import gg.jte.Content
@import java.util.List
@param dev.merlon.console.PageContext page
@param String title
@param Content content
@param String summary = null
@param Option parent = null
@param Content actions = null
<%-- The frame of every page of the settings. --%>
@template.console.layout.shell(page = page, title = title, width = "full", assets = List.of("settings.css"), content = @`
  <div class="settings">
    @template.console.settings.part.nav(page = page)
    <div class="stack loose">
      <header class="page-header">
        <div>
          @if(parent != null)<a class="parent-link" href="${parent.value()}">${parent.label()}</a>@endif
          <h1>${title}</h1>
          @if(summary != null)<p class="muted page-summary">${summary}</p>@endif
        </div>
        @if(actions != null && page.may(Permission.ADMIN))<div class="row wrap no-print">${actions}</div>@endif
      </header>
      ${content}
    </div>
  </div>
`)
