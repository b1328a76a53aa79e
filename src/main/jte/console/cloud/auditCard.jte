@import dev.merlon.cloud.CloudScan
@import dev.merlon.console.Display
@import dev.merlon.console.PageContext
@import dev.merlon.console.cloud.CloudWords
@import dev.merlon.infra.paging.Page
@param PageContext page
@param Page<CloudScan> audits
@param boolean namesAccount
<section class="card flush" aria-label="Audits">
  @if(audits.items().isEmpty())
    @template.console.cloud.nothing(page = page, title = "No audits to show")
  @else
    <table class="table">
      <thead><tr><th>Audit</th>@if(namesAccount)<th>Account</th>@endif<th class="wide-only">Covers</th><th class="number">Resources</th></tr></thead>
      <tbody id="rows">
        @for(CloudScan audit : audits.items())
          <tr>
            <td>@template.console.cloud.result(page = page, audit = audit)</td>
            @if(namesAccount)
              <td>${CloudWords.nameOf(audit.account())}<span class="detail">${CloudWords.nameOf(audit.account().provider())}</span></td>
            @endif
            <td class="wide-only muted">${audit.type() == CloudScan.Type.FULL ? "The whole account" : "Part of the account"}</td>
            <td class="number">${Display.number(audit.summary().resourcesScanned())}</td>
          </tr>
        @endfor
      </tbody>
    </table>
    @template.console.component.more(page = page, nextToken = audits.nextToken(), list = "rows")
  @endif
</section>
