@import dev.merlon.console.FindingLinks
@import dev.merlon.imports.history.ImportReceipt
@param ImportReceipt.Gate gate
<section class="card flush" aria-labelledby="gate">
  <header class="card-header">
    <div>
      <h2 id="gate">Gate</h2>
      <p class="muted small-text">At this import: ${gate.reason()}</p>
    </div>
    <span class="badge ${gate.passed() ? "success" : "danger"}">${gate.passed() ? "Passed" : "Failed"}</span>
  </header>
  @if(gate.findings() != null && !gate.findings().isEmpty())
    <table class="table">
      <thead><tr><th>Severity</th><th>Blocking finding</th></tr></thead>
      <tbody>
        @for(ImportReceipt.BlockingFinding finding : gate.findings())
          <tr>
            <td>@template.console.component.severity(severity = finding.severity())</td>
            <td>
              @if(finding.id() == null)${finding.title()}@else<a href="${FindingLinks.page(finding.id())}">${finding.title()}</a>@endif
              <span class="detail">${finding.path()}${finding.line() == null ? "" : ":" + finding.line()}</span>
            </td>
          </tr>
        @endfor
      </tbody>
    </table>
    @if(gate.blocking() > gate.findings().size())<p class="card-note">These are the worst ${gate.findings().size()}.</p>@endif
  @endif
</section>
