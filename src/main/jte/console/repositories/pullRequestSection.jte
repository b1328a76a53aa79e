@import dev.merlon.console.Display
@import dev.merlon.console.FindingLinks
@import dev.merlon.console.repositories.PullRequestView
@import dev.merlon.findings.gate.GateFinding
@import dev.merlon.pullrequests.CheckSummary
@param CheckSummary.Section section
@param String pullRequest
@param String heading
@if(section.count() > 0)
  <section class="card flush" aria-label="${heading}">
    <header class="card-header">
      <h2>${heading}</h2>
      <span>@template.console.component.count(text = Display.count(section.count(), "finding"), url = PullRequestView.urlOf(section, pullRequest))</span>
    </header>
    @for(GateFinding finding : section.worst().stream().limit(10).toList())
      <div class="card-item">
        <a href="${FindingLinks.page(finding.id(), null, pullRequest)}">${finding.title()}</a>
        <p class="row wrap">@template.console.component.severity(severity = finding.severity()) <code class="muted">${PullRequestView.locationOf(finding)}</code></p>
      </div>
    @endfor
    @if(section.count() > 10)<p class="card-note">These are the worst 10.</p>@endif
  </section>
@endif
