@import dev.merlon.console.Display
@import dev.merlon.console.Option
@import dev.merlon.console.PageContext
@import dev.merlon.console.exceptions.ExceptionView
@import dev.merlon.console.Link
@import dev.merlon.console.findings.HistoryText
@import dev.merlon.findings.exceptions.ExceptionRequest
@param PageContext page
@param ExceptionView view
!{ExceptionRequest request = view.request();}
@template.console.layout.shell(page = page, title = ExceptionView.titleOf(request), parent = new Option("/app/exceptions", "Exceptions"), width = "narrow", summary = @`
  <span class="badge ${ExceptionView.toneOf(request.status())}">${Display.label(request.status())}</span>
  ${request.requestedBy().name()} asked @template.console.component.time(page = page, time = request.createdAt())
`, content = @`
  <section class="card stack" aria-label="Request">
    <dl class="facts">
      @template.console.component.fact(label = "Reason", text = request.reason() == null || request.reason().isBlank() ? "None given" : request.reason())
      @if(request.allowlistType() != null)
        @template.console.component.fact(label = "Type", text = HistoryText.label(request.allowlistType()))
        @template.console.component.fact(label = "Lasts", text = request.end() == null ? "As long as the policy allows" : "Until " + Display.time(request.end()))
      @endif
      @template.console.component.fact(label = "Justification", text = request.justification() == null ? null : Display.label(request.justification()))
      @if(request.advisory() != null)
        <dt>Advisory</dt>
        <dd><a href="${Link.to("/app/advisories").with("q", request.advisory()).url()}">${request.advisory()}</a></dd>
      @endif
      @if(request.decidedBy() != null)
        <dt>${Display.label(request.status())} by</dt>
        <dd>${request.decidedBy().name()} <span class="muted">@template.console.component.time(page = page, time = request.decidedAt())</span></dd>
        @template.console.component.fact(label = "Comment", text = request.comment())
      @endif
    </dl>
    @if(view.isPending())
      @template.console.exceptions.decision(page = page, view = view)
    @endif
  </section>
  @template.console.component.live(page = page, id = "findings", isRunning = view.isBeingApplied(), content = @`
    @if(view.isBeingApplied())
      <progress aria-label="Applying the decision" max="${request.counts().findings()}"
                value="${request.counts().findings() - request.counts().waiting()}"></progress>
    @endif
    @template.console.exceptions.findings(page = page, view = view)
  `)
`)
