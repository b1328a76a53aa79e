@import dev.merlon.console.Display
@import dev.merlon.console.FindingLinks
@import dev.merlon.console.PageContext
@import dev.merlon.console.packages.AdvisoryView
@import dev.merlon.console.repositories.RepositoryLinks
@import dev.merlon.findings.FindingStatus
@param PageContext page
@param AdvisoryView view
@param String nextToken
<section class="card flush" aria-labelledby="where">
  <header class="card-header">
    <h2 id="where">Who has it</h2>
    <a href="${AdvisoryView.findingsOf(view.ids()).url()}">${Display.count(view.openFindings(), "open finding")}</a>
  </header>
  @if(view.places().isEmpty() && nextToken.isEmpty() && page.link().value("nextToken").isEmpty())
    @template.console.component.empty(page = page, icon = "check-circle", title = "No default branch or image reports it", content = @`
      <p>That covers only what has been scanned. An investigation also says which repositories could not be checked.</p>
    `)
  @else
    <table class="table">
      <thead><tr><th class="place-column">Where</th><th>Package</th><th class="wide-only">Fixed in</th><th>Status</th></tr></thead>
      <tbody id="rows">
        @for(AdvisoryView.Place place : view.places())
          <tr>
            <td>
              @if(place.repositoryId() == null)${place.name()}@else<a href="${RepositoryLinks.of(place.repositoryId())}">${place.name()}</a>@endif
              <span class="detail">${place.detail()}</span>
            </td>
            <td><a href="${FindingLinks.page(place.use().findingId())}">${place.use().name()} ${place.use().version()}</a></td>
            <td class="wide-only">@if(place.use().fixedVersion().isEmpty())<span class="muted">No fix known</span>@else${place.use().fixedVersion()}@endif</td>
            <td><span class="badge ${place.use().status() == FindingStatus.OPEN ? "warning" : ""}">${Display.label(place.use().status())}</span></td>
          </tr>
        @endfor
      </tbody>
    </table>
    @template.console.component.more(page = page, nextToken = nextToken, list = "rows")
  @endif
</section>
