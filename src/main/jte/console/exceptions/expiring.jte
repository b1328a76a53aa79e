@import dev.merlon.console.Display
@import dev.merlon.console.FindingLinks
@import dev.merlon.console.Option
@import dev.merlon.console.PageContext
@import dev.merlon.console.findings.HistoryText
@import dev.merlon.findings.exceptions.ExpiringAllowlist
@import dev.merlon.findings.export.AllowlistFields
@import dev.merlon.infra.paging.Page
@import java.util.List
@param PageContext page
@param String days
@param Page<ExpiringAllowlist> allowlists
@template.console.exceptions.frame(page = page, tab = "expiring", content = @`
  <section class="card flush" aria-label="Allowlists that expire soon">
    <header class="card-header">
      <p class="muted">A finding opens again when its allowlist ends.</p>
      <form class="filter-bar no-print" action="${page.link().path()}">
        @template.console.component.select(name = "days", label = "Period", value = days, options = List.of(new Option("14", "Next 14 days"),
            new Option("30", "Next 30 days"), new Option("90", "Next 90 days"), new Option("365", "Next year")))
      </form>
    </header>
    @if(allowlists.items().isEmpty())
      @template.console.component.empty(page = page, icon = "clock", title = "Nothing expires in the next " + days + " days", content = @`
        <p>Choose a longer period, or see <a href="/app/findings?status=allowlisted">all allowlisted findings</a>.</p>
      `)
    @else
      <table class="table">
        <thead><tr><th>Finding</th><th class="wide-only">Why it is allowlisted</th><th>Expires</th></tr></thead>
        <tbody id="rows">
          @for(ExpiringAllowlist each : allowlists.items())
            !{AllowlistFields allowlist = each.allowlist();}
            <tr>
              <td>
                <a href="${FindingLinks.page(each.finding().findingId())}">${each.finding().title()}</a>
                <span class="detail">${Display.joined(each.advisory(), each.finding().repository(), each.finding().filePath())}</span>
              </td>
              <td class="wide-only">
                ${org.apache.commons.lang3.StringUtils.abbreviate(allowlist.allowlistReason(), 160)}
                <span class="detail">${Display.joined(HistoryText.label(allowlist.allowlistType()),
                    allowlist.allowlistedBy() == null ? null : allowlist.allowlistedBy().name())}</span>
              </td>
              <td>@template.console.component.time(page = page, time = allowlist.allowlistExpiresAt())</td>
            </tr>
          @endfor
        </tbody>
      </table>
      @template.console.component.more(page = page, nextToken = allowlists.nextToken(), list = "rows")
    @endif
  </section>
`)
