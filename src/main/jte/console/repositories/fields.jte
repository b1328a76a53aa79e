@import dev.merlon.catalog.Criticality
@import dev.merlon.catalog.NetworkExposure
@import dev.merlon.catalog.Platform
@import dev.merlon.console.Option
@import dev.merlon.console.repositories.RepositoryForm
@import java.util.List
@param RepositoryForm form
@param List<Option> teams
@param boolean isNew
@template.console.component.field(name = "name", label = "Full path", value = form.name(), placeholder = "acme/shop", isRequired = true)
<div class="field-row">
  @if(isNew)
    @template.console.component.select(name = "platform", label = "Source host",
        options = java.util.stream.Stream.of(Platform.values()).map(host -> new Option(host.toString(), host.toString())).toList())
  @endif
  @template.console.component.field(name = "defaultBranch", label = "Default branch", value = form.defaultBranch())
</div>
@template.console.component.field(name = "cloneUrl", label = "Clone URL", value = form.cloneUrl(), hint = "For links to the source, and for fixes.")
<div class="field-row">
  @template.console.component.select(name = "networkExposure", label = "Exposure", none = "Not set", value = form.networkExposure(),
      options = Option.of(NetworkExposure.values()), hint = "Who can connect to it. It counts toward priority.")
  @template.console.component.select(name = "criticality", label = "Criticality", none = "Not set", value = form.criticality(),
      options = Option.of(Criticality.values()), hint = "How much the business depends on it.")
</div>
@if(!teams.isEmpty())
  @template.console.component.choices(name = "teamIds", label = "Teams", options = teams, values = form.teamIds(),
      hint = "They own the files that no other team owns.")
@endif
