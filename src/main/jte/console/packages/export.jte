@import dev.merlon.console.PageContext
@import dev.merlon.console.packages.ExportedDocument
@param PageContext page
@template.console.component.drawer(title = "Download an SBOM or VEX", content = @`
  <p class="muted">An SBOM lists the packages of a repository or an image. A VEX document has your decisions on their advisories.</p>
  <form class="stack" action="/app/packages/export" hx-get="/app/packages/export" hx-swap="none">
    @if(page.link().value("repositoryIds").isEmpty())
      @template.console.component.field(name = "repository", label = "Repository", placeholder = "acme/shop")
    @else
      <input type="hidden" name="repositoryIds" value="${page.link().value("repositoryIds")}">
      <input type="hidden" name="repository" value="${page.link().value("repository")}">
      <p><strong>${page.link().value("repository")}</strong></p>
    @endif
    @template.console.component.field(name = "image", label = "Image (optional)", hint = "Name an image to get its packages instead of the repository's own.")
    @template.console.component.field(name = "branch", label = "Branch (optional)", hint = "The default branch unless you name one.")
    @template.console.component.select(name = "document", label = "Document", options = ExportedDocument.options())
    <div class="form-actions"><button class="button primary">Download</button></div>
  </form>
`)
