@import dev.merlon.catalog.owners.Team
@import dev.merlon.console.settings.ListEntries
@import dev.merlon.console.settings.RepositoryChoices
@import dev.merlon.console.settings.SettingsText
@import java.util.List
@param dev.merlon.console.PageContext page
@param String url
@param List<Team.CodeOwnership> rules
@param RepositoryChoices repositories
@template.console.settings.part.section(title = "Ownership rules", summary = "The team owns the findings in these files.",
    actions = @`@template.console.settings.part.addButton(page = page, url = url + "/rules/new", label = "Add a rule", style = "small")`, content = @`
  @if(rules.isEmpty())
    @template.console.component.empty(page = page, icon = "code", title = "No rules", content = @`Add a rule to give the team a repository, or some files in it.`)
  @else
    <table class="table">
      <thead><tr><th>Repository</th><th>Files</th><th><span class="visually-hidden">Actions</span></th></tr></thead>
      <tbody>
        @for(Team.CodeOwnership rule : rules)
          !{String repository = rule.repositoryId() == null ? "Every repository" : repositories.nameOf(rule.repositoryId());}
          <tr>
            <td>${repository}</td>
            <td>@if(List.of("**").equals(rule.globPatterns()))All files@else<pre>${SettingsText.lines(rule.globPatterns())}</pre>@endif</td>
            <td class="actions">@template.console.settings.part.editButton(page = page, url = url + "/rules/" + ListEntries.keyOf(rule), name = "the rule for " + repository)</td>
          </tr>
        @endfor
      </tbody>
    </table>
  @endif
`)
