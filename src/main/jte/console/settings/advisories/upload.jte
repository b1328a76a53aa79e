@param dev.merlon.console.PageContext page
@template.console.component.drawer(title = "Upload advisory data", content = @`
  @template.console.component.upload(page = page, action = "/app/settings/advisories/osv", label = "Advisories (OSV)", submit = "Upload advisories",
      hint = "A zip of OSV records, such as an ecosystem's all.zip. It adds to what is loaded.")
  @template.console.component.upload(page = page, action = "/app/settings/advisories/epss", label = "Exploit scores (EPSS)", submit = "Upload scores",
      hint = "FIRST's CSV file, gzipped or not. It replaces the loaded scores.")
  @template.console.component.upload(page = page, action = "/app/settings/advisories/kev", label = "Known exploits (KEV)", submit = "Upload catalog",
      hint = "CISA's JSON file. It replaces the loaded catalog.")
`)
