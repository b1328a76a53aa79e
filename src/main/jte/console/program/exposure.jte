@import dev.merlon.console.Display
@import dev.merlon.console.FindingLinks
@import dev.merlon.console.Link
@import dev.merlon.console.PageContext
@import dev.merlon.console.program.InvestigationView
@import dev.merlon.console.repositories.RepositoryLinks
@import dev.merlon.program.investigations.ExposurePeriod
@import dev.merlon.program.investigations.InconclusiveRepo
@import dev.merlon.program.investigations.ThreatImpact
@param PageContext page
@param ThreatImpact impact
@if(!impact.affectedRepos().isEmpty())
  <section class="card flush" aria-labelledby="exposure">
    <header class="card-header">
      <h2 id="exposure">Where it is, and was</h2>
      @if(!impact.findingIds().isEmpty())
        <span>@template.console.component.count(text = Display.count(impact.findingIds().size(), "finding"), url = FindingLinks.ofIds(Link.FINDINGS, impact.findingIds()))</span>
      @endif
    </header>
    <table class="table">
      <thead><tr><th class="place-column">Where</th><th>Package</th><th class="wide-only">Since</th><th>Now</th></tr></thead>
      <tbody>
        @for(ExposurePeriod period : impact.affectedRepos().stream().limit(InvestigationView.MAX_PERIODS).toList())
          !{String what = period.packageName().isEmpty() ? "The finding" : period.packageName() + " " + period.version();}
          <tr>
            <td>
              @if(period.repositoryId().isEmpty())
                ${InvestigationView.placeOf(period)}
              @else
                <a href="${RepositoryLinks.of(period.repositoryId())}">${period.repositoryName()}</a>
              @endif
              <span class="detail">${Display.joined(period.repositoryId().isEmpty() ? "" : period.image(), period.manifestPath())}</span>
            </td>
            <td>@if(period.findingId() == null)${what}@else<a href="${FindingLinks.page(period.findingId())}">${what}</a>@endif</td>
            <td class="wide-only muted">${Display.date(period.firstSeen())}</td>
            <td>
              @if(period.lastSeen() == null)
                <span class="badge danger">Present</span>
              @else
                <span class="badge ${period.isRemediated() ? "success" : "warning"}">${period.isRemediated() ? "Removed" : "Not scanned"}</span>
                <span class="detail">${Display.date(period.lastSeen())}</span>
              @endif
            </td>
          </tr>
        @endfor
      </tbody>
    </table>
    @if(impact.affectedRepos().size() > InvestigationView.MAX_PERIODS)
      <p class="card-note">These are the first ${InvestigationView.MAX_PERIODS}. The timeline has all of them.</p>
    @endif
  </section>
@endif
@if(!impact.inconclusiveRepos().isEmpty())
  <section class="card flush" aria-labelledby="inconclusive">
    <header class="card-header"><h2 id="inconclusive">Where it cannot be ruled out</h2></header>
    <table class="table">
      <thead><tr><th class="place-column">Where</th><th>Why</th></tr></thead>
      <tbody>
        @for(InconclusiveRepo place : impact.inconclusiveRepos())
          <tr>
            <td>
              @if(place.repositoryId().isEmpty())${place.name()}@else<a href="${RepositoryLinks.of(place.repositoryId())}">${place.name()}</a>@endif
              @if(!place.repositoryId().isEmpty())<span class="detail">${place.image()}</span>@endif
            </td>
            <td class="muted">${org.apache.commons.lang3.StringUtils.capitalize(place.reason())}</td>
          </tr>
        @endfor
      </tbody>
    </table>
  </section>
@endif
