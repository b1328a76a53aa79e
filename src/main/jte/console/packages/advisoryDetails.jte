@import dev.merlon.advisories.matching.AdvisoryReport
@import dev.merlon.console.Display
@import dev.merlon.console.Link
@import dev.merlon.console.packages.AdvisoryView
@import dev.merlon.domain.packages.Vulnerability
@param AdvisoryView view
!{AdvisoryReport report = view.report();}
!{Vulnerability.AdvisoryDetails details = view.details();}
<section class="card stack" aria-labelledby="about">
  <h2 id="about">About</h2>
  <dl class="facts">
    @template.console.component.fact(label = "Also known as", text = String.join(", ", view.aliases()))
    @template.console.component.fact(label = "CVSS", text = details.cvss() == null ? null : details.cvss().score() + " " + details.cvss().vector())
    @template.console.component.fact(label = "EPSS", text = view.chanceOfExploitation())
    @template.console.component.fact(label = "Weaknesses", text = String.join(", ", view.ofScanner() == null ? report.cwes() : view.ofScanner().cwes()))
    @template.console.component.fact(label = "Published", text = report.publishedAt() == null ? null : Display.date(report.publishedAt()))
    @template.console.component.fact(label = "Source", text = view.ofScanner() == null ? "Loaded OSV records" : "A scanner's report")
  </dl>
  @if(!details.description().isBlank())@template.console.component.markdown(text = details.description())@endif
  @if(!report.packages().isEmpty())
    <table class="table">
      <thead><tr><th>Affected package</th><th>Versions</th></tr></thead>
      <tbody>
        @for(AdvisoryReport.PackageRanges affected : report.packages().stream().limit(30).toList())
          <tr>
            <td>
              <a href="${Link.to("/app/packages").with("q", affected.name()).with("exact", true).url()}">${affected.name()}</a>
              <span class="muted">${affected.ecosystem()}</span>
            </td>
            <td>${AdvisoryView.versionsOf(affected)}</td>
          </tr>
        @endfor
      </tbody>
    </table>
    @if(report.packages().size() > 30)<p class="muted">And ${report.packages().size() - 30} more.</p>@endif
  @endif
  @if(!view.references().isEmpty())
    <div class="stack tight">
      <h3>References</h3>
      @for(String url : view.references())<p>@template.console.component.webLink(url = url)</p>@endfor
    </div>
  @endif
</section>
