@import dev.merlon.cloud.CloudScan
@import dev.merlon.console.Display
@import dev.merlon.console.Link
@import dev.merlon.console.Option
@import dev.merlon.console.PageContext
@import dev.merlon.console.cloud.CloudWords
@import dev.merlon.console.repositories.RepositoryLinks
@import dev.merlon.domain.Kind
@import dev.merlon.domain.Severity
@import dev.merlon.domain.cloud.CloudAuditSummary
@import java.util.Map
@param PageContext page
@param CloudScan audit
@param Map<Severity, Long> open
!{CloudScan.Summary summary = audit.summary();}
@template.console.layout.shell(page = page, title = "Audit of " + CloudWords.nameOf(audit.account()), parent = new Option("/app/cloud/audits", "Audits"),
    summary = @`${Display.joined(CloudWords.nameOf(audit.account().provider()), audit.tool(), Display.time(audit.createdAt()))}`, content = @`
  @template.console.component.live(page = page, id = "audit", isRunning = CloudWords.isRunning(audit), content = @`
    @if(CloudWords.isRunning(audit))
      <section class="card stack tight" aria-label="Progress">
        <p role="status">${audit.status() == CloudScan.Status.QUEUED ? "The audit is about to start." : "Checking the resources."}</p>
        <progress aria-label="Audit" max="100" value="${audit.progress()}"></progress>
      </section>
    @elseif(audit.status() != CloudScan.Status.COMPLETED)
      <p class="alert danger"><strong>${Display.label(audit.status())}.</strong> ${audit.failureReason()}</p>
    @else
      @if(audit.failureReason() != null)<p class="alert warning">${audit.failureReason()}</p>@endif
      @template.console.component.severityStats(label = "Findings still open", counts = open,
          findings = Link.FINDINGS.with("kind", Kind.CLOUD).with("scanId", audit.id()))
      <section class="card flush" aria-labelledby="checks">
        <header class="card-header">
          <div>
            <h2 id="checks">${CloudWords.resultOf(audit)}</h2>
            <p class="muted small-text">${Display.joined(Display.count(summary.rulesEvaluated(), "rule"),
                Display.count(summary.resourcesScanned(), "resource"), String.join(", ", audit.regions()),
                audit.type() == CloudScan.Type.FULL ? "" : "Only part of the account")}</p>
          </div>
          @if(audit.importId() != null)<a href="${RepositoryLinks.IMPORTS}/${audit.importId().toString()}">Receipt</a>@endif
        </header>
        <table class="table">
          <thead>
            <tr>
              <th>Type of resource</th><th class="number wide-only">Resources</th><th class="number">Failed</th>
              <th class="number">Passed</th><th class="number wide-only">Not evaluated</th>
            </tr>
          </thead>
          <tbody>
            @for(Map.Entry<String, CloudAuditSummary.Checks> type : CloudWords.worstTypesOf(audit))
              <tr>
                <td>${type.getKey().isEmpty() ? "Other" : type.getKey()}</td>
                <td class="number wide-only">${Display.number(type.getValue().resources())}</td>
                <td class="number ${type.getValue().failedChecks() > 0 ? "danger-text" : ""}">${Display.number(type.getValue().failedChecks())}</td>
                <td class="number">${Display.number(type.getValue().passedChecks())}</td>
                <td class="number wide-only">${Display.number(type.getValue().unevaluatedChecks())}</td>
              </tr>
            @endfor
          </tbody>
        </table>
        @if(audit.coverage().size() > 100)<p class="card-note">These are the 100 types with the most failed checks.</p>@endif
      </section>
    @endif
  `)
`)
