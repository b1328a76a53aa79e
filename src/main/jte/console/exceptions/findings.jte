@import dev.merlon.console.Display
@import dev.merlon.console.FindingLinks
@import dev.merlon.console.PageContext
@import dev.merlon.console.exceptions.ExceptionView
@import dev.merlon.findings.Finding
@import dev.merlon.findings.FindingStatus
@import dev.merlon.findings.exceptions.ExceptionOutcome
@import dev.merlon.findings.exceptions.FindingLabel
@import dev.merlon.findings.exceptions.RequestedFinding
@param PageContext page
@param ExceptionView view
<section class="card flush" aria-labelledby="findings-heading">
  <header class="card-header">
    <h2 id="findings-heading">What it covers</h2>
    <span>@template.console.component.count(text = Display.count(view.request().counts().findings(), "finding"), url = view.findingsUrl())</span>
  </header>
  <div id="rows">
    @for(RequestedFinding requested : view.requested().items())
      !{FindingLabel label = requested.finding();}
      !{Finding now = view.current().get(label.findingId());}
      <article class="card-item stack tight">
        <div>
          <h3>
            @if(label.title() == null)A finding that is gone@else<a href="${FindingLinks.page(label.findingId())}">${label.title()}</a>@endif
          </h3>
          <p class="muted small-text">${Display.joined(label.repository(), label.filePath(),
              requested.pullRequest() == null ? requested.branch() : "pull request " + requested.pullRequest())}</p>
        </div>
        <p class="row wrap">
          @template.console.component.severity(severity = requested.severity())
          @if(now != null)
            <span class="badge">Priority ${now.priority().score()}</span>
            @if(now.isExploited())<span class="badge danger">Known to be exploited</span>@endif
            @if(now.hasFix())<span class="badge success">A fix is available</span>@endif
            @if(now.status() != FindingStatus.OPEN)
              <span class="badge accent">${Display.label(now.status())}</span>
            @elseif(now.dueAt() != null)
              <span class="badge ${now.dueAt().isBefore(page.now()) ? "danger" : ""}">Due @template.console.component.time(page = page, time = now.dueAt())</span>
            @endif
          @endif
          @if(requested.outcome() == ExceptionOutcome.OUTDATED)<span class="badge warning">Left out</span>@endif
        </p>
        @if(requested.note() != null)<p class="alert warning">${requested.note()}</p>@endif
        @if(!requested.advisories().isEmpty())<p class="muted">${ExceptionView.advisoriesOf(requested)}</p>@endif
        @if(now != null && !ExceptionView.messageOf(now).isEmpty())<p class="muted">${ExceptionView.messageOf(now)}</p>@endif
        @if(!view.code().isEmpty())<pre class="code-block">${view.code()}</pre>@endif
      </article>
    @endfor
  </div>
  @template.console.component.more(page = page, nextToken = view.requested().nextToken(), list = "rows")
</section>
