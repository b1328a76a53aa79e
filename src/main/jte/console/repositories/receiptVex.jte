@import dev.merlon.console.Display
@import dev.merlon.findings.vex.VexSummary
@param VexSummary vex
<section class="card stack" aria-labelledby="statements">
  <h2 id="statements">${Display.count(vex.statements(), "VEX statement")}</h2>
  <dl class="facts">
    <dt>Applied</dt>
    <dd>${Display.number(vex.applied())}</dd>
    <dt>Superseded</dt>
    <dd>${Display.number(vex.superseded())} <span class="muted">by another statement or a person's decision</span></dd>
    <dt>Unmatched</dt>
    <dd>${Display.number(vex.unmatched())} <span class="muted">kept for findings that come later</span></dd>
  </dl>
  @if(!vex.unmatchedStatements().isEmpty())
    <table class="table">
      <thead><tr><th>Unmatched advisory</th><th>Product</th><th class="wide-only">Says</th></tr></thead>
      <tbody>
        @for(VexSummary.UnmatchedStatement statement : vex.unmatchedStatements())
          <tr><td>${statement.advisory()}</td><td>${statement.product()}</td><td class="wide-only">${Display.label(statement.status())}</td></tr>
        @endfor
      </tbody>
    </table>
  @endif
</section>
