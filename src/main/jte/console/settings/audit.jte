@import dev.merlon.audit.AuditEntry
@import dev.merlon.console.Display
@import dev.merlon.console.Link
@import dev.merlon.console.Option
@import dev.merlon.console.settings.AuditNames
@import dev.merlon.infra.paging.Page
@import java.util.List
@param dev.merlon.console.PageContext page
@param Page<AuditEntry> entries
@param AuditNames names
@param List<Option> actors
@param List<Option> actions
!{Link filtered = page.link().without("nextToken");}
@template.console.settings.part.frame(page = page, title = "Audit log",
    summary = "Who changed a setting, signed in or revealed a secret. Times are in UTC.", content = @`
  <form class="filter-bar audit-filters no-print" role="search" action="/app/settings/audit">
    @template.console.component.select(name = "action", label = "Action", none = "Any action", options = actions, value = filtered.value("action"))
    @template.console.component.select(name = "actor", label = "By", none = "Anyone", options = actors, value = filtered.value("actor"))
    @template.console.component.field(name = "from", label = "First day", type = "date", value = filtered.value("from"))
    @template.console.component.field(name = "to", label = "Last day", type = "date", value = filtered.value("to"))
    @template.console.component.select(name = "sort", label = "Order", none = "Newest first", options = List.of(new Option("asc", "Oldest first")), value = filtered.value("sort"))
    <input type="hidden" name="target" value="${filtered.value("target")}">
    <button class="visually-hidden" tabindex="-1">Filter</button>
  </form>
  @if(!filtered.value("target").isEmpty())
    <p class="alert">Only entries about <strong>${names.readable(filtered.value("target"))}</strong>. <a href="${filtered.without("target").url()}">Show the others too</a></p>
  @endif
  <div class="card flush">
    @if(entries.items().isEmpty())
      @template.console.component.empty(page = page, icon = "search", title = "No entry matches", content = @`<a href="/app/settings/audit">Show the whole log</a>`)
    @else
      <table class="table audit-log">
        <thead><tr><th>When and who</th><th>What</th></tr></thead>
        <tbody id="entries">
          @for(AuditEntry entry : entries.items())
            <tr>
              <td>
                <a href="${filtered.with("actor", entry.actorId() == null ? "operator" : entry.actorId()).url()}">${entry.actorName()}</a>
                <span class="detail" title="Request ${entry.requestId()}">${Display.time(entry.time())}</span>
              </td>
              <td>
                ${AuditNames.actionLabel(entry.action())}@if(!entry.target().isEmpty()):
                  <a href="${filtered.with("target", entry.target()).url()}" title="${entry.target()}">${names.readable(entry.target())}</a>
                @endif
                @if(entry.action().equals("read-secret")) · <a href="${Link.FINDINGS.slash(entry.target()).url()}">Open the finding</a>@endif
                <span class="detail">${String.join(" · ", names.detailsOf(entry))}</span>
              </td>
            </tr>
          @endfor
        </tbody>
      </table>
      @template.console.component.more(page = page, nextToken = entries.nextToken(), list = "entries")
    @endif
  </div>
`)
