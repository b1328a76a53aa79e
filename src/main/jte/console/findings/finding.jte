@import dev.merlon.console.Option
@param dev.merlon.console.PageContext page
@param dev.merlon.console.findings.FindingPanel panel
@template.console.layout.shell(page = page, title = panel.row().summary().title(), parent = new Option("/app/findings", "Findings"),
    assets = java.util.List.of("findings.css"),
    summary = @`@template.console.findings.headline(page = page, panel = panel)`,
    actions = @`@template.console.findings.actionButtons(page = page, row = panel.row(), hasKeys = true)`, content = @`
  <div class="finding-page">
    <div class="card finding-sections">
      @template.console.findings.evidence(page = page, panel = panel, maxRows = page.link().value("rows").equals("all") ? Integer.MAX_VALUE : 100)
      @template.console.findings.history(page = page, panel = panel, isOwnPage = true)
    </div>
    <div class="card finding-sections">@template.console.findings.details(page = page, panel = panel)</div>
  </div>
`)
