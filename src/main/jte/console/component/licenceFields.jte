@import dev.merlon.catalog.LicensePolicy
@import dev.merlon.console.Option
@import dev.merlon.console.settings.SettingsText
@import java.util.List
@param LicensePolicy licenses
<%-- PolicyFields.readLicenses reads these. --%>
<div class="field-row">
  @template.console.component.textArea(name = "deny", label = "Denied licences", value = SettingsText.lines(licenses.deny()), isCode = true, rows = 4,
      hint = "One SPDX id or expression on each line, such as AGPL-3.0-only or GPL-2.0-or-later.")
  @template.console.component.textArea(name = "allow", label = "Allowed licences", value = SettingsText.lines(licenses.allow()), isCode = true, rows = 4,
      hint = "If you list any, a package must be usable under these alone.")
</div>
@template.console.component.select(name = "denyUnknown", label = "An unknown licence is a finding", none = "Only if allowed licences are listed",
    options = List.of(new Option("true", "Always"), new Option("false", "Never")), value = licenses.denyUnknown())
@template.console.component.checkbox(name = "ignoreDevelopment", label = "Leave out packages that only development needs", isChecked = licenses.ignoresDevelopment())
