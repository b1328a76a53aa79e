@import dev.merlon.console.settings.TeamChoices
@import java.util.Collection
@param TeamChoices teams
@param Collection<?> stored = java.util.List.of()
@param String label = "Teams"
@param String hint = null
@if(!teams.options(stored).isEmpty())
  @template.console.component.choices(name = "teamIds", label = label, options = teams.options(stored), values = teams.values(stored), hint = hint)
@endif
