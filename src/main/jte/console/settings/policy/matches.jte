@import dev.merlon.catalog.Policy
@import dev.merlon.console.Display
@param Policy.RuleMatcher matcher
${matcher.kind() == null ? "Any kind" : Display.label(matcher.kind())}@if(matcher.rule() != null), matching <code>${matcher.rule()}</code>@endif@if(matcher.path() != null), in <code>${matcher.path()}</code>@endif
