@import dev.merlon.catalog.owners.Team
@import dev.merlon.console.settings.RepositoryChoices
@import dev.merlon.console.settings.SettingsText
@param dev.merlon.console.PageContext page
@param String url
@param boolean isNew
@param Team.CodeOwnership rule
@param RepositoryChoices repositories
@template.console.component.drawer(title = isNew ? "Add an ownership rule" : "Ownership rule", content = @`
  @template.console.component.form(action = url, submit = "Save rule", content = @`
    @template.console.settings.part.repositoryField(repositories = repositories, stored = rule.repositoryId(), hint = "Leave it empty for every repository.")
    @template.console.component.textArea(name = "globPatterns", label = "Files", value = SettingsText.lines(rule.globPatterns()), isCode = true, rows = 5,
        hint = "One pattern on each line, as in CODEOWNERS: /payments/ or *.tf. Leave it empty for all files.")
  `)
  @if(!isNew)@template.console.settings.part.action(page = page, url = url + "/delete", label = "Delete rule", explanation = "The team then no longer owns these files.")@endif
`)
