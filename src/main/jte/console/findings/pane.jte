@param dev.merlon.console.PageContext page
@param dev.merlon.console.findings.FindingPanel panel
<header class="pane-header" data-id="${panel.row().finding().id().toString()}">
  <div class="pane-title">
    <h2>${panel.row().summary().title()}</h2>
    <a class="icon-button" href="${panel.row().link().url()}" aria-label="Open on its own page" title="Open on its own page">@template.console.component.icon(page = page, name = "expand")</a>
    <button type="button" class="icon-button" data-close-pane aria-label="Close the finding">×</button>
  </div>
  @template.console.findings.headline(page = page, panel = panel)
  <div class="row wrap">@template.console.findings.actionButtons(page = page, row = panel.row(), hasKeys = false)</div>
</header>
<div class="finding-sections">
  @template.console.findings.evidence(page = page, panel = panel, maxRows = 20)
  @template.console.findings.details(page = page, panel = panel)
  @template.console.findings.history(page = page, panel = panel, isOwnPage = false)
</div>
