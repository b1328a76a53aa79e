@import dev.merlon.cloud.CloudScan
@import dev.merlon.cloud.StoredCloudAccount
@import dev.merlon.console.Display
@import dev.merlon.console.Link
@import dev.merlon.console.PageContext
@import dev.merlon.console.cloud.CloudWords
@import dev.merlon.infra.paging.Page
@import java.util.Map
@import java.util.UUID
@param PageContext page
@param Page<StoredCloudAccount> accounts
@param Map<UUID, CloudScan> lastAudits
@param java.util.Map<dev.merlon.domain.Severity, Long> open
@template.console.cloud.frame(page = page, tab = 0, content = @`
  @if(!open.isEmpty())
    @template.console.component.severityStats(counts = open, findings = Link.FINDINGS.with("kind", "cloud"))
  @endif
  <section class="card flush" aria-label="Accounts">
    @if(accounts.items().isEmpty())
      @template.console.cloud.nothing(page = page, title = "No cloud accounts to show")
    @else
      <table class="table">
        <thead><tr><th>Account</th><th class="wide-only">Inventory</th><th>Last audit</th></tr></thead>
        <tbody id="rows">
          @for(StoredCloudAccount account : accounts.items())
            !{CloudScan audit = account.lastScanId() == null ? null : lastAudits.get(account.lastScanId());}
            <tr>
              <td>
                <a href="${CloudWords.urlOf(account.account())}">${CloudWords.nameOf(account.account())}</a>
                <span class="detail">${Display.joined(CloudWords.nameOf(account.cloudProvider()), account.accountName().isEmpty() ? "" : account.accountId())}</span>
              </td>
              <td class="wide-only">
                @if(account.lastRefreshedAt() == null)
                  <span class="muted">None uploaded</span>
                @else
                  ${Display.count(account.resourceCount(), "resource")}<span class="detail">@template.console.component.time(page = page, time = account.lastRefreshedAt())</span>
                @endif
              </td>
              <td>@if(audit != null)@template.console.cloud.result(page = page, audit = audit)@endif</td>
            </tr>
          @endfor
        </tbody>
      </table>
      @template.console.component.more(page = page, nextToken = accounts.nextToken(), list = "rows")
    @endif
  </section>
`)
