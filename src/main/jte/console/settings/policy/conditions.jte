@import dev.merlon.catalog.Policy
@import dev.merlon.console.Option
@import dev.merlon.domain.Kind
@param Policy.RuleMatcher matcher
<p class="muted">A finding must meet every condition that you give.</p>
@template.console.component.field(name = "rule", label = "Rule, package or advisory", value = matcher.rule(),
    hint = "Such as python.lang.*, lodash or CVE-2024-3094. * and ? are wildcards.")
@template.console.component.field(name = "path", label = "Path", value = matcher.path(), hint = "A pattern as in CODEOWNERS, such as tests/ or *.md.")
@template.console.component.select(name = "kind", label = "Kind", none = "Any kind", options = Option.of(Kind.values()), value = matcher.kind())
