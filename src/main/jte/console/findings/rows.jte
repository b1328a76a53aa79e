@import dev.merlon.console.findings.FindingRow
@param dev.merlon.console.PageContext page
@param dev.merlon.infra.paging.Page<FindingRow> rows
<ul id="rows" class="finding-rows">
  @for(FindingRow row : rows.items())
    @template.console.findings.row(page = page, row = row, isSelectable = page.may(dev.merlon.identity.Permission.TRIAGE))
  @endfor
</ul>
@template.console.component.more(page = page, nextToken = rows.nextToken(), list = "rows")
