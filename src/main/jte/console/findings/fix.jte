@import dev.merlon.domain.Kind
@import dev.merlon.findings.followups.AutoFixState
@param dev.merlon.console.PageContext page
@param dev.merlon.console.findings.FindingPanel panel
!{var finding = panel.row().finding();}
!{var dependency = panel.row().summary().dependency();}
!{var evidence = panel.evidence();}
!{boolean offersFix = finding.followUp().autofix().state() != AutoFixState.NONE
    || (panel.hasFixer() && panel.row().isOpen() && page.may(dev.merlon.identity.Permission.TRIAGE));}
@if(finding.kind().hasPackages() || panel.secret() != null || offersFix || !evidence.advice().isEmpty() || !evidence.replacements().isEmpty())
  <section>
    <h2>How to fix it</h2>
    @if(!dependency.suggestedVersion().isEmpty())
      <p>
        Upgrade <strong>${dependency.name()}</strong> from ${dependency.version()} to <strong>${dependency.suggestedVersion()}</strong>.
        @if(Boolean.FALSE.equals(finding.packages().direct()))Another package brings it in, so upgrade that one or pin this version.@endif
      </p>
    @elseif(finding.kind().hasPackages())
      <p>${finding.hasFix() ? "Rebuild it with the fixed versions below. A newer base image often has them." : "No fixed version is known yet."}</p>
    @elseif(finding.kind() == Kind.CREDENTIAL)
      <p>Revoke the secret, issue a new one, and mark this finding as rotated. Removing it from the file does not revoke it.</p>
    @elseif(panel.secret() != null)
      <p>Remove the data from the file and from the repository's history, and then mark this finding as rotated.</p>
    @endif
    @if(!evidence.advice().isEmpty())@template.console.component.markdown(text = evidence.advice())@endif
    @for(String replacement : evidence.replacements())<pre class="code-block replacement">${replacement}</pre>@endfor
    @if(offersFix)@template.console.findings.autofix(page = page, row = panel.row(), hasFixer = panel.hasFixer())@endif
  </section>
@endif
