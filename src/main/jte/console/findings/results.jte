@import dev.merlon.console.*
@import dev.merlon.console.findings.*
@import dev.merlon.findings.FindingStatus
@import dev.merlon.findings.query.Facet
@import dev.merlon.findings.query.FacetValue
@import dev.merlon.identity.Permission
@import java.util.List
@param PageContext page
@param FindingsFilter filter
@param FindingList list
<div id="results" class="results" data-all="${list.rowFilter().queryOfAll()}" data-refs="${filter.queryOfRefs()}" data-count="${list.rowCount()}">
  @template.console.findings.filterMenus(page = page, filter = filter, list = list)
  <div class="card flush">
    <div class="list-header">
      @if(page.may(Permission.TRIAGE) && !list.rows().items().isEmpty())
        <input type="checkbox" id="select-shown" aria-label="Select all that are shown">
        @template.console.findings.selectionBar(list = list)
      @endif
      <nav class="statuses" aria-label="Status">
        @for(FindingStatus status : List.of(FindingStatus.OPEN, FindingStatus.ALLOWLISTED, FindingStatus.FIXED, FindingStatus.ARCHIVED))
          !{long count = FindingList.countOf(list.statuses(), status);}
          @if(count > 0 || status != FindingStatus.ARCHIVED)
            <a href="${filter.withStatus(status).url()}" aria-current="${filter.showsOnly(status) ? "page" : null}">${Display.label(status)} <span>${Display.number(count)}</span></a>
          @endif
        @endfor
      </nav>
      <span id="total" class="muted small-text" data-total="${list.total()}">${Display.count(list.total(), "finding")}</span>
    </div>
    @if(list.total() == 0)
      @template.console.findings.nothingFound(page = page, filter = filter, list = list)
    @elseif(filter.grouping() == null)
      @template.console.findings.rows(page = page, rows = list.rows())
    @else
      @for(FacetValue group : list.groups())
        !{boolean isOpen = group.value().equals(list.openGroup());}
        <a class="group" id="${isOpen ? "group" : null}" aria-current="${isOpen ? "true" : null}"
           href="${isOpen ? filter.link().url() : filter.link().with("group", group.value()).url() + "#group"}">
          <span class="truncate">${group.value()}</span><span class="badge">${Display.number(group.count())}</span>
          @if(filter.grouping() == Facet.RULE_ID)
            <span class="group-title truncate" hx-get="${Link.FINDINGS.slash("rule").with("ruleId", group.value()).url()}" hx-trigger="intersect once"></span>
          @endif
        </a>
        @if(isOpen)@template.console.findings.rows(page = page, rows = list.rows())@endif
      @endfor
      <p class="footnote list-note">
        ${list.groups().size() == FindingList.MAX_GROUPS ? "These are the " + FindingList.MAX_GROUPS + " largest groups." : ""}
        Findings without a ${FindingsFilter.label(filter.grouping()).toLowerCase(java.util.Locale.ROOT)} are in no group.
      </p>
    @endif
  </div>
</div>
