@import dev.merlon.catalog.LicensePolicy
@param dev.merlon.console.PageContext page
@param LicensePolicy licenses
@template.console.settings.part.frame(page = page, title = "Licences",
    summary = "A package whose licence breaks these rules is a finding. A change also applies to the packages that are already known.", content = @`
  <div class="card form-card">
    @template.console.settings.part.editor(page = page, action = "/app/settings/licences", edits = licenses, content = @`
      @template.console.component.licenceFields(licenses = licenses)
    `)
  </div>
`)
