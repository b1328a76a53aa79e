@import dev.merlon.catalog.Policy
@import dev.merlon.catalog.Repository
@import dev.merlon.console.PageContext
@import dev.merlon.console.repositories.RepositoryLinks
@import dev.merlon.identity.Permission
@param PageContext page
@param Repository repository
@param Policy defaults
@template.console.repositories.frame(page = page, repository = repository, tab = 3, content = @`
  @if(page.may(Permission.ADMIN))
    @template.console.component.form(action = RepositoryLinks.of(repository.id()) + "/policy", submit = "Save policy", edits = repository.policy(), layout = "stack loose", content = @`
      @template.console.repositories.policyFields(own = repository.policy(), defaults = defaults, isEditable = true)
    `)
  @else
    <fieldset class="stack loose" disabled aria-label="Policy">
      @template.console.repositories.policyFields(own = repository.policy(), defaults = defaults, isEditable = false)
    </fieldset>
  @endif
`)
