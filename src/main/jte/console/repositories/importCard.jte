@import dev.merlon.console.Display
@import dev.merlon.console.PageContext
@import dev.merlon.console.repositories.ReceiptView
@import dev.merlon.console.repositories.RepositoryLinks
@import dev.merlon.identity.Permission
@import dev.merlon.imports.history.ImportReceipt
@import dev.merlon.infra.paging.Page
@param PageContext page
@param Page<ImportReceipt> imports
@param boolean namesRepository
@param boolean isShared
<section class="card flush" aria-label="Imports">
  @if(imports.items().isEmpty())
    @template.console.component.empty(page = page, icon = "upload", title = "No imports to show", content = @`
      <p>${isShared ? "An import counts the findings of all teams, so you see only those of repositories that your teams own entirely."
          : "Each report that CI or a person sends is listed here, with what it changed."}</p>
      @if(page.may(Permission.IMPORT))<a class="button" href="/app/start">Add findings</a>@endif
    `)
  @else
    <table class="table">
      <thead><tr><th>Report</th><th class="wide-only">Commit</th><th>What it changed</th><th class="wide-only">Imported</th></tr></thead>
      <tbody id="rows">
        @for(ImportReceipt receipt : imports.items())
          !{ReceiptView view = new ReceiptView(receipt);}
          <tr>
            <td>
              <a href="${view.url()}">${view.name()}</a>
              <span class="detail">${Display.joined(namesRepository ? receipt.request().repository() : null, view.ref(), receipt.request().path())}</span>
            </td>
            <td class="wide-only muted">
              @if(receipt.request().commit() != null)<code>${RepositoryLinks.shortCommit(receipt.request().commit())}</code>@endif
            </td>
            <td>
              <span class="muted">${view.changes()}</span>
              @if(receipt.gate() != null && !receipt.gate().passed())<span class="badge danger">Gate failed</span>@endif
              @if(!receipt.warnings().isEmpty())<span class="badge warning">${Display.count(receipt.warnings().size(), "warning")}</span>@endif
            </td>
            <td class="wide-only muted">@template.console.component.time(page = page, time = receipt.request().createdAt())</td>
          </tr>
        @endfor
      </tbody>
    </table>
    @template.console.component.more(page = page, nextToken = imports.nextToken(), list = "rows")
  @endif
</section>
