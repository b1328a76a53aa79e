@import dev.merlon.identity.Permission
@import java.util.List
@param dev.merlon.console.PageContext page
@param boolean isFirstVisit
@param List<dev.merlon.console.Option> formats
@param dev.merlon.console.start.CiRecipes recipes
@template.console.layout.shell(page = page, title = isFirstVisit ? "Welcome to Merlon" : "Add findings", width = "narrow",
    assets = List.of("start.css", "start.js"), content = @`
  <section id="report" class="card" aria-label="Upload a report">
    @template.console.component.upload(page = page, action = "/app/start/reports", label = "Start with a scanner's report or an SBOM",
        hint = "SARIF, Semgrep, Trivy, Grype, Gitleaks, Prowler, ZAP, CycloneDX, SPDX and more",
        content = @`
      <input type="hidden" name="fileName">
      <details>
        <summary class="muted">Say what was scanned (optional)</summary>
        <div class="field-row">
          @template.console.component.field(name = "repository", label = "Repository", placeholder = "acme/shop",
              hint = "Lets the next report show what was fixed.")
          @template.console.component.field(name = "branch", label = "Branch", placeholder = "main")
          @template.console.component.select(name = "format", label = "Format", options = formats, none = "Detect it",
              hint = "Needed only for an empty report.")
        </div>
      </details>
      <p class="muted start-retry">Nothing was imported. Use the scanner's JSON or SARIF output. If it wrote an empty file after a clean scan, choose its format above.</p>
    `)
  </section>
  @if(page.may(Permission.ADMIN))
    @template.console.start.sampleCard(page = page)
    <section class="card stack" aria-labelledby="ci">
      <header>
        <h2 id="ci">Send reports from CI</h2>
        <p class="muted">Each scan then updates the findings, and shows what was fixed.</p>
      </header>
      @template.console.start.ciSteps(recipes = recipes)
    </section>
    @template.console.start.nextSteps(page = page)
  @endif
`)
