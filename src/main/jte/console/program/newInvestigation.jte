@import dev.merlon.console.PageContext
@param PageContext page
@template.console.component.drawer(title = "Open an investigation", content = @`
  @template.console.component.form(action = "/app/investigations", submit = "Open investigation", content = @`
    @template.console.component.field(name = "title", label = "Title", value = page.link().value("cveIds"), isRequired = true)
    @template.console.component.field(name = "cveIds", label = "Advisories", value = page.link().value("cveIds"), placeholder = "CVE-2021-44228",
        hint = "CVE ids or other ids, separated by commas.")
    @template.console.component.textArea(name = "affectedPackages", label = "Packages", isCode = true, placeholder = "left-pad >=1.1.0, <1.3.0",
        hint = "One on each line, and then its versions. Without versions, all of them count.")
    @template.console.component.field(name = "ecosystem", label = "Ecosystem (optional)", placeholder = "npm")
    @template.console.component.textArea(name = "description", label = "Notes (optional)")
    @template.console.component.textArea(name = "articleLinks", label = "Links, one on each line (optional)", rows = 2)
  `)
`)
