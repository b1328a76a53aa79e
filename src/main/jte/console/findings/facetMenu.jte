@import dev.merlon.console.Display
@import dev.merlon.findings.query.*
@param Facet facet
@param java.util.List<FacetValue> values
@param dev.merlon.console.findings.FindingsFilter filter
@if(values.size() > 10)<input type="search" placeholder="Find" aria-label="Find in this menu" data-narrows-menu autofocus>@endif
@for(FacetValue each : values)
  <a href="${filter.toggled(facet, each.value()).url()}" aria-current="${filter.isSelected(facet, each.value()) ? "true" : null}">
    <span class="truncate">${each.name() != null ? each.name() : facet == Facet.KIND ? Display.label(dev.merlon.domain.Kind.ofId(each.value())) : each.value()}</span>
    <span class="muted">${Display.number(each.count())}</span>
  </a>
@else
  <p class="muted">None of these findings has one.</p>
@endfor
