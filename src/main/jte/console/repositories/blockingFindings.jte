@import dev.merlon.console.Display
@import dev.merlon.console.FindingLinks
@import dev.merlon.console.PageContext
@import dev.merlon.console.repositories.PullRequestView
@import dev.merlon.findings.gate.GateFinding
@import dev.merlon.identity.Permission
@import dev.merlon.pullrequests.CheckSummary
@param PageContext page
@param PullRequestView view
@param CheckSummary.Section section
<section class="card flush" aria-labelledby="blocking">
  <header class="card-header">
    <h2 id="blocking">What blocks it</h2>
    <span>@template.console.component.count(text = Display.count(section.count(), "finding"), url = PullRequestView.urlOf(section, view.number()))</span>
  </header>
  @for(GateFinding finding : section.worst())
    <article class="card-item stack tight">
      <div>
        <h3><a href="${FindingLinks.page(finding.id(), null, view.number())}">${finding.title()}</a></h3>
        <p class="row wrap">@template.console.component.severity(severity = finding.severity()) <code class="muted">${PullRequestView.locationOf(finding)}</code></p>
      </div>
      @if(!view.messageOf(finding).isEmpty())<p class="muted">${view.messageOf(finding)}</p>@endif
      <p>
        <strong>To fix it:</strong> ${view.adviceOn(finding)}
        @if(Display.isWebUrl(view.ruleUrlOf(finding)))@template.console.component.webLink(url = view.ruleUrlOf(finding), label = "Read the rule's advice")@endif
      </p>
      @if(page.may(Permission.TRIAGE))
        <p class="no-print">
          @template.console.component.drawerButton(url = view.allowlistUrl(finding), style = "small",
              label = page.may(Permission.APPROVE) ? "Allowlist" : "Ask for an exception")
        </p>
      @endif
    </article>
  @endfor
  @if(section.count() > section.worst().size())<p class="card-note">These are the worst ${section.worst().size()}.</p>@endif
</section>
