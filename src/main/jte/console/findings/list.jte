@import dev.merlon.console.*
@import dev.merlon.console.findings.*
@import dev.merlon.findings.views.SavedView
@import java.util.List
@param PageContext page
@param FindingsFilter filter
@param String text
@param List<SavedView> views
@param FindingList list = null
@param dev.merlon.infra.errors.MerlonException error = null
@template.console.layout.shell(page = page, title = "Findings", width = "full", assets = List.of("findings.css", "findings.js"), content = @`
  <div class="triage">
    <div class="triage-list">
      <header class="triage-header">
        <h1>Findings</h1>
        <nav class="views" aria-label="Saved views">
          @for(SavedView view : views)
            <a class="chip" href="/app/findings?${view.query()}" aria-current="${view.query().equals(filter.link().query()) ? "page" : null}">${view.name()}</a>
          @endfor
        </nav>
        @template.console.component.drawerButton(url = filter.link().slash("views").url(), label = "Save view", style = "small quiet")
        <a class="button small quiet wide-only" href="${filter.link().slash("export").url()}">Export</a>
        <button type="button" class="button small quiet wide-only" data-show="help" data-key="?">Help <kbd>?</kbd></button>
      </header>
      <form class="filter-bar" role="search" action="/app/findings">
        <div class="search-box">
          @template.console.component.icon(page = page, name = "search")
          <input type="search" name="filter" value="${text.isEmpty() ? null : text + " "}" aria-label="Filter findings" autocomplete="off" spellcheck="false" data-key="/"
                 placeholder="Search, or filter as in severity:high repo:acme/shop"
                 aria-invalid="${error == null ? null : "true"}" aria-describedby="${error == null ? null : "filter-error"}">
        </div>
        @for(String name : List.of("sortBy", "sort", "groupBy"))
          @if(!filter.link().value(name).isEmpty())<input type="hidden" name="${name}" value="${filter.link().value(name)}">@endif
        @endfor
        <button class="visually-hidden" tabindex="-1">Search</button>
      </form>
      @if(error != null)
        <p id="filter-error" class="alert danger" role="alert">${Display.sentence(error)} <a href="/app/findings">Clear the filter</a></p>
      @else
        @template.console.findings.results(page = page, filter = filter, list = list)
      @endif
    </div>
    <section id="pane" class="triage-pane" aria-label="Selected finding" tabindex="0" hx-sync="this:replace" hidden></section>
  </div>
  @template.console.findings.help()
`)
