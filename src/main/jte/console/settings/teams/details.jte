@import dev.merlon.catalog.owners.Team
@import dev.merlon.console.Option
@import dev.merlon.console.settings.SettingsText
@import dev.merlon.console.settings.TeamForms
@param dev.merlon.console.PageContext page
@param String url
@param Team team
!{Team.OnGitHub github = team.github() == null ? new Team.OnGitHub(null, null, null) : team.github();}
@template.console.settings.part.editor(page = page, action = url, edits = TeamForms.detailsOf(team), content = @`
  <div class="field-row">
    @template.console.component.field(name = "name", label = "Name", value = team.name(), isRequired = true)
    @template.console.component.field(name = "slug", label = "Handle", value = team.slug(), isRequired = true, hint = "How CODEOWNERS, catalogs and cloud tags name it.")
  </div>
  <details open="${team.github() != null}">
    <summary>The team on your source host</summary>
    <div class="stack">
      <div class="field-row">
        @template.console.component.field(name = "orgLogin", label = "GitHub organisation", value = github.orgLogin(), hint = "CODEOWNERS must then name this one.")
        @template.console.component.field(name = "teamSlug", label = "GitHub team", value = github.teamSlug(), hint = "If it differs from the handle.")
        @template.console.component.field(name = "teamId", label = "GitHub team ID", value = github.teamId())
      </div>
      <p class="muted">Programs that use the API can read the rest. It gives nobody access.</p>
      <div class="field-row">
        @template.console.component.field(name = "groupId", label = "GitLab group ID", value = team.gitlab() == null ? null : team.gitlab().groupId())
        @template.console.component.field(name = "leadId", label = "Lead", value = team.leadId())
        @template.console.component.select(name = "privacy", label = "Visibility", none = "Not set", options = Option.of(Team.Privacy.values()), value = team.privacy())
      </div>
      @template.console.component.textArea(name = "memberIds", label = "Members on the host", value = SettingsText.lines(team.memberIds()), hint = "One on each line.")
    </div>
  </details>
`)
