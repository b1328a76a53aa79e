@import dev.merlon.console.Display
@import dev.merlon.console.PageContext
@import dev.merlon.console.repositories.RepositoryLinks
@import dev.merlon.findings.streams.LastScan
@import dev.merlon.identity.AccessScope
@import dev.merlon.identity.Permission
@import dev.merlon.infra.paging.Page
@param PageContext page
@param Page<LastScan> scans
@param AccessScope withImports
@param boolean namesRepository = false
<%-- withImports: the repositories whose imports the user may read. --%>
<table class="table">
  <thead>
    <tr>
      <th>Tool</th><th>Scanned</th><th class="wide-only">Commit</th><th>Last report</th>
      @if(page.may(Permission.IMPORT))<th class="wide-only"><span class="visually-hidden">Actions</span></th>@endif
    </tr>
  </thead>
  <tbody id="rows">
    @for(LastScan scan : scans.items())
      <tr>
        <td>
          <strong>${scan.tool()}</strong> <span class="muted wide-only">${scan.toolVersion()}</span>
          <span class="detail">${scan.category()}</span>
        </td>
        <td>
          @if(namesRepository && scan.repositoryId() != null)
            <a href="${RepositoryLinks.of(scan.repositoryId())}">${scan.repositoryName()}</a>
          @endif
          <span class="${namesRepository && scan.repositoryId() != null ? "detail" : null}">${Display.joined(scan.subject(), scan.branch(), scan.path())}</span>
        </td>
        <td class="wide-only muted"><code>${RepositoryLinks.shortCommit(scan.commit())}</code></td>
        <td>
          @if(withImports.covers(scan.repositoryId()))
            <a href="${RepositoryLinks.IMPORTS}/${scan.importId().toString()}">@template.console.component.time(page = page, time = scan.scannedAt())</a>
          @else
            @template.console.component.time(page = page, time = scan.scannedAt())
          @endif
          @if(scan.isStale())<span class="badge warning">Stale</span>@endif
        </td>
        @if(page.may(Permission.IMPORT))
          <td class="actions wide-only">
            @template.console.component.postButton(action = RepositoryLinks.SCANS + "/" + scan.streamId() + "/retire", label = "Retire",
                describedAs = "Retire " + scan.tool(), style = "small quiet",
                confirm = "Retire this scan? Findings that no other scan reports are archived, until the tool reports them again.")
          </td>
        @endif
      </tr>
    @endfor
  </tbody>
</table>
@template.console.component.more(page = page, nextToken = scans.nextToken(), list = "rows")
