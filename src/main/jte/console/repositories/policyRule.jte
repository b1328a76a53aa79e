@import dev.merlon.catalog.Policy
@import dev.merlon.console.Option
@import dev.merlon.domain.Kind
@import gg.jte.Content
@param String row
@param Policy.RuleMatcher matcher
@param String reason
@param Content content = null
<div class="field-row">
  @template.console.component.field(name = row + "rule", label = "Rule, package or advisory", value = matcher.rule())
  @template.console.component.field(name = row + "path", label = "Path", value = matcher.path())
  @template.console.component.select(name = row + "kind", label = "Kind", none = "Any kind", options = Option.of(Kind.values()), value = matcher.kind())
  @if(content != null)${content}@endif
  @template.console.component.field(name = row + "reason", label = "Reason", value = reason)
</div>
