@param dev.merlon.console.PageContext page
@template.console.layout.shell(page = page, title = "Add findings", width = "narrow", content = @`
  @template.console.start.sampleCard(page = page)
`)
