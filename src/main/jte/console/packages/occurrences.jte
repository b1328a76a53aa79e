@import dev.merlon.console.Display
@import dev.merlon.console.Link
@import dev.merlon.console.PageContext
@import dev.merlon.console.packages.PackageSearchView
@import dev.merlon.console.repositories.RepositoryLinks
@import dev.merlon.domain.licenses.LicenseVerdict
@import dev.merlon.infra.paging.Page
@import dev.merlon.inventory.PackageOccurrence
@param PageContext page
@param Page<PackageOccurrence> found
<table class="table">
  <thead><tr><th>Package</th><th class="place-column">Where</th><th class="wide-only">Licence</th><th class="wide-only">Added</th></tr></thead>
  <tbody id="rows">
    @for(PackageOccurrence used : found.items())
      <tr>
        <td>
          <a href="${Link.to("/app/packages").with("q", used.name()).with("exact", true).url()}">${used.name()}</a> ${used.version()}
          @if(used.removedAt() != null)<span class="badge">Removed @template.console.component.time(page = page, time = used.removedAt())</span>@endif
          <span class="detail">${Display.joined(used.ecosystem(), PackageSearchView.originOf(used))}</span>
        </td>
        <td>
          @if(used.repoId().isEmpty())${used.image()}@else<a href="${RepositoryLinks.of(used.repoId())}">${used.repositoryName()}</a>@endif
          <span class="detail">${PackageSearchView.placeOf(used)}</span>
        </td>
        <td class="wide-only muted">
          ${org.apache.commons.lang3.StringUtils.abbreviate(used.license(), 50)}
          @if(used.licenseStatus() == LicenseVerdict.Status.DENIED || used.licenseStatus() == LicenseVerdict.Status.NOT_ALLOWED)
            <span class="badge danger">${Display.label(used.licenseStatus())}</span>
          @endif
        </td>
        <td class="wide-only muted">@template.console.component.time(page = page, time = used.introducedAt())</td>
      </tr>
    @endfor
  </tbody>
</table>
@template.console.component.more(page = page, nextToken = found.nextToken(), list = "rows")
