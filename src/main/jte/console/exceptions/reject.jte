@import dev.merlon.console.PageContext
@import dev.merlon.findings.exceptions.ExceptionRequest
@param PageContext page
@param ExceptionRequest request
@template.console.component.drawer(title = "Reject the request", content = @`
  @template.console.component.form(action = ExceptionRequest.pagePath(request.id()) + "/reject", submit = "Reject request", isDangerous = true, content = @`
    @template.console.component.textArea(name = "comment", id = "rejection", label = "Why (optional)", value = page.link().value("comment"),
        hint = "Tell " + request.requestedBy().name() + " what to do instead.")
  `)
`)
