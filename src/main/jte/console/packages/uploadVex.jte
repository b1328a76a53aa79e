@import dev.merlon.console.PageContext
@param PageContext page
@template.console.component.drawer(title = "Upload a VEX document", content = @`
  <p class="muted">Each "not affected" statement allowlists that advisory, in today's findings and in later ones.</p>
  @template.console.component.upload(page = page, action = "/app/packages/vex", label = "OpenVEX, CycloneDX or CSAF file", content = @`
    @template.console.component.field(name = "repository", label = "Repository", value = page.link().value("repository"), placeholder = "acme/shop",
        hint = "Where it applies. Leave it empty if the document is about images.")
    @template.console.component.field(name = "subject", label = "Image (optional)", hint = "Needed only if the document does not name its image.")
  `)
`)
