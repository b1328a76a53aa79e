@import dev.merlon.catalog.Repository
@import dev.merlon.console.Display
@import dev.merlon.console.Option
@import dev.merlon.console.PageContext
@import dev.merlon.console.packages.PackageSearchView
@import dev.merlon.console.repositories.RepositoryLinks
@import dev.merlon.domain.Kind
@import dev.merlon.findings.query.FacetValue
@import dev.merlon.identity.Permission
@param PageContext page
@param PackageSearchView view
!{String name = page.link().value("q").strip();}
!{Repository repository = view.repository();}
@template.console.layout.shell(page = page, title = "Packages", summary = @`What default branches and images use, from SBOMs and scanners' package lists.`,
    parent = repository == null ? null : new Option(RepositoryLinks.of(repository.id()), repository.name()),
    actions = @`@template.console.packages.actions(page = page, repository = repository)`, content = @`
  @template.console.component.filterBar(page = page, label = "Package, CVE or alias", content = @`
    @if(repository != null)<input type="hidden" name="repositoryIds" value="${repository.id().toString()}">@endif
    @if(!name.isEmpty())
      @template.console.component.field(name = "range", label = "Versions", value = page.link().value("range"), placeholder = "Versions, as in >=1.2, <2.0")
      @template.console.component.checkbox(name = "exact", label = "Whole name", isChecked = !page.link().value("exact").isEmpty())
    @endif
    @template.console.component.checkbox(name = "removed", label = "Also removed", isChecked = !page.link().value("removed").isEmpty())
  `)
  @if(view.openFindings() > 0)
    <p class="alert warning">
      <a href="${view.findingsOf(name).url()}">${Display.count(view.openFindings(), "open finding")}</a> about ${name}, in any version.
    </p>
  @endif
  @if(!view.mostVulnerable().isEmpty())
    <section class="card stack tight" aria-labelledby="vulnerable">
      <h2 id="vulnerable">Dependencies with the most open findings</h2>
      <p class="row wrap">
        @for(FacetValue each : view.mostVulnerable())
          <a class="button small" href="${view.findingsOf(each.value()).with("kind", Kind.DEPENDENCY).url()}">
            <span class="truncate">${each.value()}</span> <span class="muted">${Display.number(each.count())}</span>
          </a>
        @endfor
      </p>
    </section>
  @endif
  <section class="card flush" aria-label="Packages in use">
    @if(!view.rangeError().isEmpty())
      @template.console.component.empty(page = page, icon = "alert", title = "Those versions cannot be read", content = @`<p role="alert">${view.rangeError()}</p>`)
    @elseif(!view.found().items().isEmpty())
      @template.console.packages.occurrences(page = page, found = view.found())
    @elseif(name.isEmpty())
      @template.console.component.empty(page = page, icon = "package", title = "No package lists yet", content = @`
        <p>Import an SBOM, or a scanner's report that lists all packages.</p>
        @if(page.may(Permission.IMPORT))<a class="button primary" href="/app/start">Add findings</a>@endif
      `)
    @else
      @template.console.component.empty(page = page, icon = "search", title = "No package list has a match", content = @`
        <p>
          @if(!page.link().value("range").isBlank())With versions, the name must be whole.@endif
          This says nothing about repositories that have sent no SBOM.
          An <a href="/app/investigations">investigation</a> shows which of them were checked.
        </p>
      `)
    @endif
  </section>
`)
