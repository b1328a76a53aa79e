@import dev.merlon.console.*
@import dev.merlon.console.findings.*
@import dev.merlon.domain.Severity
@import dev.merlon.findings.query.Facet
@import java.util.List
@param PageContext page
@param FindingsFilter filter
@param FindingList list
<div class="filter-menus">
  <nav class="row wrap" aria-label="Severity">
    @for(Severity severity : Severity.values())
      !{long count = FindingList.countOf(list.severities(), severity);}
      !{boolean isSelected = filter.isSelected(Facet.SEVERITY, severity.toString());}
      @if(count > 0 || isSelected)
        <a class="chip" href="${filter.toggled(Facet.SEVERITY, severity.toString()).url()}" aria-current="${isSelected ? "true" : null}">
          @template.console.component.severity(severity = severity) <span class="chip-count">${Display.number(count)}</span>
        </a>
      @endif
    @endfor
  </nav>
  <div class="menu-row">
    @for(Facet facet : List.of(Facet.KIND, Facet.REPOSITORY, Facet.TEAM, Facet.TOOL, Facet.ASSIGNEE))
      <details class="menu${filter.isFilteredBy(facet) ? " in-use" : ""}" name="menu" hx-trigger="toggle once"
               hx-get="${filter.link().slash("facets").slash(facet).url()}" hx-target="find .menu-items">
        <summary class="button small quiet">${FindingsFilter.label(facet)}</summary>
        <div class="menu-items"><p class="muted"><span class="spinner"></span> Counting</p></div>
      </details>
    @endfor
    <details class="menu${filter.grouping() == null ? "" : " in-use"}" name="menu">
      <summary class="button small quiet">Group</summary>
      <div class="menu-items">
        <a href="${filter.link().without("groupBy").url()}" aria-current="${filter.grouping() == null ? "true" : null}">No groups</a>
        @for(Facet facet : FindingsFilter.GROUPINGS)
          <a href="${filter.link().with("groupBy", facet).url()}" aria-current="${filter.grouping() == facet ? "true" : null}">${FindingsFilter.label(facet)}</a>
        @endfor
      </div>
    </details>
    <details class="menu" name="menu">
      <summary class="button small quiet">Sort</summary>
      <div class="menu-items">
        @for(Option order : List.of(new Option("priority", "Most urgent"), new Option("severity", "Most severe"), new Option("time", "Newest"), new Option("dueAt", "Due first")))
          <a href="${filter.link().without("sort").with("sortBy", order.value()).url()}"
             aria-current="${filter.order().by().toString().equals(order.value()) ? "true" : null}">${order.label()}</a>
        @endfor
      </div>
    </details>
  </div>
</div>
