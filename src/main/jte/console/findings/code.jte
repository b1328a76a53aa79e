@import dev.merlon.identity.Permission
@param dev.merlon.console.PageContext page
@param dev.merlon.console.findings.FindingPanel panel
!{var finding = panel.row().finding();}
!{var lines = panel.evidence().codeLines();}
!{int firstLine = finding.report().location().startLine();}
!{var secret = panel.secret();}
@if(!panel.row().place().isEmpty() || secret != null)
  <figure class="source">
    <figcaption>
      <code>${panel.row().place()}</code>
      @if(panel.occurrences().sourceUrl() != null)@template.console.component.webLink(url = panel.occurrences().sourceUrl(), label = "View the file")@endif
    </figcaption>
    @if(secret != null)
      <div class="source-line flagged"><span>${firstLine == 0 ? "" : String.valueOf(firstLine)}</span><code>${secret.match().isEmpty() ? secret.redactedSecret() : secret.match()}</code></div>
    @else
      @for(int index = 0; index < lines.size(); index++)
        <div class="source-line flagged"><span>${firstLine == 0 ? "" : String.valueOf(firstLine + index)}</span><code>${lines.get(index)}</code></div>
      @endfor
    @endif
  </figure>
@endif
@if(secret != null && page.may(Permission.SECRETS))
  @template.console.component.form(action = panel.row().url("secret"), layout = "row wrap", content = @`
    <button class="button small">Reveal the secret</button>
    <span class="muted small-text">The audit log records who did.</span>
  `)
@endif
