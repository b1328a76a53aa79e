@import dev.merlon.catalog.Repository
@import dev.merlon.catalog.owners.Team
@import dev.merlon.console.Display
@import dev.merlon.console.PageContext
@import dev.merlon.console.repositories.RepositoryRow
@import dev.merlon.domain.Kind
@import dev.merlon.findings.streams.LastScan
@import dev.merlon.identity.AccessScope
@import dev.merlon.infra.paging.Page
@import java.util.Map
@param PageContext page
@param RepositoryRow row
@param Page<LastScan> scans
@param AccessScope withImports
@param String codeOwners
!{Repository repository = row.repository();}
@template.console.repositories.frame(page = page, repository = repository, tab = 0, content = @`
  @template.console.component.severityStats(counts = row.counts().bySeverity(), findings = row.findings(),
      label = page.isLimited() ? "Open for your teams" : "Open findings")
  @template.console.repositories.scanCard(page = page, scans = scans, withImports = withImports, namesRepository = false)
  <section class="card stack" aria-labelledby="about">
    <h2 id="about">About</h2>
    <dl class="facts">
      @if(row.total() > 0)
        <dt>Open by kind</dt>
        <dd>
          @for(Map.Entry<Kind, Long> kind : row.counts().byKind().entrySet())
            @if(kind.getValue() > 0)
              <span>${Display.label(kind.getKey())} <a href="${row.findings().with("kind", kind.getKey()).url()}">${Display.number(kind.getValue())}</a></span>
            @endif
          @endfor
        </dd>
      @endif
      <dt>${page.isLimited() ? "Your teams" : "Owners"}</dt>
      <dd>@for(Team team : row.teams())<span class="badge">${team.name()}</span>@else<span class="muted">No team</span>@endfor</dd>
      <dt>Exposure</dt>
      <dd>@if(repository.networkExposure() == null)<span class="muted">Not set</span>@else${Display.label(repository.networkExposure())}@endif</dd>
      <dt>Criticality</dt>
      <dd>@if(repository.criticality() == null)<span class="muted">Not set</span>@else${Display.label(repository.criticality())}@endif</dd>
      @if(repository.cloneUrl() != null)
        <dt>Clone URL</dt>
        <dd>@template.console.component.webLink(url = repository.cloneUrl())</dd>
      @endif
    </dl>
    @if(!codeOwners.isBlank())
      <details><summary>CODEOWNERS</summary><pre class="code-block">${codeOwners}</pre></details>
    @endif
  </section>
`)
