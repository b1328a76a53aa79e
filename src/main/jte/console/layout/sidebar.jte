@import dev.merlon.identity.Permission
@param dev.merlon.console.PageContext page
<header class="sidebar">
  <div class="sidebar-top">
    @template.console.component.brand(page = page)
    <button type="button" class="button quiet menu-button" data-expands aria-expanded="false" aria-controls="menu">
      @template.console.component.icon(page = page, name = "menu") Menu
    </button>
  </div>
  <div id="menu" class="sidebar-menu">
    <nav aria-label="Main">
      @template.console.layout.sidebarLink(page = page, path = "/app/overview", icon = "chart", label = "Overview")
      @template.console.layout.sidebarLink(page = page, path = "/app/mine", icon = "person", label = "Mine")
      @template.console.layout.sidebarLink(page = page, path = "/app/findings", icon = "shield", label = "Findings")
      @template.console.layout.sidebarLink(page = page, path = "/app/exceptions", icon = "check-circle", label = "Exceptions")
      <p class="sidebar-heading">Inventory</p>
      @template.console.layout.sidebarLink(page = page, path = "/app/repositories", icon = "branch", label = "Repositories")
      @template.console.layout.sidebarLink(page = page, path = "/app/packages", icon = "package", label = "Packages")
      @template.console.layout.sidebarLink(page = page, path = "/app/advisories", icon = "alert", label = "Advisories")
      @template.console.layout.sidebarLink(page = page, path = "/app/cloud", icon = "cloud", label = "Cloud")
      <p class="sidebar-heading">Program</p>
      @template.console.layout.sidebarLink(page = page, path = "/app/pentests", icon = "target", label = "Pentests")
      @template.console.layout.sidebarLink(page = page, path = "/app/campaigns", icon = "flag", label = "Campaigns")
      @template.console.layout.sidebarLink(page = page, path = "/app/investigations", icon = "search", label = "Investigations")
    </nav>
    <nav class="sidebar-end" aria-label="Account and settings">
      @if(page.may(Permission.IMPORT))
        @template.console.layout.sidebarLink(page = page, path = "/app/start", icon = "upload", label = "Add findings")
      @endif
      @if(page.may(Permission.AUDIT))
        @template.console.layout.sidebarLink(page = page, path = "/app/settings", icon = "sliders", label = "Settings")
      @endif
      <div class="sidebar-user">
        <a class="truncate" href="/app/account" title="Your account">${page.user().name()}</a>
        <button type="button" class="icon-button" data-switch-theme aria-label="Switch between light and dark" title="Light or dark">
          @template.console.component.icon(page = page, name = "moon")
        </button>
        <form method="post" action="/app/sign-out" hx-post="/app/sign-out">
          @template.console.component.csrf(page = page)
          <button class="icon-button" aria-label="Sign out" title="Sign out">@template.console.component.icon(page = page, name = "exit")</button>
        </form>
      </div>
    </nav>
  </div>
</header>
